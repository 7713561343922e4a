"""Usage: python -m tests.store.recording SOURCE NAME. Records a database as a release makes and shows it.

SOURCE is a checkout of the release. The recording, `releases/NAME.json.gz`, holds the imported files, dumps
of the database and of one that was merged into it, and all that the release printed and exported from it.
"""

import gzip
import json
import os
import re
import runpy
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
import zlib
from contextlib import closing
from pathlib import Path

from store.texts import decompressed
from tests import translations
from tests.model_server import ModelServer, chat
from tests.store import recorded_tables
from tests.support import BROKEN, GOOD, fenced, write_json

RELEASES = Path(__file__).with_name("releases")
FOLDER = "/recorded"
"""Stands in for the folder that holds the database and the files."""

TABLES = "files/tables"

LISTINGS = ("results --json", "scores --json", "causes --json", "imports --json")
EXPORTS = {
    "csv": "",
    "jsonl": "",
    "markdown": "",
    "details": "model:demo-wren-1b",
    "aggregate": "model:demo-*",
    "codeapex": "model:demo-wren-1b group:choice-en",
    "cruxeval-x": "model:demo-wren-1b",
}


def restored(dump, path):
    """Makes the database of a dump. Its triggers go in as text, since an old SQLite cannot parse them."""
    view = re.compile(r"^CREATE VIEW .*?;$", re.DOTALL | re.MULTILINE)
    tables, *triggers = view.sub("", dump).rstrip().removesuffix("COMMIT;").split("CREATE TRIGGER ")
    tables += "".join(view.findall(dump))
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(f"{tables} COMMIT; PRAGMA journal_mode = wal; PRAGMA writable_schema = ON")
        for trigger in triggers:
            name, table = re.match(r"(\w+) .*?\bON (\w+)", trigger, re.DOTALL).groups()
            row = name, table, f"CREATE TRIGGER {trigger.rstrip().removesuffix(';')}"
            connection.execute("INSERT INTO sqlite_master VALUES ('trigger', ?, ?, 0, ?)", row)
        connection.commit()
    return path


def restore(recording, folder):
    """Writes the files and the database, and returns the database's path."""
    for name, text in recording["files"].items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    if "box" in recording:
        restored(recording["box"].replace(FOLDER, str(folder)), folder / "box.db")
    return restored(recording["dump"].replace(FOLDER, str(folder)), folder / "old.db")


def outputs(cli, folder):
    """Returns what each listing prints and each export writes."""
    shutil.rmtree(folder / "out", ignore_errors=True)
    found = {listing: cli(*listing.split()).stdout for listing in LISTINGS}
    for kind, selection in EXPORTS.items():
        cli("export", kind, "--out", folder / "out" / kind, "--where", selection)
    found |= texts_under(folder, "out")
    return {name: text.replace(str(folder), FOLDER) for name, text in found.items()}


def without_overrides(cli):
    """Undoes every override, and returns the verdicts that they hid."""
    cli("override", "--undo", "--where", "overridden:yes")
    listed = map(json.loads, cli("results", "--json").stdout.splitlines())
    return [[row["sample"], row["status"]] for row in listed]


def import_all(cli, folder):
    """Returns what the imports said."""
    files = folder / "files"
    return cli("import", files / "demo", files / "other").stderr + cli("import", files / "table.json").stderr


def build(cli, folder, server):
    """Returns the files of the benchmark that it builds."""
    asking = ("--base-url", server.url, "--model", "builder", "--languages", "js", "--tries", "1")
    cli("build", folder / "files/functions.jsonl", "--out", folder / "built", *asking, "--repairs", "1")
    return texts_under(folder, "built")


def texts_under(folder, name):
    files = sorted(path for path in (folder / name).rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_text(encoding="utf-8") for path in files}


