"""Puts scores into words, so that the app, the commands and the reports all say the same."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from graders.benchmarks import registry
from graders.model.score import Entrant, Metrics, Score, Scores
from graders.model.text import counted

HEADINGS = ("score", "95%", "lenient", "passed", "ungraded", "pending", "note", "graded by", "overridden")
OVERALL = "overall"


def interval(score: Score) -> str:
    low, high = score.interval(score.score)
    return f"{low * 100:.1f}–{high:.1%}"


def has_interval(score: Score) -> bool:
    """Returns whether an interval means anything: nothing is pending, and at least half have a verdict."""
    return not score.pending and score.decided >= max(1, score.ungraded)


def figure(score: Score) -> str:
    """Formats a score with its interval or, while it has none, as a lower bound such as "≥40.0%"."""
    if has_interval(score):
        return f"{score.score:.1%} ({interval(score)})"
    return f"≥{score.score:.1%}" if score.decided else "no score"


def depth(score: Score) -> str:
    """Says how deep a score's verdicts go, such as "graded by compile (60), syntax (40)"."""
    if len(score.ways) == 1:
        return f"graded by {score.graded_by}"
    return "graded by " + ", ".join(f"{way} ({count:,})" for way, count in score.ways.most_common())


def remarks(score: Score, metrics: Metrics | None = None, ks: Sequence[int] = ()) -> list[str]:
    """Returns the notes that go beside a score, such as coverage and pass@k, the most important first."""
    phrases = [f"covers {score.coverage}"] if score.coverage else []
    phrases += [f"{score.cut_off:,} cut off"] if score.cut_off else []
    phrases += [f"mixes {setting}" for setting in score.settings.mixed]
    if score.public_only:
        how_many = "" if score.public_only == score.decided else f"{score.public_only:,} "
        phrases.insert(0, f"{how_many}on public tests only")
    if len(score.sizes) > 1:
        phrases.append(
            f"mean of {counted(score.trials, 'problem')} with {score.sizes[0]} to {score.sizes[-1]} samples"
        )
    for k in ks or (score.usual_ks() if score.most_samples > 1 else ()):
        chance = score.pass_at(k) if score.decided else None
        phrases.append(f"pass@{k} " + ("not available" if chance is None else f"{chance:.1%}"))
    if metrics and score.decided:
        figures = ", ".join(f"{metric.label} {metric.share:.1%}" for metric in metrics.figures)
        phrases.append(f"{figures} {metrics.basis}".strip())
    if (rates := score.try_rates) and score.decided:
        phrases.append(", ".join(f"{name} {share:.1%}" for name, share in rates.figures.items()))
        phrases += [f"{rates.unrepaired:,} without a second try"] if rates.unrepaired else []
    if (common := score.common) and common.decided:
        phrases.append(f"common {figure(common)}, lenient {common.lenient:.1%}")
        if common.coverage:
            phrases.append(f"leaderboard {common.leaderboard:.1%} with unanswered as failed")
    phrases += [f"{score.flawed:,} on flawed problems"] if score.flawed else []
    return phrases + ([f"{score.unpaired:,} unpaired"] if score.unpaired else [])


def in_depth(scores: Scores) -> list[str]:
    """Returns the lenient score and the remarks, for scores that all belong to one entrant."""
    if len(scores.cells) == 1:
        ((cell, score),) = scores.cells.items()
        phrases = remarks(score, registry.get(cell.benchmark).metrics(cell.group, score))
    elif scores.overall:
        score = next(iter(scores.overall.values()))
        phrases = remarks(score)
    else:
        return []
    when = "so far, " if score.pending else ""
    lenient = [f"{when}lenient {score.lenient:.1%}"] if score.decided else []
    is_generated = any(score.settings.asked_with)
    return [*lenient, *phrases, *([f"settings {score.settings.digest}"] if is_generated else [])]


def mixed_versions(used: Iterable[tuple[str, str, int]]) -> list[str]:
    """Returns a warning for each language whose verdicts come from several versions of a toolchain.

    `used` holds a (language, toolchain, number of verdicts) for each toolchain.
    """
    versions: defaultdict[str, set[str]] = defaultdict(set)
    for language, toolchain, _ in used:
        versions[language].add(toolchain.rpartition(" ")[2])
    return [f"mixes {name} {' and '.join(sorted(used))}" for name, used in versions.items() if len(used) > 1]


def lines(scores: Scores, entrant: Entrant, ks: Sequence[int] = ()) -> Iterator[tuple[str, ...]]:
    """Yields an entrant's table rows: one for each group and its categories, and last the overall score.

    Each row is a label followed by the columns of HEADINGS.
    """
    benchmark = registry.get(entrant.benchmark)
    for cell, score in scores.of(entrant).items():
        yield cell.label, *texts(score, benchmark.metrics(cell.group, score), ks)
        for level, part in sorted(score.parts.items()):
            yield f"{cell.label}: {benchmark.level_name(cell.group, level)}", *texts(part, ks=ks)
        for platform, part in sorted(score.platforms.items()):
            yield f"{cell.label}: {platform}", *texts(part, ks=ks)
    yield OVERALL, *texts(scores.overall[entrant], ks=ks)


def texts(score: Score, metrics: Metrics | None = None, ks: Sequence[int] = ()) -> tuple[str, ...]:
    """Returns a score as a table row, in the order of HEADINGS.

    If nothing is decided, the shares are dashes, since 0% would read as the model's failure.
    """
    bounds = interval(score) if has_interval(score) else "-"
    shares = (f"{score.score:.1%}", bounds, f"{score.lenient:.1%}") if score.decided else ("-",) * 3
    counts = f"{score.passed}/{score.total}", str(score.ungraded), str(score.pending)
    return *shares, *counts, "; ".join(remarks(score, metrics, ks)), score.graded_by, str(score.overridden)
