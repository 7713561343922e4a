"""Storing generated replies, which come one at a time."""

from graders.benchmarks.registry import TABLES
from graders.model.reply import Reply
from graders.workspace.table_problems import TablePairer
from store import replies, sources
from store.sources import SourceKind


def add(database, keys, model="wren"):
    """Returns the number of SQLite's own steps, which a busy machine does not change."""
    steps = []
    with database.write() as session:
        source = sources.save(
            session, path="asked", benchmark=TABLES.name, kind=SourceKind.REPLIES, model=model
        )
        pairer = TablePairer(session, source)
        records = [Reply(group="sums", key=key, prompt="Add.", text="print(3)") for key in keys]
        pairings = [pairer.pairing(record, pairer.problem(record)) for record in records]
        session.driver.set_progress_handler(lambda: steps.append(1), 10)
        replies.add(session, source, records, pairings)
        session.driver.set_progress_handler(None, 0)
    return len(steps)


def test_only_a_models_first_reply_to_a_problem_is_not_extra(database):
    for key, model in (("a", "wren"), ("a", "heron"), ("b", "wren"), ("a", "wren")):
        add(database, [key], model)
    with database.read() as session:
        extra = session.driver.execute('SELECT model, "key", n FROM sample WHERE is_extra').fetchall()
    assert extra == [("wren", "a", 1)]


def test_adding_a_reply_takes_no_longer_after_many_to_other_problems(database):
    add(database, ["a"])
    early = add(database, ["b"])
    add(database, map(str, range(100)))
    assert 0 < add(database, ["c"]) < 1.2 * early
