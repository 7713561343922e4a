# Usage: build.sh SWIFTC FLAG... FILE...
# Builds ./program as swiftc would, without its driver and clang, which take as long to start as the rest to work.
swiftc=$1
shift
"${swiftc%/*}/swift-frontend" -frontend -c -disable-objc-interop -module-name program -o .program.o "$@" || exit
runtime=${swiftc%/*}/../lib/swift/linux
# The toolchain's own linker reads Foundation in half the time.
[ -x "${swiftc%/*}/ld.lld" ] && linker="-B${swiftc%/*} -fuse-ld=lld -Wl,--threads=1" || linker=-fuse-ld=gold
{
    objcopy --dump-section .swift1_autolink_entries=.libraries .program.o /dev/null &&
        cc $linker -pie -o program "$runtime"/*/swiftrt.o .program.o \
            -L"$runtime" -Wl,--no-as-needed,-rpath,"$runtime" $(tr '\0' ' ' <.libraries) -lswiftCore
} 2>/dev/null || exec "$swiftc" -o program "$@"
