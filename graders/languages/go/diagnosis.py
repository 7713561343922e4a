"""How far the errors of Go's compiler can be trusted."""

import re
from collections.abc import Iterator

from graders.languages.diagnosis import Diagnosis
from graders.languages.go.libraries import STANDARD
from graders.languages.go.syntax import GRAMMAR
from graders.model.kind import Kind
from graders.syntax.source import Source
from toolchains.job import SourceFile
from toolchains.language import Diagnostic

_STANDARD_IMPORT = re.compile(r'(?:import )?\s*"((?:[a-z]+/)*(?!v\d)(\w+))"')


def unused_imports(file: SourceFile) -> Iterator[Diagnostic]:
    source = Source(file.text, GRAMMAR)
    used = set(re.findall(r"(?<!\w)(\w++)\s*+\.", source.masked))
    end = max((statement.end for statement in source.imports), default=0)
    for number, line in enumerate(file.text[:end].split("\n"), 1):
        match = _STANDARD_IMPORT.match(line)
        if match and match[2] not in used and match[1].partition("/")[0] in STANDARD:
            message = f'"{match[1]}" imported and not used'
            yield Diagnostic(file.name, number, message, f"{file.name}:{number}: {message}")


DIAGNOSIS = Diagnosis(
    certain=set(Kind) - {Kind.MISSING_LIBRARY, Kind.UNDECLARED_NAME, Kind.NO_SUCH_MEMBER, Kind.OTHER},
    names_its_imports=True,
    unreported=unused_imports,
)
