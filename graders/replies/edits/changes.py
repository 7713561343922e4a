"""Applying a reply's whole files and edits to a project, in their order."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field, replace

from graders.model.suite import Changes, Project
from graders.replies.answer import answer_of
from graders.replies.blocks import Block
from graders.replies.edits import hunks, search_replace
from graders.replies.edits.document import Document
from graders.replies.edits.excerpts import Excerpts
from graders.replies.edits.folder import Folder
from graders.replies.edits.forms import (
    BadEditError,
    Edit,
    EditForm,
    FilePatch,
    Replacement,
    UnsupportedEditError,
)
from graders.replies.edits.mismatches import mismatch_error, quoted
from graders.replies.edits.scanning import scan
from graders.replies.edits.whole_files import WholeFile, WholeFiles
from graders.syntax.budget import Budget, OverBudgetError

_SECONDS = 10
_MOST_PROBLEMS = 10


@dataclass(frozen=True)
class Edited:
    """The result of applying a reply to a project.

    All fields are empty if the reply has no files or edits.
    """

    changes: Changes = field(default_factory=dict)
    """The changed files. Edits that apply are included even if others fail."""
    problems: tuple[str, ...] = ()
    """A message for each edit that is malformed or does not apply. These are the model's fault."""
    refused: tuple[str, ...] = ()
    """The test files that the reply tried to change."""
    doubt: str = ""
    """Explains why the changes may not be all that the model meant, when that is not clearly its fault."""
    literal: Changes = field(default_factory=dict, compare=False)
    """The changes that result if blocks that look like excerpts or examples are taken for whole files.

    It is empty unless they differ from `changes`.
    """


def read_changes(
    reply: str, project: Project, language: str, forms: Set[EditForm] = frozenset(EditForm)
) -> Edited:
    """Reads a reply against a project, whose files are mostly in this language.

    Only the given forms are read, and a reply that was asked for some forms alone is taken literally.
    With a malformed edit nothing is applied, as in Aider.
    """
    answer = reply if reply.startswith("diff --git ") else answer_of(reply)
    try:
        with Budget(_SECONDS).applied():
            items = scan(answer, forms)
            if forms == set(EditForm):
                return _apply_without_excerpts(items, project, language)
            return _Editor(project, language, skips_repeats=False).apply(items)
    except BadEditError as error:
        return Edited(problems=(str(error),))
    except UnsupportedEditError as error:
        return Edited(doubt=str(error))
    except OverBudgetError:
        return Edited(doubt="The reply's edits take too long to apply.")


def _apply_without_excerpts(items: list[Edit | Block], project: Project, language: str) -> Edited:
    """Applies the edits and files, but leaves out the blocks that are only excerpts or examples."""
    literal = _Editor(project, language).apply(items)
    edits = {position: item for position, item in enumerate(items) if not isinstance(item, Block)}
    if len(edits) == len(items):
        return literal
    by_edits = _Editor(project, language).apply([*edits.values()])
    excerpts = Excerpts(
        project, language, {} if by_edits.problems else by_edits.changes, max(edits, default=0)
    )
    meant = _Editor(project, language).apply(items, excerpts)
    if not literal.problems and (meant.problems or not meant.changes):
        return literal
    differs = not literal.problems and literal.changes != meant.changes
    return replace(meant, doubt=meant.doubt or excerpts.doubt, literal=literal.changes if differs else {})


