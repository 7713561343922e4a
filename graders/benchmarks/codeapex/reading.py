"""Reads CodeApex's problems and questions, and the files of answers, tests and keys that go with them."""

import io
import re
from collections.abc import Sequence
from typing import Any

from graders.benchmarks.codeapex import splicing
from graders.benchmarks.codeapex.choices import CATEGORIES, LETTERS
from graders.benchmarks.reader_types import (
    Claim,
    Fit,
    ImportContext,
    ImportOptions,
    ProblemFile,
    ReplyFile,
    SupplementFile,
)
from graders.files.columns import LAST_RESORT, ROLES
from graders.files.documents import normalised
from graders.files.entries import REPLY_FIELDS, Entry, Numbering, entries
from graders.files.errors import BadFileError
from graders.files.inputs import InputFile
from graders.model.details import Details
from graders.model.problem import Problem, Supplement
from graders.model.reply import Reply
from graders.model.suite import StdinTest, Suite

CODE = ("code-en", "code-zh")
CHOICE = ("choice-en", "choice-zh")

_WORDS = {
    **dict.fromkeys(("en", "english"), "en"),
    **dict.fromkeys(("zh", "cn", "chinese"), "zh"),
    **dict.fromkeys(("code", "generation", "codegeneration"), "code"),
    **dict.fromkeys(("choice", "choices", "comprehension", "programmingcomprehension"), "choice"),
    **dict.fromkeys(("answers", "replies", "responses", "codeapex"), ""),
}


_PROBLEM_FIELDS = ("problem_description", "code_context", "function_declaration", "example", "id")
_QUESTION_FIELDS = ("question", "a", "b", "c", "d", "category")
_OF_TABLES = [name for name in (*ROLES["reply"], *LAST_RESORT) if name != "output"]
_GROUP_WORDS = (*CODE, *CHOICE, "en", "zh", "code", "choice")


class DriverDetails(Details):
    """The program around a problem's function, with its limits in milliseconds and megabytes."""

    declaration: str
    context: str
    time_limit: int
    memory_limit: int


def recognise(file: InputFile, options: ImportOptions) -> Claim | None:
    """Says whether a file is CodeApex's.

    Replies, tests and keys have very plain shapes, so most fit only if their path or the user says so.
    """
    if file.has("problem_description", "code_context"):
        return Claim(Fit.SURE, list(filter(file.has, _PROBLEM_FIELDS)), holds_problems=True)
    if file.has(*_QUESTION_FIELDS):
        return Claim(Fit.SURE, _QUESTION_FIELDS, holds_problems=True)
    if _is_array(file) or _is_submission(file):
        return Claim(Fit.SURE)
    if file.is_spreadsheet and not (options.benchmark or options.answer_key):
        return None
    if not _is_meant(file, options):
        return Claim(Fit.POSSIBLE) if "tests" in _words(file) and _holds_tests(file) else None
    return Claim(Fit.POSSIBLE) if _reply_field(file) or _holds_tests(file) or _bare_letters(file) else None


def read_problems(file: InputFile) -> ProblemFile:
    if file.has("problem_description", "code_context"):
        task, read, text = "code", _problem, "problem_description"
    else:
        task, read, text = "choice", _question, "question"
    listed = list(entries(file.records))
    chinese = sum(bool(re.search("[\u4e00-\u9fff]", entry.text(text))) for entry in listed)
    group = f"{task}-{'zh' if chinese * 2 > len(listed) else 'en'}"
    records: dict[str, Problem] = {}
    for entry in listed:
        if entry.key() in records:
            raise entry.error(f"the id {entry.key()} is used twice")
        records[entry.key()] = read(entry, group)
    return ProblemFile(list(records.values()))


def read_replies(file: InputFile, context: ImportContext) -> ReplyFile | SupplementFile | None:
    is_key = context.options.answer_key or "key" in _words(file)
    is_codeapex = _is_meant(file, context.options)
    letters, field = _letters(file, context), _reply_field(file)
    if letters is not None:
        replies = [(Entry(position, {}), key, text) for position, (key, text) in enumerate(letters.items())]
    elif field and is_codeapex:
        replies = [
            (entry, entry.key(), text) for entry in entries(file.records) for text in entry.texts(field)
        ]
    else:
        return _own_tests(file) if _holds_tests(file) else None
    if is_key:
        return _answer_key(replies)

    group, notes = _group(file, context, replies, "choice" if letters is not None else None)
    numbering = Numbering()
    records = [
        Reply(group=group, key=key, n=numbering.next(entry, key), position=entry.position, text=text)
        for entry, key, text in replies
    ]
    return ReplyFile(_model(file), "", records, (*notes, *numbering.notes))


