from graders.model.attempt import Attempt, Evidence
from graders.model.reply import Reply
from graders.model.status import Status
from graders.model.verdict import Verdict
from graders.workspace.recording import record
from tests.support import cases


def graded(key, prompt="Add."):
    verdict = Verdict(Status.PASSED)
    reply = Reply(group="served", key=key, has_id=bool(key), prompt=prompt, text="print(3)")
    return reply, Attempt.of(verdict, Evidence.of(verdict), sample_id=0, language="python")


def steps_to_record(database, replies):
    """Counts SQLite's own steps, which a busy machine does not change."""
    steps = []
    with database.read() as session:
        connection = session.driver
    connection.set_progress_handler(lambda: steps.append(1), 10)
    record(database, {"wren": replies})
    connection.set_progress_handler(None, 0)
    return len(steps)


def test_only_a_problems_first_sample_is_not_extra(database):
    record(database, {"wren": [graded("a"), graded("a"), graded("b")]})
    record(database, {"wren": [graded("a"), graded("b", "Subtract.")], "heron": [graded("a")]})
    places = [(c.sample.model, c.sample.key, c.sample.n) for c in cases(database)]
    with database.read() as session:
        first = session.driver.execute('SELECT model, "key", n FROM sample WHERE NOT is_extra').fetchall()
    assert sorted(first) == [("heron", "a", 0), ("wren", "a", 0), ("wren", "b", 0), ("wren", "b", 1)]
    assert sorted(set(places) - set(first)) == [("wren", "a", 1), ("wren", "a", 2)]


def test_recording_takes_no_longer_after_many_samples_of_the_problem(database):
    record(database, {"wren": [graded("a")] * 3})
    early = steps_to_record(database, [graded("a")])
    record(database, {"wren": [graded("a")] * 1000})
    assert 0 < steps_to_record(database, [graded("a")]) < 1.2 * early
