"""Reads a table by its columns. It holds either replies, or only problems, which makes it a dataset."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import replace
from pathlib import Path
from typing import Any

from graders.benchmarks import samples
from graders.benchmarks.custom import unread
from graders.benchmarks.custom.details import Declared
from graders.benchmarks.custom.tests import TestColumns
from graders.benchmarks.reader_types import (
    Claim,
    Fit,
    ImportContext,
    ImportOptions,
    ProblemFile,
    Remark,
    ReplyFile,
)
from graders.files import chats, checkpoints, dialects, imported_rows, trees
from graders.files.columns import (
    FURTHER_TESTS,
    LAST_RESORT,
    MAY_BE_REFERENCE,
    ROLES,
    by_role,
    has_prefix_and_suffix,
    is_of_replies,
    plain_name,
)
from graders.files.entries import CHAT_FIELDS, Entry, Numbering, entries
from graders.files.errors import BadFileError, UnclearColumnsError
from graders.files.inputs import InputFile
from graders.files.logs import HarnessLog
from graders.files.markdown import fenced
from graders.files.spool import NoSpool, Replies, Spool
from graders.languages import names
from graders.model.problem import Problem
from graders.model.reply import Reply
from graders.model.text import storable


def recognise(file: InputFile, options: ImportOptions) -> Claim | None:
    """Says whether a file is read as a table, if no other reader takes it.

    Nearly any file would fit, so one found in a folder is taken only if the user names this benchmark, or if
    its rows are a trainer's. Another harness's log is taken if it has tests, as most tasks are not code.
    """
    claim = Claim(Fit.FALLBACK, ["rows"])
    if isinstance(file, HarnessLog):
        return claim if options.benchmark or file.count("test", "tests", *FURTHER_TESTS) else None
    usual = (*ROLES["reply"], *LAST_RESORT, *ROLES["tests"], *FURTHER_TESTS)
    is_table = (options.watched or file.is_a_trainers) and file.count(*usual)
    return claim if file.location.named or options.benchmark or is_table else None


def read_dataset(file: InputFile, options: ImportOptions) -> ProblemFile | None:
    """Reads a table that has prompts or tests and no replies. Returns None for any other."""
    if options.columns.get("reply") or ("reply" not in options.columns and _has_replies(file, options)):
        return None
    known = _column_names(file)
    columns = by_role(known, {**options.columns, "reply": ""}, needs_reply=False)
    tests = TestColumns(known, columns, options, folder=_folder_of(file))
    if not (tests.has_tests or "prompt" in columns):
        return None
    if "reply" not in options.columns and unread.with_code(file, {*columns.values(), *tests.read}):
        return None
    return read_problems(file, options, known=known)


def read_problems(
    file: InputFile,
    options: ImportOptions,
    completed: Callable[[Problem, Entry], Problem] = lambda problem, entry: problem,
    known: Sequence[str] = (),
) -> ProblemFile:
    """Reads a table of problems. `completed` adds a benchmark file's settings to each problem."""
    known = known or _column_names(file)
    columns = by_role(known, {**options.columns, "reply": ""}, needs_reply=False)
    spool = Spool()
    tests = TestColumns(known, columns, options, spool, _folder_of(file))
    with_code = _with_code(columns, tests)
    group, problems = options.group or checkpoints.group_of(file.location), []
    for entry in entries(file.stream()):
        problem = Problem(
            group=group,
            language=_language(entry, columns, options),
            key=entry.key(columns["id"]) if "id" in columns else "",
            prompt=_prompt(entry, columns),
            reference=_reference(entry, columns),
            suite=tests.suite(entry),
            details=Declared(system=system).stored() if (system := _system_message(entry, columns)) else {},
        )
        problem = completed(problem, entry)
        if tests.has_tests and not (problem.suite and problem.suite.has_tests):
            raise entry.error("it has no tests, and so would pass anything")
        if problem.suite is None and not problem.prompt.strip():
            raise entry.error("it is empty")
        problems.append(
            replace(problem, row=imported_rows.of_problem(entry, spool, problem.prompt, with_code))
        )
    _ask_about_tests(tests, known, columns)
    is_tested = any(problem.suite and problem.suite.has_tests for problem in problems)
    untested = [] if is_tested else ["it has no tests, so replies to it will only be compiled"]
    return ProblemFile(problems, [*untested, *tests.notes])


