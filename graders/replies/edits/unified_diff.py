"""Reading unified diffs, as `git diff` and `diff -u` write them and as models imitate them."""

import codecs
import re
from collections.abc import Sequence
from dataclasses import replace

from graders.replies.edits.forms import BadEditError, FilePatch, Hunk, UnsupportedEditError
from graders.replies.edits.mismatches import quoted

_GIT = "diff --git "
_NO_FILE = "/dev/null"
RANGES = re.compile(r"@@ -(\d{1,9})(?:,(\d{1,9}))? \+\d{1,9}(?:,(\d{1,9}))? @@")
_GIT_FACT = re.compile(
    r"((?:old|new|deleted file|new file) mode|(?:rename|copy) (?:from|to)|(?:dis)?similarity index|index"
    r"|Binary files|GIT binary) (.*)"
)
_LINK_MODE = "120000"
_MARKS = (" ", "+", "-", "\\")


def starts_file(lines: Sequence[str], index: int) -> bool:
    """Returns whether the diff of a file begins at this line."""
    return lines[index].startswith(_GIT) or _has_names(lines, index)


def read_fenced(lines: Sequence[str], name: str) -> list[FilePatch]:
    """Returns the diffs in a fence. If they name no file, they are for the one with this name."""
    first = next((index for index in range(len(lines)) if starts_file(lines, index)), None)
    if first is None:
        hunks, _ = _hunks(lines, 0, is_fenced=True)
        return [FilePatch(name, name, hunks)] if hunks else []
    patches = []
    while first < len(lines):
        patch, first = read(lines, first, is_fenced=True)
        patches.append(patch)
    return patches


def read(lines: Sequence[str], start: int, *, is_fenced: bool = False) -> tuple[FilePatch, int]:
    """Returns the diff of the file that begins at `start`, and the index after it."""
    index, facts = start, {}
    source = target = ""
    if lines[start].startswith(_GIT):
        source, target = _git_names(lines[start].removeprefix(_GIT).rstrip())
        index += 1
        while index < len(lines) and (fact := _GIT_FACT.fullmatch(lines[index].rstrip())):
            facts[fact[1]], index = fact[2], index + 1
    if _has_names(lines, index):
        source, target = (_unquoted(line[4:].partition("\t")[0].strip()) for line in lines[index : index + 2])
        index += 2
    if source.startswith(("a/", _NO_FILE)) and target.startswith(("b/", _NO_FILE)):
        source, target = source.removeprefix("a/"), target.removeprefix("b/")
    elif _NO_FILE not in (source, target):
        source = target = min(target, source, key=len)  # as in `diff -u calc.py.orig calc.py`
    hunks, index = _hunks(lines, index, is_fenced=is_fenced)
    if not hunks and not facts and target != _NO_FILE:
        raise BadEditError(f"A diff changes no line:\n\n{quoted(lines[start : index + 3])}")
    return _with_facts(FilePatch(source, target, hunks), facts), index


def _with_facts(patch: FilePatch, facts: dict[str, str]) -> FilePatch:
    """Applies git's extended header lines, such as `new file mode` and `rename from`, to a patch."""
    if patch.target == _NO_FILE or "deleted file mode" in facts:
        return FilePatch(patch.source, None)
    if _LINK_MODE in (facts.get("new file mode"), facts.get("new mode")):
        raise BadEditError(f"A diff makes {patch.target} a symbolic link, which a reply may not.")
    if "GIT binary" in facts:
        raise UnsupportedEditError(f"The diff of {patch.target} is binary, and only text is applied.")
    if "Binary files" in facts:
        raise BadEditError(f"The diff of {patch.target} says that it differs, and not how.")
    if patch.source == _NO_FILE or "new file mode" in facts:
        return replace(patch, source=None)
    for verb in ("rename", "copy"):
        if f"{verb} from" in facts and f"{verb} to" in facts:
            source, target = _unquoted(facts[f"{verb} from"]), _unquoted(facts[f"{verb} to"])
            return FilePatch(source, target, patch.hunks, is_copy=verb == "copy")
    return patch


