"""Adding a solution's other files to the jobs that a judge makes of its program."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from graders.judges.changed_jobs import with_changed_jobs
from graders.judges.readings import noted
from graders.judges.several_files.arranging import Arrangement
from graders.judges.several_files.sources import SolutionFiles
from graders.languages.profiles import profile_of, structure_of
from graders.model.suite import Checker
from graders.model.verdict import Grading
from toolchains.job import Attachment, Files, Job, Mode, SourceFile, TestFile, UnchangedFile, is_safe_name


def with_files(grading: Grading, arrangement: Arrangement, checker: Checker | None) -> Grading:
    """Runs a grading of the arrangement's code, with the other files added to each of its jobs."""

    def completed(job: Job) -> Job:
        job = in_project(replace(job, files=_all_files(job.files, arrangement)), arrangement.sources)
        return _without_scripts(job, arrangement.sources)

    verdict = yield from with_changed_jobs(grading, completed, checker)
    if verdict.files:
        files = _all_files(verdict.files, arrangement)
        if arrangement.only_imports:  # the first file is the one that the user sees and edits
            files = tuple(sorted(files, key=lambda file: file.name not in arrangement.sources.changed))
        verdict = replace(verdict, files=files)
    if arrangement.left_out:
        paths = ", ".join(arrangement.left_out[:10])
        verdict = noted(verdict, f"Left out, as the tests rely on what it would take the place of: {paths}.")
    return verdict


def in_project(job: Job, sources: SolutionFiles) -> Job:
    """Returns the job set in the project's folder, with the reply's changes that it does not yet have."""
    taken = {file.name for file in job.files} | {name for name, _ in job.data}
    written = (
        Attachment(path, text.encode(errors="surrogateescape"))
        for path, text in sources.written.items()
        if _is_free(path, taken)
    )
    deleted = (path for path in sources.changes if path not in sources.written)
    # A test script is given to the judge as test code. Its file is hidden, as it would show the reply what is
    # expected.
    hidden = (path for path in sources.test_scripts if job.runs and path not in taken)
    return replace(
        job,
        attachments=(*job.attachments, *written),
        project=sources.project.whole,
        removed=(*deleted, *hidden),
        virtualenv=sources.project.virtualenv,
    )


def _without_scripts(job: Job, sources: SolutionFiles) -> Job:
    """Removes the test scripts from a harness's folder, so that the reply cannot read them.

    The harness is given its tests in another way.
    """
    if job.mode is not Mode.TESTS or not profile_of(sources.language.name).harness:
        return job
    return replace(job, removed=(*job.removed, *sources.test_scripts))


def _all_files(judge_files: Files, arrangement: Arrangement) -> Files:
    """Returns a judge's files, with the solution's other files put in before any tests.

    A file that only stands in for a module is replaced by the real one.
    """
    program, *rest = judge_files
    has_fixed_place = profile_of(arrangement.sources.language.name).harness or any(
        isinstance(file, TestFile) for file in judge_files
    )
    if not has_fixed_place and is_safe_name(moved := posixpath.join(arrangement.folder, program.name)):
        program = replace(program, name=moved)
    taken = {program.name, *(file.name for file in rest if not isinstance(file, UnchangedFile))}
    added = {
        file.name: file
        for file in _files_beside(arrangement, program, is_at_top=bool(has_fixed_place))
        if _is_free(file.name, taken)
    }
    tests = [file for file in rest if isinstance(file, TestFile)]
    kept = (file for file in rest if file.name not in added and file not in tests)
    return (program, *kept, *added.values(), *tests)


def _files_beside(arrangement: Arrangement, program: SourceFile, *, is_at_top: bool) -> Iterator[SourceFile]:
    """Yields the files to lay beside the program.

    If that has been moved out of its folder, they move with it.
    """
    sources, folder = arrangement.sources, f"{arrangement.folder}/"
    structure = structure_of(sources.language.name)
    for path in arrangement.beside:
        kind, text = SourceFile if path in sources.written else UnchangedFile, sources.text(path)
        if structure.package_clause:
            if posixpath.dirname(path) != arrangement.folder:
                continue  # it is another package, which the build finds in its folder
            text = _in_package_of(program.text, text, structure.package_clause)
        if required := sources.language.required_name(text) if path in sources.written else None:
            path = path if path.endswith(required) else posixpath.join(posixpath.dirname(path), required)
        beside = (
            path.removeprefix(folder)
            if is_at_top and not structure.shadows(path.removeprefix(folder))
            else path
        )
        if is_safe_name(beside):
            yield kind(beside, text)


def _in_package_of(program: str, code: str, clause: str) -> str:
    """Puts the code into the same package as the program, which test code may have moved to another one."""
    pattern = "(?m)^" + clause.format(r"\w++")
    program_clause = re.search(pattern, program)
    return re.sub(pattern, program_clause[0], code, count=1) if program_clause else code


def _is_free(path: str, taken: set[str]) -> bool:
    return not any(f"{path}/".startswith(f"{name}/") or name.startswith(f"{path}/") for name in taken)
