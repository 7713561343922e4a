"""Deciding which samples are live after a merge, when the two databases hold different versions of a file."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from store.merging.files import File
from store.merging.matching import Match, is_other_version


@dataclass
class Decision:
    """The decision on which samples of one of their files are live after the merge."""

    match: Match
    prevails: bool
    """Whether they have the newer version of the file."""
    live: set[int] = field(default_factory=set)
    """Their ids of the file's samples that are live in our database after the merge."""
    handed_over: set[int] = field(default_factory=set)
    """Their ids of the samples that we had from an export or an older version, and that now move to this
    file.
    """
    dropped: set[int] = field(default_factory=set)
    """Our ids of the samples that their newer version no longer has, and that are therefore superseded."""


def decide(matches: Sequence[Match], ours: Sequence[File]) -> list[Decision]:
    known_to_them = {row.id for match in matches for _, row in match.known.values()}
    decisions = [_decide(match, known_to_them) for match in matches]
    _replace_older_versions(decisions, ours)
    return decisions


def _decide(match: Match, known_to_them: set[int]) -> Decision:
    file, twin = match.file, match.twin
    only_ours = {row.id for row in twin.live} - known_to_them if twin else set()
    has_news = any(not row.superseded for row in match.lacking)
    if twin is None:
        prevails = True
    elif has_news != bool(only_ours):  # one side has seen all that the other has, so no clock is needed
        prevails = has_news
    else:
        prevails = file.source.imported_at > twin.source.imported_at
    decision = Decision(match, prevails, dropped=only_ours if prevails and file.is_on_disk else set())
    for row in file.rows:
        if row.id not in match.known:
            is_live = not row.superseded and (prevails or not file.is_on_disk)
        else:
            holder, our_row = match.known[row.id]
            if holder is not twin and _loses_samples_to(holder, file):
                decision.handed_over.add(row.id)
            is_same_file = holder is twin or (
                twin and (holder.stem, holder.timestamp) == (file.stem, file.timestamp)
            )
            follows = row.id in decision.handed_over or (prevails and is_same_file)
            is_live = not (row if follows else our_row).superseded
        if is_live:
            decision.live.add(row.id)
    return decision


def _loses_samples_to(ours: File, theirs: File) -> bool:
    is_older = is_other_version(ours, theirs) and ours.timestamp < theirs.timestamp
    return is_older or (ours.is_export and not theirs.is_export)


def _replace_older_versions(decisions: Sequence[Decision], ours: Sequence[File]) -> None:
    """Supersedes the replies of a file when the other side has a file of the same name with a later
    timestamp.
    """
    twins = {decision.match.twin for decision in decisions}
    versions: defaultdict[tuple[str, str, str], list[File]] = defaultdict(list)
    for our_file in ours:
        for name in our_file.names if our_file.timestamp else ():
            versions[our_file.source.variant, our_file.stem, name].append(our_file)
    live_there = {
        decision.match.known[row.id][1].id
        for decision in decisions
        for row in decision.match.file.live
        if decision.match.file.timestamp and row.id in decision.match.known
    }
    for decision in decisions:
        file = decision.match.file
        for our_file in {
            our_file for name in file.names for our_file in versions[file.source.variant, file.stem, name]
        }:
            if file.timestamp and our_file.timestamp > file.timestamp and our_file not in twins:
                keys = {row.key for row in our_file.live}
                holders = {
                    number for number, (holder, _) in decision.match.known.items() if holder is our_file
                }
                decision.live -= {row.id for row in file.rows if row.key in keys} - holders
            elif our_file.timestamp < file.timestamp and not decision.match.twin:
                keys = {row.key for row in file.live}
                decision.dropped |= {row.id for row in our_file.live if row.key in keys} - live_there