def _has_names(lines: Sequence[str], index: int) -> bool:
    if index + 1 >= len(lines):
        return False
    return lines[index].startswith("--- ") and lines[index + 1].rstrip().startswith("+++ ")


def _git_names(both: str) -> tuple[str, str]:
    """Splits the two file names on a `diff --git` line.

    Names may hold spaces. The two are equally long, unless later header lines give them again.
    """
    middle = len(both) // 2
    source, _, target = (
        (both[:middle], "", both[middle + 1 :]) if both[middle:][:1] == " " else both.partition(" ")
    )
    return _unquoted(source), _unquoted(target)


def _unquoted(name: str) -> str:
    """Removes git's quoting from a file name.

    Git writes an unusual name as a string of C, with its bytes in octal.
    """
    if not re.fullmatch(r'"(?:[^"\\]|\\[0-3][0-7]{2}|\\["\\tn])*+"', name):
        return name
    escaped = name[1:-1].encode(errors="replace")
    return codecs.decode(escaped, "unicode_escape").encode("latin-1").decode(errors="replace")


def _hunks(lines: Sequence[str], index: int, *, is_fenced: bool) -> tuple[tuple[Hunk, ...], int]:
    hunks = []
    while index < len(lines) and not starts_file(lines, index):
        has_header = lines[index].startswith("@@")
        is_gap = not lines[index].strip() and "".join(lines[index + 1 : index + 2]).startswith("@@")
        if not (has_header or is_fenced or is_gap):
            break
        ranges = RANGES.match(lines[index])
        first = index + 1 if has_header else index
        counted = _counted_end(lines, first, ranges, is_fenced=is_fenced) if ranges else None
        index = _end(lines, first, is_fenced=is_fenced) if counted is None else counted
        body = list(lines[first:index])
        while counted is None and body and not body[-1].rstrip("\r"):
            body.pop()
        if any(line.startswith(("+", "-")) for line in body):
            hunks.append(_hunk(body, int(ranges[1]) if ranges else None))
    return tuple(hunks), index


def _counted_end(lines: Sequence[str], index: int, ranges: re.Match[str], *, is_fenced: bool) -> int | None:
    """Returns where a hunk ends by the line counts in its header, or None if those are wrong.

    A model's counts often are.
    """
    old, new = int(ranges[2] or 1), int(ranges[3] or 1)
    while index < len(lines) and (old > 0 or new > 0 or lines[index].startswith("\\")):
        mark = lines[index].rstrip("\r")[:1] or " "
        if mark not in _MARKS:
            return None
        old, new, index = old - (mark in " -"), new - (mark in " +"), index + 1
    if old or new or (_has_names(lines, index - 2) and "".join(lines[index : index + 1]).startswith("@@")):
        return None
    rest = lines[index : _end(lines, index, is_fenced=is_fenced)]
    # Outside a fence, a list in the prose or a mail's signature may follow.
    is_over = not any(line.startswith(("+", "-")) for line in rest) and not "".join(rest[:1]).startswith(" ")
    return index if is_over or (not is_fenced and rest[0].rstrip() in ("", "--")) else None


def _end(lines: Sequence[str], index: int, *, is_fenced: bool) -> int:
    while index < len(lines) and not lines[index].startswith("@@") and not starts_file(lines, index):
        if not is_fenced and lines[index].strip() and not lines[index].startswith(_MARKS):
            break
        index += 1
    return index


def _hunk(body: Sequence[str], number: int | None) -> Hunk:
    """Builds a hunk from its lines. A line without a mark is taken for context that has lost its space."""
    lines: list[str] = []
    unended = set()
    for line in body:
        if not line.startswith("\\ "):
            lines.append(line if line.startswith((" ", "+", "-")) else f" {line}")
        elif lines:
            unended.add(lines[-1][0])
    hunk = Hunk(tuple(lines), final_newline=unended == {"-"} if unended else None)
    if number is None:
        return hunk
    # A hunk without old lines gives the number of the line before it.
    return replace(hunk, start=max(0, number - 1) if hunk.old else number)
