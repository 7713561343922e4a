"""Turns samples, scores, causes and comparisons into the rows of `--json` and of exports.

Keys are only ever added.
"""

import json
from collections.abc import Sequence
from typing import Any

from graders.benchmarks import registry
from graders.judges.stdin_tests import KEPT_CHARACTERS
from graders.model.cause import CauseCount
from graders.model.finish import Finish
from graders.model.problem import Problem
from graders.model.rules import is_older
from graders.model.sample import Case, Sample
from graders.model.score import PUBLIC, Cell, Entrant, Score
from graders.model.verdict import TestResult
from graders.workspace.analysis.causes import Grouping, named
from graders.workspace.analysis.comparison import Change, ModelComparison
from graders.workspace.analysis.published import Agreement


def result_row(case: Case) -> dict[str, Any]:
    sample, attempt = case.sample, case.attempt
    return {
        "benchmark": sample.benchmark,
        "model": sample.model,
        "variant": sample.variant,
        "group": sample.group,
        "language": sample.language,
        "id": sample.key,
        "n": sample.n,
        "status": sample.status,
        "cause": sample.cause,
        "message": case.message,
        "language_source": sample.language_source,
        "problem_id": case.problem.key if case.problem else None,
        "level": sample.level,
        "toolchain": attempt.toolchain if attempt else "",
        "sandbox": attempt.sandbox if attempt else "",
        "cpu_seconds": round(attempt.cpu_seconds, 3) if attempt else None,
        "memory_mb": round(attempt.memory_mb, 1) if attempt else None,
        "sample": sample.id,
        "blame": sample.blame,
        "tags": list(case.annotation.tags),
        "note": case.annotation.note,
        "flaw": case.flaw,
        "published": sample.published,
        "tests_passed": sample.tests_passed if sample.tests_total else None,
        "tests_total": sample.tests_total or None,
        "cut_off": case.reply.finish is Finish.CUT_OFF,
        "kind": sample.kind,
        "name": sample.name,
        "graded_by": sample.graded_by,
        "overridden": sample.overridden,
        "override_reason": case.override_reason,
        "older_rules": is_older(sample.rules),
        "missing_libraries": [library.name for library in attempt.missing] if attempt else [],
        "libraries": dict(attempt.libraries) if attempt else {},
        "suites": json.loads(sample.suites or "{}"),
        "tests_skipped": sample.tests_skipped,
        "uncounted": sample.uncounted,
        "failed_test": sample.failed_test,
        "lookup": sample.lookup,
    }


def full_row(case: Case) -> dict[str, Any]:
    answer, provenance = case.attempt.answer if case.attempt else None, case.reply.provenance
    return result_row(case) | {
        "prompt": case.prompt,
        "reply": case.reply.text,
        "code": case.evidence.code,
        "answer": answer.given if answer else None,
        "reference": answer.reference if answer else None,
        "tests": [_test_row(result) for result in case.evidence.tests] or None,
        "generation": provenance.stored() if provenance else None,
    }


def _test_row(result: TestResult) -> dict[str, str]:
    texts = {
        "input": result.test.input.read(),
        "expected": result.test.output.read(),
        "actual": result.actual,
        "name": result.name,
        "message": result.message,
    }
    return {"status": result.result, **{name: text[:KEPT_CHARACTERS] for name, text in texts.items()}}


def flaw_row(problem: Problem) -> dict[str, str]:
    place = {"benchmark": problem.benchmark, "group": problem.group, "language": problem.language}
    return place | {"id": problem.key, "flaw": problem.flaw}


def score_row(cell: Cell, score: Score, ks: Sequence[int] = ()) -> dict[str, Any]:
    benchmark = registry.get(cell.benchmark)
    row = {
        "benchmark": cell.benchmark,
        "model": cell.model,
        "variant": cell.variant,
        "group": cell.group,
        "language": cell.fixed_language,
        **_figures(score, ks),
        "settings": score.settings.digest,
        "setting_values": score.settings.values,
    }
    if benchmark.language_count:
        row["common"] = score.common and _figures(score.common, ks)
    if score.parts:
        row["categories"] = {
            benchmark.level_name(cell.group, level): _figures(part, ks)
            for level, part in sorted(score.parts.items())
        }
    if score.platforms:
        row["platforms"] = {name: _figures(part, ks) for name, part in sorted(score.platforms.items())}
    if score.try_rates:
        row |= score.try_rates.figures | {"without_second_try": score.try_rates.unrepaired}
    if metrics := benchmark.metrics(cell.group, score):
        row |= {metric.key: metric.share for metric in metrics.figures if metric.key not in row}
        row |= {"tests": metrics.basis} if metrics.basis else {}
    return row


