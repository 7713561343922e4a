"""Failures that lie in what the prompt supplies, and not in the reply."""

import re
from collections.abc import Sequence

from graders.judges.compilation import imports
from graders.judges.compilation.compiling import Compiler, is_unrelated
from graders.judges.compilation.layouts import as_files
from graders.languages.diagnosis import Error
from graders.languages.profiles import parse, profile_of, structure_of
from graders.model.cause import Cause
from graders.model.kind import Kind
from graders.model.status import Blame
from graders.model.verdict import Jobs
from graders.replies import splicing
from graders.replies.joining import joined
from graders.replies.supplied import supplied_code
from toolchains.job import Files
from toolchains.language import Language

FLAWED_CODE = Cause("prompt's code does not compile", Blame.DATASET, Kind.FLAWED_PROBLEM)
ASSUMED_NAME = Cause("prompt assumes code that it does not give", Blame.DATASET, Kind.FLAWED_PROBLEM)
IMPOSSIBLE_STYLE = Cause(
    "prompt asks for a style that the language forbids", Blame.DATASET, Kind.FLAWED_PROBLEM
)

_FENCED = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_ASKS_FOR_REPAIR = re.compile(
    r"(?i)\b(?:fix|debug|repair)\b|\bcorrect (?:the|this|it)\b|\bcompil\w+ error|not compile"
)
_SAYS_IT_EXISTS = (
    r"(?i:\bassum\w*+)\b.{0,200}?NAME",
    r"(?i:\b(?:existing|pre-?defined|provided|external|already (?:have|has|defined))\b)"
    r"(?: \S++){0,4}? \W?NAME",
    r"NAME\S*+(?: (?!whether\b|if\b)\S++){0,6}? (?:already exists?"
    r"|(?:is|are|has been) (?:already )?(?:available|given|defined|provided|implemented))\b",
)
"""Patterns for a sentence which tells the model that NAME exists already."""
_ASKS_FOR_IT = r"(?i:\b(?:define|declare|create|implement|design|write|with))(?: [\w+#]++){0,3}? \W?NAME"
_ASKS_FOR_FUNCTION = re.compile(
    r"(?i)\b(?:create|write|develop|implement|design|build|construct) an?"
    r"(?: [\w+#-]+){0,3} (?:function|method)\b"
)
_LIBRARY_TYPE = re.compile(r"(?i)json|http|xml|gson")
"""Matches types that come from a library, which the reply could have imported."""
_PARAMETERS = re.compile(r"\b(?!(?:for|foreach|catch|sizeof|typeof|if|while)\b)\w++\s*+\(([^()]*+\(?)")
_ASKS_FOR_HYPHENS = re.compile(r"(?i)\bkebab[- ]case")
_HYPHENATED_NAME = re.compile(r"[a-z]-[a-z]")
_ASKS_FOR_BRACES = re.compile(r"(?i)\b(?:1TBS|Allman|K&R|brace style)\b")
_BLOCK_WITH_BRACES = re.compile(r"\{\s*+$|^\s*+(?:def|class|if|for|while)\b[^:]*+$")
_AS_CODE = re.compile(r"`[^`\n]{1,200}`|\b\w++(?=\(| function| method)|(?:function|method|called|named) \w++")
_NAME_KINDS = (Kind.UNDECLARED_NAME, Kind.NO_SUCH_MEMBER)


class PromptFaults:
    """What is wrong with a prompt's own code."""

    def __init__(self, errors: Sequence[Error] = (), *, lacks_imports: bool = False) -> None:
        self.lacks_imports = lacks_imports
        self._lines = {(error.wording, error.source_line.strip()) for error in errors}
        self._names = {error.name for error in errors if error.kind in _NAME_KINDS} - {""}

    def explains(self, error: Error) -> bool:
        """Returns whether the prompt's code has this very error, or lacks the same name."""
        is_same = (error.wording, error.source_line.strip()) in self._lines
        return error.kind is not Kind.MISSING_LIBRARY and (is_same or error.name in self._names)


def prompt_faults(compiler: Compiler, prompt: str) -> Jobs[PromptFaults]:
    """Compiles the prompt's code alone, and returns its faults.

    Something that the prompt asks the model to write or to fix is not a fault.
    """
    language = compiler.language.name
    pieces = supplied_code(prompt, language)
    prose = _FENCED.sub("", prompt.replace(pieces[0], "") if pieces else "")
    if not pieces or _ASKS_FOR_REPAIR.search(prose) or splicing.is_unfinished(parse(pieces[-1], language)):
        return PromptFaults()
    supplied = joined(pieces, language)
    compiled = yield from compiler.compile(as_files(supplied, compiler.language))
    mended = yield from imports.mend(compiler, compiled)
    errors = [
        error
        for error in mended.compiled.errors
        if error.kind not in (Kind.CONTROL_FLOW, Kind.UNIMPLEMENTED) and not _mentions(prose, error.name)
    ]
    return PromptFaults(errors, lacks_imports=bool(mended.added_imports))