def _words(file: InputFile) -> list[str]:
    return re.split(r"[^a-z]+", file.location.stem.lower())


def _is_meant(file: InputFile, options: ImportOptions) -> bool:
    """Says whether the user or the file's path says that it is CodeApex's."""
    user_says_so = options.benchmark or options.answer_key or (options.group or "").lower() in _GROUP_WORDS
    return bool(user_says_so) or "codeapex" in str(file.location.path).lower()


def _is_array(file: InputFile) -> bool:
    return file.location.name.lower().endswith(".npy")


def _is_submission(file: InputFile) -> bool:
    return CATEGORIES["0"].lower() in map(str.lower, file.document)


def _reply_field(file: InputFile) -> str | None:
    return next((name for name in (*REPLY_FIELDS, "answer") if file.has("id", name)), None)


def _problem(entry: Entry, group: str) -> Problem:
    context = entry.text("code_context").replace("\r\n", "\n")
    if not splicing.GAP.search(context):
        raise entry.error("'code_context' lacks the comments 'function start' and 'function end'")
    harness = DriverDetails(
        declaration=entry.text("function_declaration"),
        context=context,
        time_limit=_limit(entry, "time_limit"),
        memory_limit=_limit(entry, "memory_limit"),
    )
    return Problem(
        dataset=group,
        group=group,
        key=entry.key(),
        prompt=entry.nonblank_text("problem_description"),
        suite=Suite(stdin_tests=entry.as_tests(entry.require("example"))),
        details=harness.stored(),
    )


def _limit(entry: Entry, name: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,8}", entry.key(name)):
        raise entry.error(f"'{name}' must be a whole number above 0")
    return int(entry.key(name))


def _question(entry: Entry, group: str) -> Problem:
    if entry.key("category") not in CATEGORIES:
        raise entry.error(f"'category' must be one of {', '.join(CATEGORIES)}")
    options = [f"{letter}. {entry.nonblank_text(letter.lower())}" for letter in LETTERS]
    return Problem(
        dataset=group,
        group=group,
        key=entry.key(),
        level=entry.key("category"),
        prompt="\n".join([entry.nonblank_text("question").rstrip(), *options]),
        reference=entry.text("answer").strip().upper(),
    )


def _holds_tests(file: InputFile) -> bool:
    if file.has("id", "tests", "output") or file.has("id", "example", "output"):
        return False
    has_tests = file.has("id", "tests") or file.has("id", "example") or file.has("id", "input", "output")
    return has_tests and not file.count(*ROLES["prompt"], *ROLES["language"], "reference", *_OF_TABLES)


def _own_tests(file: InputFile) -> SupplementFile:
    field = next((name for name in ("tests", "example") if file.has("id", name)), None)
    tests: dict[str, list[StdinTest]] = {}
    for entry in entries(file.records):
        tests.setdefault(entry.key(), []).extend(
            entry.as_tests(entry.require(field) if field else [entry.fields])
        )
    return SupplementFile(
        "tests",
        [
            Supplement(groups=CODE, key=key, suite=Suite(stdin_tests=tuple(cases)))
            for key, cases in tests.items()
        ],
    )


def _answer_key(answers: Sequence[tuple[Entry, str, str]]) -> SupplementFile:
    letters: dict[str, str] = {}
    for entry, key, text in answers:
        if text.strip().upper() not in LETTERS:
            raise entry.error(f"an answer key holds only the letters {', '.join(LETTERS)}")
        if key in letters:
            raise entry.error(f"the id {key} is used twice")
        letters[key] = text.strip().upper()
    return SupplementFile(
        "answer key", [Supplement(groups=CHOICE, key=key, text=value) for key, value in letters.items()]
    )


def _bare_letters(file: InputFile) -> dict[str, str] | list[str] | None:
    """Returns the letters of a file that is one object by id, or one list in id order."""
    if not file.is_json or file.is_large:
        return None
    records = file.records
    if len(records) == 1 and isinstance(by_id := records[0], dict) and "id" not in by_id:
        return by_id if by_id and all(str(value).upper() in LETTERS for value in by_id.values()) else None
    is_list = all(isinstance(record, str) for record in records)
    return records if is_list and any(text.strip().upper() in LETTERS for text in records) else None


