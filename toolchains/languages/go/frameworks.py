"""Declares Go's own test framework. The driver builds and runs the tests as `go test -json` would."""

from dataclasses import replace

from toolchains.job import REPORT
from toolchains.language import Framework, Packages, framework_of, names_of_tests
from toolchains.languages.go import LANGUAGE, driver

assert LANGUAGE.execution
_EXECUTION = replace(
    LANGUAGE.execution,
    build=lambda toolchain, files: [*driver(toolchain, "build"), *names_of_tests(files)],
    run=lambda toolchain, files: [toolchain.prepared / "driver", "run", REPORT],
)

FRAMEWORKS = (
    framework_of(
        LANGUAGE, "go-test", "go test", Framework(test_name="product_test.go"), _EXECUTION, Packages()
    ),
)
