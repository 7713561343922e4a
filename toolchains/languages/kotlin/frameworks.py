"""Declares kotlin.test, whose tests JUnit runs. JUnit's own annotations and assertions work too."""

from dataclasses import replace
from pathlib import Path

from toolchains.job import Files
from toolchains.language import Argv, Execution, Framework, Toolchain, framework_of
from toolchains.languages.java import junit
from toolchains.languages.java.junit import jars
from toolchains.languages.kotlin import LANGUAGE, bundled_jar, check, prepare

_TEST = """import kotlin.test.*
class ProductTest { @Test fun product() { assertEquals(EXPECTED, 4 * 3) } }"""


def _find(toolchain: Toolchain) -> list[Path] | None:
    bundled = [bundled_jar(toolchain, name) for name in ("stdlib", "test", "test-junit5")]
    junit_jars = jars.find(toolchain)
    return [*filter(None, bundled), *junit_jars] if junit_jars and all(bundled) else None


def _build(toolchain: Toolchain, files: Files) -> Argv:
    return check(replace(toolchain, libraries=(*toolchain.framework, *toolchain.libraries)), files)


FRAMEWORKS = (
    framework_of(
        LANGUAGE,
        "kotlin-test",
        "kotlin.test with JUnit",
        Framework(find=_find, test_name="ProductTest.kt", imports=jars.IMPORTS),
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
