# Usage: go_build.sh GO IMPORTCFG PACKAGE TESTS [FLAG...] FILE...
# Builds ./program from a main package, or from any other with a main that runs its tests.
set -e
go=$1 standard=$2 package=$3 tests=$4
shift 4
tools=$(echo "${go%/*}"/../pkg/tool/linux_*) # `go tool` would start one more program for each
export GOGC=400

"$tools/compile" -p "$package" -complete -dwarf=false -importcfg "$standard" -o "$package.a" "$@"
{ cat "$standard"; echo "packagefile program=program.a"; } >.importcfg
if [ "$package" != main ]; then
    {
        echo 'package main; import "testing"'
        if [ -n "$tests" ]; then echo 'import program "program"'; else echo 'import _ "program"'; fi
        echo 'func main() { testing.Main(func(_, _ string) (bool, error) { return true, nil }, []testing.InternalTest{'
        for test in $tests; do echo "{\"$test\", program.$test},"; done
        echo '}, nil, nil) }'
    } >.tests.go
    "$tools/compile" -p main -complete -dwarf=false -importcfg .importcfg -o main.a .tests.go
fi
exec "$tools/link" -s -w -importcfg .importcfg -o program main.a
