# Usage: prepare.sh GO FOLDER BUILD_FLAG PACKAGES [NAME TEXT]...
# Builds these packages of the standard library, test2json and the driver from these files, and notes the GODEBUG of each version of Go.
set -e
go=$1 folder=$2 flag=$3 packages=$4
shift 4
mkdir driver
while [ $# -gt 0 ]; do printf %s "$2" >"driver/$1" && shift 2; done
export GOCACHE="$folder/cache" GOTMPDIR="$folder" GOGC=400

"$go" list "$flag" -e -deps -export -f '{{if .Export}}packagefile {{.ImportPath}}={{.Export}}{{end}}' $packages >"$folder/importcfg"
"$go" list -deps -e $packages >built
"$go" list std | grep -vxFf built >"$folder/unbuilt"
ln -s "$("$go" env GOTOOLDIR)/compile" "$folder/compile"
"$go" build "$flag" -ldflags="-s -w" -o "$folder/test2json" cmd/test2json
"$go" build "$flag" -ldflags="-s -w -X 'main.tools=$("$go" env GOTOOLDIR)'" -o "$folder/driver" driver/*.go

mkdir probe && cd probe && echo 'package main' >main.go
for minor in $("$go" list -f '{{range context.ReleaseTags}}{{slice . 4}} {{end}}' unsafe); do
    if [ "$minor" -ge 20 ]; then
        printf 'module probe\ngo 1.%s\n' "$minor" >go.mod
        "$go" list -f '{{.DefaultGODEBUG}}' >"$folder/godebug-$minor" || true # Go 1.20 has no such field
    fi
done