def _with_code(columns: Mapping[str, str], tests: TestColumns) -> list[str]:
    """Lists the columns of prompts, code and tests, which nobody filters or pivots on."""
    return [*(columns[role] for role in ("reply", "prompt", "reference") if role in columns), *tests.in_cells]


def _has_replies(file: InputFile, options: ImportOptions) -> bool:
    names = {name for row in file.known_by if isinstance(row, dict) for name in row}
    return any(map(is_of_replies, names - {name.strip().lower() for name in options.columns.values()}))


def _ask_about_replies(
    file: InputFile, known: Sequence[str], columns: Mapping[str, str], read: Set[str]
) -> None:
    """Raises if the column that is taken for the replies may be the dataset's, while another holds code."""
    if plain_name(columns["reply"]) not in (*MAY_BE_REFERENCE, *LAST_RESORT):
        return
    rivals = unread.with_code(file, {*columns.values(), *read}, looks_inside=True)
    rivals += (
        name
        for name in known
        if name in LAST_RESORT and name not in (*rivals, *columns.values(), *CHAT_FIELDS)
    )
    if rivals:
        question = f"which of {', '.join([columns['reply'], *rivals[:20]])} holds the reply?"
        obvious = {role: name for role, name in columns.items() if role != "reply"}
        choices = list(dict.fromkeys([*known, *rivals]))
        raise UnclearColumnsError(f"{question} Say it with --reply-column", choices, obvious)


def _ask_about_tests(tests: TestColumns, known: Sequence[str], columns: Mapping[str, str]) -> None:
    if not tests.ignored:
        return
    name, used = tests.ignored[0], ",".join(tests.in_cells)
    choices = (
        f"{used},{name} runs both, and {used} leaves it out"
        if used
        else f"{name} runs them, and '' only compiles"
    )
    obvious = {role: name for role, name in columns.items() if role != "tests"}
    question = f"does `{name}` hold tests? --tests-column {choices}"
    raise UnclearColumnsError(question, list(dict.fromkeys([*known, *tests.ignored])), obvious)


def _folder_of(file: InputFile) -> Path:
    return Path(file.location.path.parent)


def _column_names(file: InputFile) -> list[str]:
    return list(dict.fromkeys(name for row in file.stream() if isinstance(row, dict) for name in row))


def _language(entry: Entry, columns: Mapping[str, str], options: ImportOptions) -> str:
    label = entry.text(columns.get("language", "")).strip() or options.language
    return names.of_label(label) or label.lower()


def read_replies(file: InputFile, context: ImportContext) -> list[ReplyFile] | None:
    options = context.options
    known = _column_names(file)
    if not known and file.is_spreadsheet:
        raise BadFileError("it has no rows below its first line, which must hold the headings")
    if not known:
        return None
    columns, numbering, spool = by_role(known, options.columns), Numbering(), Spool()
    records: defaultdict[str, Replies] = defaultdict(lambda: Replies(spool))
    tests = TestColumns(known, columns, options, folder=_folder_of(file))
    if "reply" not in options.columns and not isinstance(file, HarnessLog):
        _ask_about_replies(file, known, columns, set(tests.read))
    no_reference = "" if options.columns.get("reference") == "" else None
    group = options.group or (
        file.task if isinstance(file, HarnessLog) else checkpoints.group_of(file.location)
    )
    with_code = _with_code(columns, tests)
    for entry in entries(file.stream()):
        model = entry.text(columns.get("model", "")).strip() or file.location.stem
        language, has_id = _language(entry, columns, options), "id" in columns
        key = entry.key(columns["id"]) if has_id else str(entry.position + 1)
        suite, prompt, texts = tests.suite(entry), _prompt(entry, columns), entry.replies(columns["reply"])
        is_known_by_content = not has_id and (prompt or suite)
        problem = str(hash((prompt, suite))) if is_known_by_content else key
        verdicts = samples.published(entry)
        if not (isinstance(verdicts, list) and len(verdicts) == len(texts)):
            verdicts = [verdicts if isinstance(verdicts, bool) and len(texts) == 1 else None] * len(texts)
        rows = imported_rows.of_replies(entry, spool, texts, prompt, with_code)
        endings = samples.provenances(entry, len(texts), columns["reply"])
        for text, verdict, row, provenance in zip(texts, verdicts, rows, endings, strict=True):
            record = Reply(
                group=group,
                fixed_language=language,
                key=key,
                has_id=has_id,
                n=numbering.next(entry, problem, f"{model}\n{language}"),
                position=entry.position,
                prompt=prompt,
                text=text,
                suite=suite,
                provenance=provenance,
                published=verdict,
                reference=(_reference(entry, columns) if suite else "") or no_reference,
                row=row,
            )
            records[model].append(record)
    if not isinstance(file, HarnessLog):
        _ask_about_tests(tests, known, columns)
    columns |= {"tests": "`, `".join(tests.used)} if tests.used else {}
    columns |= {"suffix": "suffix"} if "suffix" in tests.read else {}
    written = {role: file.origins.get(column, column) for role, column in columns.items()}
    description = ", ".join(f"{role} from `{column}`" for role, column in written.items() if column)
    remarks = [] if options.benchmark else [f"read as a table: {description}"]
    remarks += numbering.notes if "id" in columns else ()
    notes = [*map(Remark, remarks), *tests.notes]
    return [
        ReplyFile(model, "", replies, () if n else notes)
        for n, (model, replies) in enumerate(records.items())
    ]