def _letters(file: InputFile, context: ImportContext) -> dict[str, str] | None:
    """Reads the chosen letters by question id, or returns None if the file holds none.

    The file may be an array or a list in id order, an object by id, or a submission.
    """
    if _is_submission(file):
        return _submission(normalised(file.document), context)
    listed = _array(file) if _is_array(file) else _bare_letters(file)
    if not isinstance(listed, list):
        return listed
    if not any(text.strip().upper() in LETTERS for text in listed):
        return None
    if (known := len(questions_of(context))) and known != len(listed):
        raise BadFileError(f"it holds {len(listed)} answers in id order, but there are {known} questions")
    return {str(number): text for number, text in enumerate(listed)}


def _array(file: InputFile) -> list[str]:
    import numpy as np  # imported here, since it would slow every start

    try:
        array = np.lib.format.read_array(io.BytesIO(file.data), allow_pickle=False)
    except (ValueError, EOFError, MemoryError) as error:
        raise BadFileError(f"not a plain NumPy array, and pickles are never loaded ({error})") from error
    if array.dtype.kind not in "US":
        return []
    return [
        text.decode(errors="replace") if isinstance(text, bytes) else text for text in array.ravel().tolist()
    ]


def questions_of(context: ImportContext) -> dict[str, str]:
    """Returns each question's category by id, in id order. English and Chinese share ids and categories."""
    return in_id_order(
        {question.key: question.level for group in CHOICE for question in context.problems(group)}
    )


def in_id_order(categories: dict[str, str]) -> dict[str, str]:
    return dict(sorted(categories.items(), key=lambda pair: (len(pair[0]), pair[0])))


def _submission(document: dict[str, Any], context: ImportContext) -> dict[str, str]:
    questions = questions_of(context)
    if not questions:
        raise BadFileError("a submission lists its answers by category, so import the questions with it")
    letters = {}
    for level, name in CATEGORIES.items():
        answers = document.get(name.lower())
        for number, key in enumerate(key for key, category in questions.items() if category == level):
            if not isinstance(answers, dict) or not isinstance(answers.get(str(number)), str):
                raise BadFileError(f"'{name}' has no answer {number}")
            letters[key] = answers[str(number)]
    return {key: letters[key] for key in questions}


def _group(
    file: InputFile, context: ImportContext, replies: Sequence[tuple[Entry, str, str]], task: str | None
) -> tuple[str, tuple[str, ...]]:
    """Decides which group a file of replies belongs to, and returns it with any note for the user.

    It goes by the user's option, or else by the names of the file and its folders, or else by what fits.
    """
    if context.options.group and context.options.group.lower() not in _GROUP_WORDS:
        raise BadFileError(f"CodeApex's groups are {', '.join((*CODE, *CHOICE))}")
    names = [context.options.group or "", file.location.stem]
    hints = [_WORDS.get(word) for name in names for word in re.split(r"[^a-z]+", name.lower())]
    hints += [
        _WORDS.get(word)
        for folder in file.location.folders[:2]
        for word in folder.lower().split("-")
        if word != "code" or folder.lower() in CODE
    ]
    keys = {key for _, key, _ in replies}
    known = [
        group for group in (*CODE, *CHOICE) if any(problem.key in keys for problem in context.problems(group))
    ]
    fitting = {group.partition("-")[0] for group in known}
    if task is None and len(fitting) == 1:
        task = fitting.pop()
    has_code = sum(";" in text and "{" in text for _, _, text in replies) * 2 > len(replies)
    task = task or next(
        (word for word in hints if word in ("code", "choice")), "code" if has_code else "choice"
    )
    if language := next((word for word in hints if word in ("en", "zh")), None):
        return f"{task}-{language}", ()
    imported = [group for group in known if group.startswith(task)]
    if len(imported) == 1:
        return imported[0], ()
    return f"{task}-en", (f"taken as {task}-en; for Chinese, put zh in its name or pass --group {task}-zh",)


def _model(file: InputFile) -> str:
    """Returns the model's name: the file's name without the words that describe its content.

    If nothing is left of that, a folder's name is used.
    """
    for name in (file.location.stem, *file.location.folders):
        parts = re.split(r"(?<=[_. -])", name)
        while parts and parts[-1].lower().strip("_. -") in _WORDS:
            parts.pop()
        if parts:
            return "".join(parts).strip("_. -")
    return file.location.stem
