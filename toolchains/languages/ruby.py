from toolchains.job import Files
from toolchains.language import (
    Command,
    Diagnostics,
    Execution,
    Language,
    Packages,
    Program,
    Toolchain,
)


def check(toolchain: Toolchain, files: Files) -> Command:
    return [toolchain.compiler, "--disable-gems", "-W0", "-c", *toolchain.flags, files[0].name]


def run(toolchain: Toolchain, files: Files) -> Command:
    libraries = (f"-I{folder}" for folder in toolchain.libraries)
    return [toolchain.compiler, *libraries, *toolchain.flags, files[0].name]


LANGUAGE = Language(
    name="ruby",
    title="Ruby",
    aliases=("rb",),
    extension="rb",
    compiler=Program(("ruby",), reveal=("-e", "print RbConfig.ruby")),
    current=(3,),
    packages=Packages(debian=("ruby",), conda=("ruby",), libraries=("ruby-test-unit",)),
    system_paths=("/var/lib/gems",),
    check=check,
    execution=Execution(
        run=run,
        startup_seconds=0.5,
        test="""require "test/unit"
        class Product < Test::Unit::TestCase
          def test_it; assert_equal(EXPECTED, 4 * 3); end
        end""",
    ),
    diagnostics=Diagnostics(error=r"^(?:\S*ruby\S*: )?(?P<file>[^\s:]+):(?P<line>\d+): (?P<message>.*)"),
    valid="def triple(n)\n  n * 3\nend",
    invalid="def triple(n)\n  n * 3",
)
