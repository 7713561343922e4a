"""MultiCodeIF, graded by whether the reply's code compiles, and scored by whether it obeys its constraint."""

from collections.abc import Mapping, Sequence

from graders.benchmarks.benchmark import Benchmark, GradingContext, Matcher
from graders.benchmarks.multicodeif import exports, pairing, published, reading, variants
from graders.benchmarks.reader_types import (
    Claim,
    Groups,
    ImportContext,
    ImportOptions,
    ProblemFile,
    ReadReplies,
)
from graders.files.inputs import InputFile
from graders.judges import compilation
from graders.model.graded_by import GradedBy
from graders.model.problem import Problem
from graders.model.reply import Reply
from graders.model.resolution import Resolution
from graders.model.rounds import next_round
from graders.model.score import Metric, Metrics, Score
from graders.model.verdict import Grading, Verdict
from graders.replies.language import resolve
from graders.scorers.scorer import Scorer


class MultiCodeIF(Benchmark):
    name = "multicodeif"
    can_generate = True
    any_language = True
    timestamp_pattern = reading.TIMESTAMP
    variant_order = (variants.SINGLE_LEVEL, "", variants.MULTI_LEVEL)
    exports = (exports.AGGREGATE, exports.DETAILS)

    def recognise(self, file: InputFile, options: ImportOptions) -> Claim | None:
        return reading.recognise(file, options)

    def read_problems(self, file: InputFile) -> ProblemFile:
        return reading.read_problems(file)

    def read_replies(self, file: InputFile, context: ImportContext) -> ReadReplies:
        return reading.read_replies(file, context)

    def published_verdicts(
        self, replies: Sequence[Reply], next_round: Sequence[Reply]
    ) -> Mapping[str, Mapping[int, bool]]:
        return {"constraint": dict(published.verdicts(replies, next_round))}

    def matcher(self, problems: Sequence[Problem], variant: str) -> Matcher:
        return pairing.matcher(problems, variant)

    def group_of(self, path: str, variant: str, groups: Groups) -> str:
        return reading.group_of(path, variant, groups)

    def needs_problem(self, reply: Reply) -> bool:
        return False

    def language(self, reply: Reply, problem: Problem | None) -> Resolution:
        if problem is None:
            return resolve(reply.text, prompt=reply.prompt)
        label = problem.reference.partition(";")[0]
        return resolve(reply.text, label=label, reference=problem.reference, prompt=problem.prompt)

    def graded_by(self, reply: Reply, problem: Problem | None, language: str) -> GradedBy:
        return GradedBy.compiling(language)

    def grade(self, reply: Reply, problem: Problem | None, context: GradingContext) -> Grading | Verdict:
        prompt = problem.prompt if problem else reply.prompt
        return compilation.grade(reply.text, context.language, context.seconds, prompt)

    def scorers(self, problem: Problem | None) -> Sequence[Scorer]:
        from graders.benchmarks.multicodeif.constraint import ConstraintScorer  # most commands need no rules

        return (ConstraintScorer(),)

    def metrics(self, group: str, score: Score) -> Metrics | None:
        """Returns the soft and the hard score, if replies must meet several constraints each.

        The soft score is the share of constraints that are met, and the hard one counts replies that meet
        all.
        """
        if not any(total > 1 for _, total in score.test_weights):
            return None
        met = sum(weight * passed / total for (passed, total), weight in score.test_weights.items())
        return Metrics(
            (Metric("soft", "soft", float(met / score.trials)), Metric("hard", "hard", score.score))
        )

    def grade_edited(
        self, reply: Reply, problem: Problem | None, context: GradingContext, files: Mapping[str, str]
    ) -> Grading | Verdict:
        return compilation.grade_edited(files, context.language, context.seconds)

    def first_variant(self, dataset: str) -> str:
        return variants.of_folder(dataset)

    def repair_variant(self, variant: str) -> str:
        """Returns the variant that a repair is stored under.

        Multi-level replies have problems of their own, and so rounds of their own, such as multi_level_R1.
        """
        is_multi_level = variant.startswith(variants.MULTI_LEVEL)
        return f"{variants.MULTI_LEVEL}_{next_round(variant)}" if is_multi_level else next_round(variant)
