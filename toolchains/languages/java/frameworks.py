"""Declares JUnit 4 and 5, with AssertJ and Hamcrest."""

from dataclasses import replace

from toolchains.job import Files
from toolchains.language import Argv, Execution, Framework, Toolchain, framework_of
from toolchains.languages.java import LANGUAGE, check, junit, prepare
from toolchains.languages.java.junit import jars

_TEST = """class ProductTest {
    @org.junit.jupiter.api.Test
    void product() { org.junit.jupiter.api.Assertions.assertEquals(EXPECTED, 4 * 3); }
}"""


def _build(toolchain: Toolchain, files: Files) -> Argv:
    return check(replace(toolchain, libraries=(*toolchain.framework, *toolchain.libraries)), files)


FRAMEWORKS = (
    framework_of(
        LANGUAGE,
        "junit",
        "JUnit",
        Framework(find=jars.find, test_name="ProductTest.java", imports=jars.IMPORTS, lack=jars.lack),
        Execution(
            prepare=lambda toolchain: junit.prepare(toolchain, prepare(toolchain)),
            build=_build,
            run=junit.run,
            test=_TEST,
            crash=junit.CRASH,
            startup_seconds=3,
        ),
        junit.PACKAGES,
    ),
)