def read_row(fields: Mapping[str, Any], options: ImportOptions) -> tuple[Reply, list[str]]:
    """Reads a row that has one `reply`, and belongs to no file. Raises BadFileError if it is unusable.

    Also returns the columns that look like tests and are not used. A row that has only those is unusable.
    """
    kept = ["reply", *(name.strip().lower() for name in options.named_columns if name)]
    (row,) = dialects.usual_rows({name.strip().lower(): value for name, value in fields.items()}, kept)
    entry = Entry(0, row)
    entry.fields["reply"] = chats.up_to_last_answer(entry.fields.get("reply"))
    known = list(entry.fields)
    chosen = {
        role: role if role in known else ""
        for role in ("reply", "prompt", "language", "id", "model", "reference")
    }
    if has_prefix_and_suffix(known):
        chosen["prompt"] = "prefix"
    columns = by_role(known, {**chosen, **options.columns})
    tests = TestColumns(known, columns, options, NoSpool())
    suite, texts, label = tests.suite(entry), entry.replies("reply"), entry.text("language").strip()
    if suite is None and tests.ignored:
        raise entry.error(f"'{tests.ignored[0]}' looks like tests. Give them as 'tests'")
    if len(texts) != 1:
        raise entry.error(f"'reply' holds {len(texts)} replies")
    reply = Reply(
        group=options.group or "",
        fixed_language=names.of_label(label) or label.lower(),
        key=next((entry.key(name) for name in ROLES["id"] if entry.text(name).strip()), ""),
        prompt=_prompt(entry, columns),
        text=storable(chats.prefill_in(entry.fields.get("prompt"))) + texts[0],
        suite=suite,
        provenance=samples.provenances(entry, 1, "reply")[0],
    )
    return reply, tests.ignored


def _chat(entry: Entry, columns: Mapping[str, str]) -> list[Any]:
    """Returns the messages of a row whose prompt is a chat, and none for any other."""
    name = columns.get("prompt") or next((field for field in CHAT_FIELDS if field in entry.fields), "")
    value: Any = entry.data(name) if name in CHAT_FIELDS else entry.fields.get(name)
    return list(value) if chats.is_chat(value) else []


def _prompt(entry: Entry, columns: Mapping[str, str]) -> str:
    if chat := _chat(entry, columns):
        return storable(chats.question_in(chat))
    return entry.text(columns.get("prompt", ""))


def _system_message(entry: Entry, columns: Mapping[str, str]) -> str:
    return storable(chats.system_message_in(_chat(entry, columns)))


def _reference(entry: Entry, columns: Mapping[str, str]) -> str:
    """Returns a row's reference solution.

    A mapping of paths to texts is written as a reply in several files.
    """
    name = columns.get("reference", "")
    if not (texts := trees.texts_in(entry.fields.get(name))):
        return entry.text(name)
    return storable("\n".join(f"{path}\n{fenced(text)}" for path, text in texts.items()))
