"""Declares JavaScript's test frameworks for TypeScript. They run the JavaScript built beside each file."""

import re
from collections.abc import Callable
from dataclasses import replace

from toolchains.job import Files
from toolchains.language import Argv, Language, Toolchain
from toolchains.languages.javascript.frameworks import frameworks_for
from toolchains.languages.typescript import LANGUAGE, build_modules


def _build_for_jest(toolchain: Toolchain, files: Files) -> Argv:
    """Builds ES modules, which Jest converts itself after it has moved `jest.mock` above the imports."""
    return build_modules(toolchain, files, "preserve" if toolchain.version >= (5, 4) else "esnext")


def _build_for_node(toolchain: Toolchain, files: Files) -> Argv:
    manifest = next((file.text for file in files if file.name == "package.json"), "")
    has_modules = re.search(r'"type"\s*+:\s*+"module"', manifest)
    return build_modules(toolchain, files, "esnext" if has_modules else "commonjs")


def _built_by(build: Callable[[Toolchain, Files], Argv], framework: Language) -> Language:
    assert framework.execution
    return replace(framework, execution=replace(framework.execution, build=build))


_JEST, _MOCHA, _NODE_TEST = frameworks_for(LANGUAGE, "-ts")
FRAMEWORKS = (
    _built_by(_build_for_jest, _JEST),
    _built_by(_build_for_node, _MOCHA),
    _built_by(_build_for_node, _NODE_TEST),
)
