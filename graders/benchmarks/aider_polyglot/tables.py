"""Reads replies to the exercises from a table whose rows have an id, such as `java/wordy`, and a reply."""

from graders.benchmarks import samples
from graders.benchmarks.aider_polyglot.exercises import GROUP
from graders.benchmarks.reader_types import Claim, Fit, ImportContext, ImportOptions, ReplyFile
from graders.files.columns import FURTHER_TESTS, ROLES
from graders.files.entries import entries
from graders.files.inputs import InputFile
from graders.files.names import model_of
from toolchains import languages


def _id_column(file: InputFile) -> str:
    return next((name for name in ROLES["id"] if file.has(name)), "")


def _language(key: str) -> str:
    """Returns the language that an id begins with, or nothing if it is no exercise's id."""
    language, _, name = key.partition("/")
    is_exercise = language in languages.BY_NAME and name and "/" not in name and not name.isdecimal()
    return language if is_exercise else ""


def recognise(file: InputFile, options: ImportOptions) -> Claim | None:
    column = _id_column(file)
    if not (
        column and any(map(_language, samples.ids(file, column))) and samples.reply_column(file, options)
    ):
        return None
    is_table = file.count(*ROLES["tests"], *FURTHER_TESTS, "files", "test_files")
    return Claim(Fit.SURE) if options.benchmark or not is_table else None


def read_replies(file: InputFile, context: ImportContext, benchmark: str) -> list[ReplyFile] | None:
    """Reads a table of replies to the exercises.

    Any table may have such ids, so they must be those of imported exercises, unless the user says so.
    """
    id_column = _id_column(file)
    keys = set(samples.ids(file, id_column))
    known = {
        problem.key for language in set(map(_language, keys)) for problem in context.problems(GROUP, language)
    }
    is_meant = context.options.benchmark or file.mentions("polyglot") or file.mentions("aider")
    if not is_meant and 2 * len(keys & known) < len(keys):
        return None
    collected = samples.Samples(file)
    column = samples.column_to_read(file, context.options, benchmark, has_problems=False)
    for entry in entries(file.stream()):
        key = entry.key(id_column)
        place = {"group": GROUP, "fixed_language": _language(key), "key": key}
        collected.add(entry, entry.replies(column), samples.published(entry), **place)
    return collected.files(model_of(file.location))