class _Editor:
    def __init__(self, project: Project, language: str, *, skips_repeats: bool = True) -> None:
        self._folder, self._language = Folder(project), language
        self._skips_repeats = skips_repeats
        self._problems: list[tuple[str, str]] = []
        """Pairs of a path and an error message. The path is empty if the file is not known."""
        self._refused: dict[str, None] = {}
        self._rewritten: set[str] = set()

    def apply(self, items: list[Edit | Block], excerpts: Excerpts | None = None) -> Edited:
        edits = [(position, item) for position, item in enumerate(items) if not isinstance(item, Block)]
        has_edits = not all(_is_sketch(edit) for _, edit in edits)
        whole = WholeFiles(self._folder, self._language, excerpts, has_edits=has_edits)
        whole.sort([(position, item) for position, item in enumerate(items) if isinstance(item, Block)])
        self._problems += (("", problem) for problem in whole.problems)
        steps: list[tuple[int, Edit | WholeFile]] = [
            *edits,
            *((file.position, file) for file in whole.files.values()),
        ]
        applied: set[FilePatch] = set()
        for _, step in sorted(steps, key=lambda pair: pair[0]):
            if len(self._problems) >= _MOST_PROBLEMS:
                break
            if isinstance(step, WholeFile):
                self._attempt(step, whole.text_of(step))
            elif isinstance(step, Replacement):
                self._attempt(step)
            elif step not in applied and not (_is_sketch(step) and (has_edits or whole.files)):
                applied.add(step)
                self._attempt(step)
        doubt = ""
        if whole.unplaced:
            start = quoted(whole.unplaced[0].code.split("\n")[:3])
            doubt = f"Nothing shows which file this block of the reply is:\n\n{start}"
        problems = tuple(problem for _, problem in self._problems)
        return Edited(self._folder.changes, problems, tuple(self._refused), doubt)

    def _attempt(self, step: Edit | WholeFile, text: str = "") -> None:
        path = ""
        try:
            path = self._path_of(step)
            if self._is_refused(path):
                return
            if isinstance(step, WholeFile):
                self._rewrite(path, text)
            elif self._skips_repeats and self._is_repeat(path, step):
                return
            elif isinstance(step, Replacement):
                self._replace(path, step)
            else:
                self._patch(path, step)
        except BadEditError as error:
            self._problems.append((path, str(error)))

    def _path_of(self, step: Edit | WholeFile) -> str:
        """Returns the path that a step reads or creates. It is empty for an edit that names no file."""
        if isinstance(step, WholeFile):
            return self._folder.path_of(step.path, is_new=True)
        if isinstance(step, Replacement):
            has_old = any(map(str.strip, step.old))
            return step.name and self._folder.path_of(step.name, allows_typo=has_old)
        if step.source is None:
            return self._folder.path_of(step.target or "", is_new=True)
        return step.source and self._folder.path_of(step.source)

    def _is_refused(self, path: str) -> bool:
        if path in self._folder.project.test_files:
            self._refused[path] = None
        return path in self._refused

    def _is_repeat(self, path: str, edit: Edit) -> bool:
        """Returns whether the reply has made this change before, as when it sums up its edits."""
        folder, files = self._folder, self._folder.project.files
        if isinstance(edit, Replacement):
            pairs: list[tuple[Sequence[str], Sequence[str]]] = [(edit.old, edit.new)]
        elif edit.source == edit.target and edit.hunks and all(hunk.old for hunk in edit.hunks):
            pairs = [(hunk.old, hunk.new) for hunk in edit.hunks]
        else:
            return False
        for changed_path in filter(folder.is_changed, [path] if path else folder.searchable_files):
            given = Document(files[changed_path].content.read() if changed_path in files else "")
            if all(_was_replaced(old, new, given, folder.read(changed_path)) for old, new in pairs):
                return True
        return False

    def _rewrite(self, path: str, text: str) -> None:
        """Replaces a file's whole text, and forgets the errors of earlier edits to that file."""
        self._folder.write(path, Document(text))
        self._rewritten.add(path)
        self._problems = [problem for problem in self._problems if problem[0] != path]

    def _replace(self, path: str, block: Replacement) -> None:
        folder = self._folder
        if not any(map(str.strip, block.old)):
            path = path or self._only_file()
            document = folder.read(path) if folder.has(path) else Document("")
            search_replace.apply(block, document)
            folder.write(path, document)
            return
        for candidate in filter(folder.has, dict.fromkeys((path, *folder.searchable_files))):
            if search_replace.apply(block, folder.read(candidate)):
                folder.write(candidate, folder.read(candidate))
                return
        path = path or self._only_file()
        if path not in self._rewritten or folder.read(path).find(block.new) is None:
            raise mismatch_error(path, block.old, folder.read(path).lines)

    def _patch(self, path: str, patch: FilePatch) -> None:
        folder = self._folder
        path = path or self._file_for(patch)
        if patch.source is None:
            document = Document("")
        elif (
            not folder.has(path)
            and not any(hunk.old for hunk in patch.hunks)
            and patch.source == patch.target
        ):
            document = Document("")  # a new file, which the diff does not mark as one
        else:
            document = folder.read(path)
        if path in self._rewritten and _is_applied(patch, document):
            return
        target = path
        if patch.target and patch.source not in (None, patch.target):
            target = folder.path_of(patch.target, is_new=True)
            if self._is_refused(target):
                return
            document = Document(document.text)
        hunks.apply(patch.hunks, document, path)
        if patch.target is None or (target != path and not patch.is_copy):
            folder.write(path, None)
        if patch.target is not None:
            folder.write(target, document)

    def _file_for(self, patch: FilePatch) -> str:
        """Finds the file for a diff that names none: the only one that contains the diff's old lines."""
        old = patch.hunks[0].old if patch.hunks else []
        shown = filter(self._folder.has, self._folder.searchable_files)
        matching = [path for path in shown if self._folder.read(path).find(old, key=str.strip) is not None]
        return matching[0] if len(matching) == 1 else self._only_file()

    def _only_file(self) -> str:
        if len(self._folder.searchable_files) != 1:
            raise BadEditError("An edit does not name its file, and nothing else shows which one it is for.")
        return self._folder.searchable_files[0]


def _is_sketch(edit: Edit) -> bool:
    """Returns whether an edit is a diff without a file name or line numbers.

    Such a diff may only illustrate changes that the reply makes elsewhere.
    """
    return (
        isinstance(edit, FilePatch) and edit.source == "" and all(hunk.start is None for hunk in edit.hunks)
    )


def _was_replaced(old: Sequence[str], new: Sequence[str], given: Document, current: Document) -> bool:
    """Returns whether the `old` lines of the given file have already been replaced by the `new` ones.

    The new lines may include the old ones.
    """

    def has(document: Document, lines: Sequence[str]) -> bool:
        return document.find(lines, key=str.strip) is not None

    if not (has(given, old) and has(current, new)):
        return False
    if has(Document("".join(f"{line}\n" for line in new)), old):
        return not has(given, new)
    return not has(current, old)


def _is_applied(patch: FilePatch, document: Document) -> bool:
    return bool(patch.hunks) and all(document.find(hunk.new) is not None for hunk in patch.hunks)
