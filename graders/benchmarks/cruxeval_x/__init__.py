"""CRUXEval-X: predict a function's input or output, in 19 languages.

`function` and `translation` are the two benchmarks by which `build` makes more such problems.
"""

from collections.abc import Collection, Mapping, Sequence

from graders.benchmarks.benchmark import Benchmark, GradingContext, edited_code
from graders.benchmarks.cruxeval_x import dialects, examples, exports, grading, reading
from graders.benchmarks.reader_types import Claim, ImportContext, ImportOptions, ProblemFile, ReadReplies
from graders.files.inputs import InputFile
from graders.model.graded_by import GradedBy
from graders.model.newer_code import NewerCode
from graders.model.problem import Problem, Supplement
from graders.model.prompt import Prompt
from graders.model.reply import Reply
from graders.model.verdict import Checking, Grading, Verdict


class CruxevalX(Benchmark):
    name = "cruxeval-x"
    newer_code = NewerCode.FAILS  # a reply is a value, to be put into the dataset's own program
    can_check = True
    can_generate = True
    language_count = len(dialects.ALL)
    exports = (exports.CODABENCH, exports.RESULT_FILES)

    def recognise(self, file: InputFile, options: ImportOptions) -> Claim | None:
        return reading.recognise(file, options)

    def read_problems(self, file: InputFile) -> ProblemFile:
        return reading.read_problems(file)

    def read_replies(self, file: InputFile, context: ImportContext) -> ReadReplies:
        return reading.read_replies(file, context)

    def needs_problem(self, reply: Reply) -> bool:
        return not reply.prompt

    def graded_by(self, reply: Reply, problem: Problem | None, language: str) -> GradedBy:
        return GradedBy.TESTS

    def grade(self, reply: Reply, problem: Problem | None, context: GradingContext) -> Grading | Verdict:
        return grading.grade(reply, problem, context.seconds)

    def grade_edited(
        self, reply: Reply, problem: Problem | None, context: GradingContext, files: Mapping[str, str]
    ) -> Grading | Verdict:
        return grading.run_edited(edited_code(files), context)

    def check(self, problem: Problem, seconds: float | None) -> Checking:
        return grading.check(problem, seconds)

    def prompt(self, problem: Problem, supplements: Sequence[Supplement]) -> Prompt:
        return examples.prompt(problem, supplements)

    def prompt_warnings(self, languages: Collection[str], supplements: Sequence[Supplement]) -> list[str]:
        lacking = ", ".join(sorted(set(languages) - {example.language for example in supplements}))
        return (
            [f"CRUXEval-X's examples for {lacking} are not imported, so the prompts show none."]
            if lacking
            else []
        )
