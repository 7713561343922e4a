# A fork server with Test loaded. It leaves no name in Main, where the program will run.
let
    Base.require(Main, :Test)
    # The first backtrace reads the debug information of the whole system image.
    for check in ("1 == 2", "[1] == Dict(1 => missing_name)", "length(1, \"\")", "1 == 1")
        try
            include_string(Module(), "using Test; @testset begin @test $check end")
        catch
            Base.display_error(devnull, Base.current_exceptions())
        end
    end
    flush(stdout)
    flush(stderr)
    GC.gc()

    ccall(Base.Libc.Libdl.dlsym(Base.Libc.Libdl.dlopen(ENV["FORK_SERVER"]), :serve), Cvoid, ())

    Base.require(Main, :Random).seed!()
    script, arguments... = split(pop!(ENV, "FORK_ARGUMENTS"), '\x1f')
    append!(ARGS, arguments)
    Core.eval(Base, :(PROGRAM_FILE = $(String(script))))
    # Julia itself would run the statements that come before a syntax error.
    statements = Meta.parseall(read(script, String)).args
    if any(statement -> Meta.isexpr(statement, (:error, :incomplete)), statements)
        println(stderr, "not compiled")
        exit(1)
    end
    try
        Base.include(Main, abspath(script))
    catch
        Base.invokelatest(Base.display_error, stderr, Base.scrub_repl_backtrace(Base.current_exceptions()))
        exit(1)
    end
    exit(0)
end
