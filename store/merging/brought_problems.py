"""Merging the problems that came in a table of replies, and not in a dataset of their own."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping

from store import table_problems
from store.database import Session
from store.merging.copying import last_id
from store.merging.datasets import copy_new
from store.merging.samples import MergeTarget


def add(session: Session, needed: Collection[int], destinations: Mapping[int, MergeTarget]) -> None:
    """Copies each needed problem that matches none of ours, and puts it in its table's dataset.

    Problems that do match are found later, when the samples are paired. `destinations` is keyed by their id
    of each file.
    """
    last = last_id(session, "problem")
    rows = session.driver.execute(
        """SELECT id, source_id, "group" FROM other.problem theirs
        WHERE id IN (SELECT value FROM json_each(?)) AND id NOT IN (SELECT theirs FROM problem_map)
        AND NOT EXISTS (
            SELECT 1 FROM main.problem INDEXED BY ix_problem_digest
            WHERE digest = theirs.digest AND benchmark = theirs.benchmark
        ) AND NOT EXISTS (
            SELECT 1 FROM main.problem INDEXED BY problem_key
            WHERE "key" = theirs."key" AND suite = theirs.suite AND benchmark = theirs.benchmark
        ) ORDER BY id""",
        [json.dumps(list(needed))],
    )
    parts: defaultdict[tuple[int, str], list[int]] = defaultdict(list)
    for number, source_id, group in rows:
        if source_id in destinations:
            parts[source_id, destinations[source_id].groups.get(group, group)].append(number)
    for (source_id, group), numbers in parts.items():
        source = destinations[source_id].source
        dataset = table_problems.dataset_name(session, source, group)
        session.driver.executemany(
            "INSERT INTO problem_map VALUES (?, ?, 0, ?, ?, ?)",
            [(theirs, ours, dataset, group, source.id) for ours, theirs in enumerate(numbers, last + 1)],
        )
        copy_new(session, last)
        last += len(numbers)
