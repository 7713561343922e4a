import re

from toolchains.job import Files
from toolchains.language import (
    Argv,
    Diagnostics,
    Executable,
    Execution,
    Language,
    Packages,
    Toolchain,
    built_program,
    names,
)

# GHC 9.2 and later enable these extensions by default. Older compilers are given them as flags.
_GHC2021 = """
    BangPatterns BinaryLiterals ConstrainedClassMethods ConstraintKinds DeriveDataTypeable DeriveFoldable
    DeriveFunctor DeriveGeneric DeriveLift DeriveTraversable EmptyCase EmptyDataDeriving
    ExistentialQuantification FlexibleContexts FlexibleInstances GADTSyntax GeneralisedNewtypeDeriving
    HexFloatLiterals ImportQualifiedPost InstanceSigs KindSignatures MultiParamTypeClasses NamedFieldPuns
    NamedWildCards NumericUnderscores PolyKinds PostfixOperators RankNTypes ScopedTypeVariables
    StandaloneDeriving StandaloneKindSignatures TupleSections TypeApplications TypeOperators
"""


def check(toolchain: Toolchain, files: Files) -> Argv:
    # The main module is one that does not exist, so that no file needs a `main`.
    return _ghc(toolchain, files, "-fno-code", "-main-is", "NoSuchModule.main")


def build(toolchain: Toolchain, files: Files) -> Argv:
    module = (required_name(files[0].text) or "Main.hs").removesuffix(".hs").replace("/", ".")
    return _ghc(toolchain, files, "-main-is", f"{module}.main", "-o", "program")


def _ghc(toolchain: Toolchain, files: Files, *options: str) -> Argv:
    extensions = _GHC2021.split() if toolchain.version < (9, 2) else []
    return [
        toolchain.compiler,
        *options,
        *("-v0", "-w"),
        *(f"-X{extension}" for extension in extensions),
        *(f"-package-db={library}" for library in toolchain.libraries),
        *toolchain.flags,
        *("-x", "hs", *names(files)),
    ]


def required_name(code: str) -> str | None:
    module = re.search(r"^module\s+([A-Z][\w.]*)", code, re.MULTILINE)
    return f"{module[1].replace('.', '/')}.hs" if module else None


LANGUAGE = Language(
    name="haskell",
    title="Haskell",
    aliases=("hs",),
    extension="hs",
    compiler=Executable(("ghc",)),
    current=(8, 10),
    packages=Packages(debian=("ghc",), conda=("ghc",), libraries=("gcc", "libc6-dev")),
    system_paths=("/var/lib/ghc",),
    startup_seconds=2,
    check=check,
    execution=Execution(
        build=build,
        run=built_program,
        crash=r"^program: (?:\S+\.hs:\S+ )?(.*)",
        optimise=("-O",),
        test='main = if 4 * 3 == EXPECTED then return () else error "no"',
    ),
    diagnostics=Diagnostics(
        error=r"^(?P<file>[^\s:]+):\(?(?P<line>\d+)\S* error:(?: \[GHC-\d+\])?\s+(?:• )?(?P<message>.*)",
        names=(
            r"(?<=in scope:).*",
            r"(?<=No instance for ).*",
            r"(?<=type: ).*",
            r"(?<=pattern: ).*",
        ),
    ),
    valid="import qualified Data.Map as Map\n\nsizes :: Map.Map String Int\nsizes = Map.empty",
    invalid='size :: Int\nsize = "large"',
    required_name=required_name,
)
