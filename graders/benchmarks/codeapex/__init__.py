"""CodeApex: C++ functions and multiple choice, in English and Chinese."""

from collections.abc import Mapping, Sequence

from graders.benchmarks.benchmark import Benchmark, GradingContext, Section, edited_code
from graders.benchmarks.codeapex import choices, exports, functions, reading
from graders.benchmarks.reader_types import Claim, ImportContext, ImportOptions, ProblemFile, ReadReplies
from graders.files.inputs import InputFile
from graders.model.graded_by import GradedBy
from graders.model.problem import Problem, Supplement
from graders.model.prompt import Prompt
from graders.model.reply import Reply
from graders.model.resolution import Decider, Resolution
from graders.model.score import Metrics, Score
from graders.model.verdict import Grading, Verdict


class CodeApex(Benchmark):
    name = "codeapex"
    can_generate = True
    exports = (exports.SUBMISSION,)

    def recognise(self, file: InputFile, options: ImportOptions) -> Claim | None:
        return reading.recognise(file, options)

    def read_problems(self, file: InputFile) -> ProblemFile:
        return reading.read_problems(file)

    def read_replies(self, file: InputFile, context: ImportContext) -> ReadReplies:
        return reading.read_replies(file, context)

    def can_do_without_problem(self, reply: Reply) -> bool:
        """Says whether a reply can be graded although its problem is missing.

        A multiple-choice reply can be graded without its question, since an answer key is enough.
        """
        return reply.group in reading.CHOICE

    def language(self, reply: Reply, problem: Problem | None) -> Resolution:
        is_code = reply.group in reading.CODE
        return Resolution("cpp", Decider.DATASET) if is_code else Resolution("", Decider.NOTHING)

    def graded_by(self, reply: Reply, problem: Problem | None, language: str) -> GradedBy:
        return GradedBy.KEY if reply.group in reading.CHOICE else GradedBy.TESTS

    def grade(self, reply: Reply, problem: Problem | None, context: GradingContext) -> Grading | Verdict:
        if reply.group in reading.CHOICE:
            return choices.grade(reply, problem, context.supplements)
        assert problem
        return functions.grade(reply, problem, context)

    def grade_edited(
        self, reply: Reply, problem: Problem | None, context: GradingContext, files: Mapping[str, str]
    ) -> Grading | Verdict:
        assert problem
        return functions.run_tests(problem, edited_code(files), context)

    def prompt(self, problem: Problem, supplements: Sequence[Supplement]) -> Prompt:
        variables: dict[str, object] = dict.fromkeys(("declaration", "context", "tests"))
        if problem.suite:
            harness = reading.DriverDetails.of(problem.details)
            tests = [{"input": t.input.read(), "output": t.output.read()} for t in problem.suite.stdin_tests]
            variables = {"declaration": harness.declaration, "context": harness.context, "tests": tests}
        return Prompt(f"{self.name}-{problem.group}", variables)

    def level_name(self, group: str, level: str) -> str | None:
        return choices.CATEGORIES.get(level) if group in reading.CHOICE else None

    def metrics(self, group: str, score: Score) -> Metrics | None:
        return functions.metrics(score) if group in reading.CODE else None

    def sections(self, problem: Problem) -> Sequence[Section]:
        if problem.group in reading.CHOICE:
            return ()
        return [Section("The program around it", reading.DriverDetails.of(problem.details).context)]