def column_score_row(
    entrant: Entrant, key: str, value: str, score: Score, ks: Sequence[int]
) -> dict[str, Any]:
    owner = {"benchmark": entrant.benchmark, "model": entrant.model, "variant": entrant.variant}
    return owner | {key: value or None} | _figures(score, ks)


def _figures(score: Score, ks: Sequence[int]) -> dict[str, Any]:
    return {
        "total": score.total,
        "passed": score.passed,
        "failed": score.failed,
        "ungraded": score.ungraded,
        "pending": score.pending,
        "score": score.score,
        "lenient": score.lenient,
        "interval": score.interval(score.score),
        "lenient_interval": score.interval(score.lenient),
        "leaderboard": score.leaderboard,
        **{f"pass@{k}": score.pass_at(k) for k in ks or score.usual_ks()},
        "unpaired": score.unpaired,
        "flawed": score.flawed,
        "answered": score.answered,
        "problems": score.problems,
        "coverage": f"{score.answered}/{score.problems}" if score.problems else None,
        "graded_by": score.graded_by,
        "overridden": score.overridden,
        "suites": {name: score.of_suite(name) for name in sorted(+score.tried_suites)},
        "cut_off": score.cut_off,
        **({"public_tests_only": score.public_only} if score.tried_suites[PUBLIC] else {}),
    }


def cause_row(cause: CauseCount, example: Sample, by: Grouping) -> dict[str, Any]:
    return {
        by.value: cause.text,
        "count": cause.count,
        "status": cause.status,
        "blame": cause.blame,
        "models": dict(cause.models.most_common()),
        "languages": dict(cause.languages.most_common()),
        "example": {
            "sample": example.id,
            "model": example.model,
            "group": example.group,
            "id": example.key,
            "message": example.summary,
        },
        "kind": cause.kind,
        "kinds": dict(cause.kinds.most_common()),
        "causes": dict(cause.causes.most_common()),
        "names": dict(named(cause).most_common()),
    }


def comparison_row(compared: ModelComparison) -> dict[str, Any]:
    changes = [
        {
            "change": change,
            "benchmark": b.benchmark,
            "group": b.group,
            "language": b.language,
            "id": b.key,
            "a_sample": a.id,
            "b_sample": b.id,
            "a_status": a.status,
            "b_status": b.status,
            "cause": a.cause or b.cause,
            "overridden": a.overridden or b.overridden,
        }
        for change in (Change.BROKEN, Change.FIXED)
        for a, b in compared.pairs[change]
    ]
    return {
        "a": str(compared.a),
        "b": str(compared.b),
        "shared": compared.shared,
        **{change.value: compared.count(change) for change in Change},
        "unchanged": compared.unchanged,
        "only_a": compared.only_a,
        "only_b": compared.only_b,
        "p_value": compared.p_value,
        "changes": changes,
        "graded_by": compared.graded_by,
        **dict(zip(("overridden_a", "overridden_b"), compared.overridden, strict=True)),
        "difference": compared.difference._asdict() if compared.difference else None,
        "significant_drop": compared.is_significant_drop,
        "kinds": [kind._asdict() for kind in compared.kinds],
        "other_tests": compared.other_tests,
        "settings": [setting._asdict() for setting in compared.settings],
    }


def agreement_row(agreement: Agreement) -> dict[str, Any]:
    cell = agreement.cell
    return {
        "benchmark": cell.benchmark,
        "model": cell.model,
        "variant": cell.variant,
        "group": cell.group,
        "language": cell.fixed_language,
        "samples": agreement.samples,
        "undecided": agreement.undecided,
        **dict(zip(("published_score", "score", "agreement"), agreement.shares, strict=True)),
        "differences": [
            {
                "published": difference.published,
                "status": difference.status,
                "cause": difference.reason,
                "count": count,
            }
            for difference, count in agreement.differences.most_common()
        ],
        "judges": [
            {
                **check._asdict(),
                "verdicts": judged.verdicts,
                "agreement": judged.share,
                "kappa": judged.kappa,
                "passes_more": judged.passes_more,
                "fails_more": judged.fails_more,
            }
            for check, judged in sorted(agreement.judges.items())
        ],
    }
