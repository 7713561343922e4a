"""Defines the Protocols that every benchmark implements, whether it is built in or a plug-in."""

import inspect
from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple, Protocol

from graders.benchmarks.exports import Export
from graders.benchmarks.reader_types import (
    Claim,
    Groups,
    ImportContext,
    ImportOptions,
    ProblemFile,
    ReadReplies,
)
from graders.files.errors import BadFileError
from graders.files.inputs import InputFile
from graders.model.cause import GRADER_ERROR
from graders.model.graded_by import GradedBy
from graders.model.newer_code import NewerCode
from graders.model.problem import Problem, Supplement
from graders.model.prompt import Prompt
from graders.model.reply import Reply
from graders.model.resolution import Decider, Resolution
from graders.model.rounds import next_round
from graders.model.score import Metrics, Score
from graders.model.status import Status
from graders.model.verdict import Checking, Grading, Verdict
from graders.scorers.scorer import Scorer


@dataclass(frozen=True)
class GradingContext:
    """The settings and supplements that a grading gets, beside the reply and its problem."""

    language: str
    seconds: float | None = None
    """The user's time limit, which takes the place of the benchmark's own."""
    supplements: Sequence[Supplement] = ()
    """The tests and answer keys that the user has added to this problem, the latest last."""
    all_tests: bool = False
    """Whether the user wants the tests after the first failure run too, for partial credit."""


class Matcher(Protocol):
    def __call__(self, reply: Reply) -> Problem | None: ...


class OwnLibraries(NamedTuple):
    """A set of Python libraries, under the name that `libraries add --for` takes."""

    owner: str
    versions: Mapping[str, str]
    """The exact version of each library, or an empty string if any will do."""


class Section(NamedTuple):
    """A titled text, for the app to show below a problem's prompt."""

    title: str
    text: str


class Reader(Protocol):
    """Recognises a benchmark's files, and reads them."""

    name: str
    timestamp_pattern: str = ""
    """A pattern for the timestamp in a reply file's name. Set it if a newer such file replaces the older."""

    def recognise(self, file: InputFile, options: ImportOptions) -> Claim | None:
        """Says whether a file is this benchmark's. A plug-in has `fit_problems` and `fit_replies` instead."""
        return None

    def read_problems(self, file: InputFile) -> ProblemFile:
        """Reads a file that was recognised as problems. Raises BadFileError if it is flawed."""
        raise BadFileError(f"{self.name} has no files of problems")

    def read_replies(self, file: InputFile, context: ImportContext) -> ReadReplies:
        """Reads a file that was recognised as replies. Raises BadFileError if it is flawed."""
        return None

    def published_verdicts(
        self, replies: Sequence[Reply], next_round: Sequence[Reply]
    ) -> Mapping[str, Mapping[int, bool]]:
        """Infers the publishers' verdicts on one group of a round from their next round of self-repair.

        For each scorer, it says by a reply's index whether that passed.
        """
        return {}


class Pairer(Protocol):
    """Finds the problem that a reply answers."""

    has_problems: bool = True
    """Whether the benchmark has problem files. It is False if each reply brings its own prompt and tests."""

    def matcher(self, problems: Sequence[Problem], variant: str) -> Matcher:
        """Returns a matcher, which finds a reply's problem among those of its group.

        By default it uses the id.
        """
        known = {problem.key: problem for problem in problems}
        return lambda reply: known.get(reply.key)

    def group_of(self, path: str, variant: str, groups: Groups) -> str | None:
        """Returns the group of a file of replies, where that depends on which problems have been imported."""
        return None

    def needs_problem(self, reply: Reply) -> bool:
        """Says whether the verdict depends on the problem, and so is taken back when that changes."""
        return self.has_problems

    def keeps_verdicts(self, before: Problem, after: Problem) -> bool:
        """Says whether the verdicts on a table's problem still hold after this change to it."""
        return False

    def can_do_without_problem(self, reply: Reply) -> bool:
        """Says whether `grade` may be given no problem. Otherwise an unpaired reply is ungraded."""
        return not self.needs_problem(reply)