def follows_impossible_style(error: Error, prompt: str, language: Language) -> bool:
    """Returns whether a syntax error comes from obeying the prompt: kebab-case, or braces in Python."""
    if error.kind is not Kind.SYNTAX:
        return False
    line = parse(error.source_line, language.name).masked
    if (
        structure_of(language.name).indents_blocks
        and _ASKS_FOR_BRACES.search(prompt)
        and _BLOCK_WITH_BRACES.search(line)
    ):
        return True
    return bool(_ASKS_FOR_HYPHENS.search(prompt) and _HYPHENATED_NAME.search(line))


def assumed_errors(errors: Sequence[Error], files: Files, prompt: str, language: Language) -> list[Error]:
    """Returns the errors about names that the prompt assumes to exist.

    The errors that may follow from those come after them.
    """
    prose = _FENCED.sub("", prompt)
    declared = {name for file in files for name in parse(file.text, language.name).definitions}
    undeclared = [error for error in errors if error.kind is Kind.UNDECLARED_NAME and len(error.name) > 2]
    assumed = {
        error.name
        for error in undeclared
        if _is_said_to_exist(error.name, prose) or _is_input_type(error, prose)
    }
    lacking = [error for error in undeclared if error.name in assumed - declared]
    if not lacking:
        return []
    return [
        *lacking,
        *(error for error in errors if error not in lacking and _may_follow(error, lacking, language)),
    ]


def _may_follow(error: Error, lacking: Sequence[Error], language: Language) -> bool:
    if error.kind is Kind.MISSING_LIBRARY:
        return False
    if profile_of(language.name).diagnosis.misreads_unknown_types:
        lines = [undeclared.source_line for undeclared in lacking]
        is_declared_there = any(error.name in re.findall(r"\w+", line) for line in lines)
        if error.source_line in lines or is_declared_there:
            return not error.name[:1].isupper()
    return error.kind is not Kind.UNDECLARED_NAME and not is_unrelated(error, lacking, language)


def _mentions(prose: str, name: str) -> bool:
    """Returns whether the prose speaks of this name.

    An ordinary word counts only where it is written as code.
    """
    is_word = name.isalpha() and name.islower()
    word = rf"\b{re.escape(name)}\b"
    return bool(name and re.search(word, "\n".join(_AS_CODE.findall(prose)) if is_word else prose))


def _is_said_to_exist(name: str, prose: str) -> bool:
    """Returns whether a sentence says that this name exists, before any has asked the model to write it."""
    word = rf"\b{re.escape(name)}\b"
    for sentence in re.split(r"(?<=[.!?])\s+|\n\n", prose):
        if not _mentions(sentence, name):
            continue
        if any(re.search(pattern.replace("NAME", word), sentence[:2000]) for pattern in _SAYS_IT_EXISTS):
            return True
        if re.search(_ASKS_FOR_IT.replace("NAME", word), sentence):
            return False
    return False


def _is_input_type(error: Error, prose: str) -> bool:
    """Returns whether the prompt asks only for a function, and gives this type as that of its input."""
    if not error.name[0].isupper() or _LIBRARY_TYPE.match(error.name) or not _ASKS_FOR_FUNCTION.search(prose):
        return False
    name = rf"\b{re.escape(error.name)}\b"
    if re.search(rf"(?i:define|declare|create|implement|design|write)(?: [\w+#]+){{0,4}} `?{name}", prose):
        return False
    takes_it = rf"\b(?:take|accept|receive|given|read)s?\b[^.]{{0,160}}{name}|\w\([^()\n]{{0,80}}{name}"
    return bool(re.search(takes_it, prose)) or _is_described_parameter(error, prose)


def _is_described_parameter(error: Error, prose: str) -> bool:
    """Returns whether the name is a parameter's type that the prompt describes.

    For example, "a binary tree" describes `TreeNode`.
    """
    words = re.findall(r"[A-Z][a-z]{2,}", error.name)
    # A generic type is a library's container far more often than the problem's own.
    as_type = re.compile(rf"(?<![.\w]){re.escape(error.name)}\b(?!\s*[<(.:{{])")
    return any(map(as_type.search, _PARAMETERS.findall(error.source_line))) and any(
        re.search(rf"(?i)\b{word}(?:e?s)?\b", prose) for word in words
    )
