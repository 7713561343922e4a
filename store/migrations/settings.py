"""Step 17: giving samples the settings that their replies and their runs have recorded."""

import json
import sqlite3

from graders.model import fingerprint
from graders.model.finish import Finish
from graders.model.reply import Provenance


def convert(connection: sqlite3.Connection) -> None:
    rows = connection.execute("SELECT sample_id, provenance FROM reply WHERE provenance != 'null'")
    provenances = ((number, Provenance.model_validate_json(text)) for number, text in rows)
    connection.executemany(
        "UPDATE sample SET cut_off = ?, asked_with = ? WHERE id = ?",
        [
            (Finish.of(provenance.finish_reason) is Finish.CUT_OFF, provenance.asked_with, number)
            for number, provenance in provenances
        ],
    )
    for run_id, settings in connection.execute("SELECT id, settings FROM run").fetchall():
        if limit := fingerprint.encoded({"timeout": json.loads(settings).get("timeout")}):
            connection.execute("UPDATE attempt SET graded_with = ? WHERE run_id = ?", [limit, run_id])
            its_own = "attempt_id IN (SELECT id FROM attempt WHERE run_id = ?)"
            connection.execute(f"UPDATE sample SET graded_with = ? WHERE {its_own}", [limit, run_id])
