"""Samples and scores as the flat rows of `--json`, CSV and JSON Lines. Keys are only ever added."""

from typing import Any

from graders.analysis.scores import Score
from store.queries import Case, Cell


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
        "message": attempt.message if attempt else "",
        "language_source": sample.language_source,
        "problem_id": case.problem.key if case.problem else None,
        "level": case.problem.level if case.problem else "",
        "toolchain": attempt.toolchain if attempt else "",
        "sandbox": attempt.sandbox if attempt else "",
        "cpu_seconds": round(attempt.cpu_seconds, 3) if attempt else None,
        "memory_mb": round(attempt.memory_mb, 1) if attempt else None,
        "sample": sample.id,
    }


def full_row(case: Case) -> dict[str, Any]:
    return result_row(case) | {
        "prompt": case.problem.prompt if case.problem else case.reply.prompt,
        "reply": case.reply.text,
        "code": case.attempt.code if case.attempt else "",
    }


def score_row(cell: Cell, score: Score) -> dict[str, Any]:
    return {
        "benchmark": cell.benchmark,
        "model": cell.model,
        "variant": cell.variant,
        "group": cell.group,
        "total": score.total,
        "passed": score.passed,
        "failed": score.failed,
        "ungraded": score.ungraded,
        "pending": score.pending,
        "score": score.score,
        "lenient": score.lenient,
        "unpaired": score.unpaired,
        "answered": score.answered,
        "problems": score.problems,
        "coverage": f"{score.answered}/{score.problems}" if score.problems else None,
    }


SCORE_HEADINGS = ("score", "lenient", "passed", "ungraded", "pending", "note")


def score_texts(score: Score) -> tuple[str, ...]:
    """Under SCORE_HEADINGS, for people."""
    notes = [
        f"covers {score.coverage}" * bool(score.coverage),
        f"{score.unpaired} unpaired" * bool(score.unpaired),
    ]
    return (
        f"{score.score:.1%}",
        f"{score.lenient:.1%}",
        f"{score.passed}/{score.total}",
        str(score.ungraded),
        str(score.pending),
        ", ".join(filter(None, notes)),
    )