class Judge(Protocol):
    """Grades replies, and checks problems."""

    name: str
    can_check: bool = False
    """Set this if you override `check`."""
    any_language: bool = False
    """Whether each reply chooses its own language, so that `rerun --language` may try another."""
    newer_code: NewerCode = NewerCode.UNGRADED
    """What becomes of code that is too new for the toolchain that tests usually run with."""
    library_set: Mapping[str, str] = MappingProxyType({})
    """The Python libraries that `libraries add --for` installs, each with its exact version or with none.

    A failure is not put down to the version of a library that is installed at the version named here.
    """

    def language(self, reply: Reply, problem: Problem | None) -> Resolution:
        """Returns the language that a reply is graded in, and what decided that."""
        return Resolution(reply.fixed_language, Decider.DATASET if reply.fixed_language else Decider.NOTHING)

    def graded_by(self, reply: Reply, problem: Problem | None, language: str) -> GradedBy:
        """Returns how a reply in this language is graded, which is shown beside every score.

        By default a reply is graded by its tests if it or its problem has a suite, by compiling if it has a
        language, and otherwise by a key.
        """
        if reply.suite is not None or (problem and problem.suite is not None):
            return GradedBy.TESTS
        return GradedBy.compiling(language) if language else GradedBy.KEY

    def libraries(self, problem: Problem | None, language: str) -> Sequence[str]:
        """Names the third-party libraries that a problem's tests need, as they import them.

        While this machine lacks one, the problem is not checked and its replies are ungraded.
        """
        return ()

    def own_libraries(self, problem: Problem | None) -> OwnLibraries:
        """Returns the library set that a problem's jobs get before the shared ones.

        Usually it is `library_set`.
        """
        return OwnLibraries(self.name, self.library_set)

    def scorers(self, problem: Problem | None) -> Sequence[Scorer]:
        """Returns the scorers that give further verdicts.

        All problems of a dataset must have the same names.
        """
        return ()

    @abstractmethod
    def grade(self, reply: Reply, problem: Problem | None, context: GradingContext) -> Grading | Verdict:
        """Returns the verdict or, where something must run, the grading of one of the judges."""

    def grade_edited(
        self, reply: Reply, problem: Problem | None, context: GradingContext, files: Mapping[str, str]
    ) -> Grading | Verdict:
        """Grades the files of an earlier verdict, of which the user has edited the first."""
        return Verdict(Status.UNGRADED, GRADER_ERROR, f"{self.name} cannot grade edited code.")

    def check(self, problem: Problem, seconds: float | None) -> Checking:
        """Returns a problem's flaw, such as a reference that fails: empty for none, None if unknown."""
        yield from ()
        return None


class Prompter(Protocol):
    """Writes the prompts that are sent to a model."""

    name: str
    can_generate: bool = False
    """Set this if `generate` can ask a model for replies, in the words of `prompt`."""

    def templates(self) -> Mapping[str, str]:
        """Returns its Jinja templates, by name.

        By default they are the files in `prompts` beside its module.
        """
        files = sorted(Path(inspect.getfile(type(self))).with_name("prompts").glob("*.jinja"))
        return {file.stem: file.read_text(encoding="utf-8") for file in files}

    def prompt(self, problem: Problem, supplements: Sequence[Supplement]) -> Prompt:
        """Returns what to ask a model, given all of the benchmark's supplements.

        By default it is the template that has the benchmark's name.
        """
        return Prompt(self.name)

    def question_digest(self, problem: Problem) -> str:
        """Returns a digest of what a problem asks, which is stored with each generated reply.

        It is needed only where users edit the problems. By default there is none.
        """
        return ""

    def answers_an_earlier_question(self, reply: Reply, problem: Problem) -> bool:
        """Says whether a reply was generated before its problem's question was edited."""
        return False

    def prompt_warnings(self, languages: Collection[str], supplements: Sequence[Supplement]) -> list[str]:
        """Returns what the user should know before prompts in these languages are sent."""
        return []

    def first_variant(self, dataset: str) -> str:
        """Returns the variant of the replies that are generated for a dataset's problems."""
        return ""

    def repair_variant(self, variant: str) -> str:
        """Returns the variant of the replies that repair this variant's failures."""
        return next_round(variant)


class Presenter(Protocol):
    """Says how results are scored, shown and exported."""

    language_count: int = 0
    """The number of languages, if one id stands for the same problem in each. It adds the `common` score."""
    counts_tries: bool = False
    """Set this to show the scores after one try and after a repair, and the share of well-formed edits."""
    variant_order: Sequence[str] = ()
    """The order in which the app shows the variants."""
    exports: Sequence[Export] = ()

    def level_name(self, group: str, level: str) -> str | None:
        """Returns the name of a level that gets a score of its own within its group."""
        return None

    def metrics(self, group: str, score: Score) -> Metrics | None:
        """Returns the benchmark's own figures for a group's score."""
        return None

    def sections(self, problem: Problem) -> Sequence[Section]:
        """Returns what the app shows of a problem beside its prompt and its reference."""
        return ()


class Benchmark(Reader, Pairer, Judge, Prompter, Presenter, Protocol):
    """A benchmark: how its files are read, its replies graded, its prompts worded and its results exported.

    Subclass it and override what differs. Only `name` and `grade` have no default:

        class Capitals(Benchmark):
            name = "capitals"

            def grade(self, reply, problem, context):
                if reply.text.strip() == problem.reference:
                    return Verdict(Status.PASSED)
                return Verdict(Status.WRONG_ANSWER, Cause("wrong city"))
    """

    def fit_problems(self, file: InputFile) -> int:
        """Counts the clues, such as field names, that mark a file as this plug-in's problems.

        It returns 0 for any other file. The reader with the most clues gets the file, and the user is asked
        about a tie. The reader of plain tables counts 1 for any table.
        """
        return 0

    def fit_replies(self, file: InputFile, options: ImportOptions) -> int:
        """Counts the clues that mark a file as a plug-in's replies or supplements."""
        return 0


def edited_code(files: Mapping[str, str]) -> str:
    """Returns the file that the user has edited, of those that `grade_edited` is given."""
    return next(iter(files.values()))