def write_files(files, source):
    """Writes the release's demo, and a few files of the kinds that the demo lacks."""
    shutil.copytree(source / "tui/demo", files / "demo")
    problem = {
        "task_id": "Triple/0",
        "prompt": 'def f(n):\n    """Three times n."""\n',
        "entry_point": "f",
        "canonical_solution": "    return n * 3\n",
        "test": "def check(candidate):\n"
        + "".join(f"    assert candidate({n}) == {n * 3}\n" for n in range(99)),
    }
    write_json(files / "other/problems.jsonl", [problem])
    samples = [{"task_id": "Triple/0", "completion": f"    return n {sign} 3"} for sign in "*+"]
    write_json(files / "other/wren/samples.jsonl", samples)
    completions = {
        "prompt": "def f(n):\n    return ",
        "completions": ["n * 3", "n"],
        "tests": "assert f(1) == 3",
    }
    write_json(files / "other/wren/py.json", {"name": "HumanEval_0_f", "language": "py", **completions})
    (first, *_) = json.loads((files / "demo/codeapex/problems_en.json").read_text())
    write_json(files / "other/my_tests.json", [{"id": first["id"], "tests": first["example"]}])
    long_test = [{"input": "4 " * 1500, "output": "12 " * 1499 + "12"}]
    rows = [
        (GOOD, None),
        (BROKEN, None),
        (GOOD, "assert f(4) == 12"),
        ("print(*(int(n) * 3 for n in input().split()))", long_test),
        ("print(input())", long_test),
    ]
    write_json(files / "table.json", [{"reply": code, "lang": "py", "tests": tests} for code, tests in rows])
    translations.write_functions(
        files / "functions.jsonl", {key: translations.FUNCTIONS[key] for key in ("sum", "less")}
    )


def fill(cli, folder, server):
    """Uses every part of the product that stores something. Returns the files of the build."""
    import_all(cli, folder)
    cli("grade")
    cli("check", "--where", "benchmark:human-eval")
    cli("tag", "seen", "--note", "Ask the authors.", "--where", "model:demo-wren-1b status:compile_error")
    cli("rerun", "--language", "js", "--where", "benchmark:custom id:2")
    asking = ("--base-url", server.url, "--model", "owl")
    server.script = lambda asked: chat("```python\ndef f(n):\n    return (", "length")
    cli("generate", *asking, "--where", "benchmark:human-eval")
    server.script = lambda asked: fenced("python", GOOD)
    cli("repair", *asking, "--where", "benchmark:human-eval")
    cli("generate", *asking, "--style", "completion", "--where", "benchmark:cruxeval-x lang:py group:output")

    def translate(asked):
        key, language, signature = translations.task_of(asked)
        if key == "sum" and "differs from the original" not in asked.prompt:
            return translations.reply(language, signature, "return 6")
        return translations.right(asked)

    server.script = translate
    return build(cli, folder, server)


def dump(path, source):
    """Returns the database as SQL, without this machine's name and folders."""
    with closing(sqlite3.connect(path)) as connection:
        pragmas = [
            f"PRAGMA {name} = {connection.execute(f'PRAGMA {name}').fetchone()[0]};"
            for name in ("application_id", "user_version")
        ]
        text = "\n".join([*pragmas, *connection.iterdump()])
    cache = os.environ.get("XDG_CACHE_HOME") or Path.home()

    def anonymous(text):
        for own in (path.parent, source, sys.prefix, sys.base_prefix, cache, Path.home()):
            text = text.replace(f"{own}/", f"{FOLDER}/")
        for quote in "'\"":
            text = text.replace(f"{quote}{socket.gethostname()}{quote}", f"{quote}box{quote}")
        return text

    def anonymous_blob(found):
        """A long text is stored compressed. It stays under its digest, which is only ever used as a key."""
        stored = decompressed(bytes.fromhex(found[1]))
        return f"X'{zlib.compress(anonymous(stored).encode()).hex().upper()}'"

    return re.sub(r"X'([0-9A-F]+)'", anonymous_blob, anonymous(text))


class Release:
    """The command of the release in the folder `source`."""

    def __init__(self, source, database):
        self.database = database
        self.command = [sys.executable, "-P", "-m", "tui", "--db", str(database)]
        self.environment = {**os.environ, "PYTHONPATH": str(source)}

    def __call__(self, *arguments):
        command = [*self.command, *arguments]
        done = subprocess.run(command, capture_output=True, text=True, env=self.environment)
        assert done.returncode == 0, (arguments, done.stderr)
        return done


def record(source, name):
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        made, copy = Path(first), Path(second)
        cli, box = Release(source, made / "old.db"), Release(source, made / "box.db")
        write_files(made / "files", source)
        with closing(ModelServer()) as server:
            built = fill(cli, made, server)
            recorded_tables.fill(cli, box, made / TABLES, server)
        recording = {
            "rules": runpy.run_path(source / "graders/model/rules.py")["RULES"],
            "files": texts_under(made, "files"),
            "dump": dump(cli.database, source),
            "box": dump(box.database, source),
            "built": built,
        }
        cli = Release(source, restore(recording, copy))
        recording["outputs"] = outputs(cli, copy)
        recording["without_overrides"] = without_overrides(cli)
    (RELEASES / f"{name}.json.gz").write_bytes(gzip.compress(json.dumps(recording).encode(), mtime=0))


if __name__ == "__main__":
    record(Path(sys.argv[1]).resolve(), sys.argv[2])
