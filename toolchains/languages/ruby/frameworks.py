"""Declares RSpec and Minitest. Each is started by a script that the project cannot replace."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from toolchains.job import REPORT, Files, TestFile, UnchangedFile
from toolchains.language import Argv, Execution, Framework, Packages, Toolchain, framework_of, names_of_tests
from toolchains.languages.ruby import CRASH, LANGUAGE, check_each, interpreter

_RUNNERS = Path(__file__).resolve().parent / "runners"
_GEM_FOLDERS = (
    "lib/ruby/gems/*/gems",
    "share/rubygems/gems",
    "share/rubygems-integration/*/gems",
    "share/gems/gems",
    "local/share/gems/gems",
    "../var/lib/gems/*/gems",
)
"""The folders in which Ruby, conda-forge, Debian and Fedora put gems, relative to Ruby's prefix."""


def _find(gem: str, main_file: str, toolchain: Toolchain) -> Sequence[Path] | None:
    """Returns the gem's `lib` folder, from the config's `libraries` or else from Ruby's own gems."""
    prefix = toolchain.compiler.parents[1]
    gems = (path for folder in _GEM_FOLDERS for path in prefix.glob(f"{folder}/{gem}-[0-9]*/lib"))
    return next(
        ([path.resolve()] for path in (*toolchain.libraries, *gems) if (path / main_file).is_file()), None
    )


def _execution(runner: str, test: str) -> Execution:
    def run(toolchain: Toolchain, files: Files) -> Argv:
        reply = [file.name for file in files if not isinstance(file, TestFile | UnchangedFile)]
        settings = {"report": REPORT, "reply": reply, "tests": names_of_tests(files)}
        return [*interpreter(toolchain), _RUNNERS / runner, json.dumps(settings)]

    return Execution(build=check_each, run=run, test=test, crash=CRASH, startup_seconds=1)


_RSPEC = 'RSpec.describe("product") { it("is right") { expect(4 * 3).to eq(EXPECTED) } }'
_MINITEST = "class ProductTest < Minitest::Test\n  def test_it; assert_equal(EXPECTED, 4 * 3); end\nend"

FRAMEWORKS = (
    framework_of(
        LANGUAGE,
        "rspec",
        "RSpec",
        Framework(find=partial(_find, "rspec-core", "rspec/core.rb"), test_name="product_spec.rb"),
        _execution("run_rspec.rb", _RSPEC),
        Packages(debian=("ruby-rspec",), elsewhere="run `gem install rspec`"),
    ),
    framework_of(
        LANGUAGE,
        "minitest",
        "Minitest",
        Framework(find=partial(_find, "minitest", "minitest.rb"), test_name="product_test.rb"),
        _execution("run_minitest.rb", _MINITEST),
        Packages(debian=("ruby-minitest",), elsewhere="run `gem install minitest`"),
    ),
)
