# Usage: run_tests.sh REPORT [LABEL COMMAND]...
# Runs each command, which takes libtest's flags, and writes what they print between lines that begin with `==`.
# A command that ends early is then asked for the names of all its tests.
report=$1 printed=
shift
export ROOT="$PWD"
while [ $# -gt 0 ]; do
    # The output is kept out of any file while the solution runs. The limit is more than a job may bring back.
    printed="$printed$({
        printf '\n== running %s\n' "$1"
        (eval "$2 --test-threads=1") </dev/null
        status=$?
        printf '\n== status %s\n' $status
        if [ $status != 101 ] && [ $status != 0 ]; then (eval "$2 --list") </dev/null; fi
    } 2>&1 | head -c 34000000)"
    shift 2
done
rm -rf "$report"
printf '%s\n' "$printed" >"$report"
if grep -aq '^== status [1-9]' "$report"; then
    tail -c 4000 "$report" >&2
    exit 1
fi
