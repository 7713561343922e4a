import hashlib
import shutil
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from graders.benchmarks import registry
from graders.workspace.datasets import catalogue, getting
from graders.workspace.datasets.catalogue import Dataset
from tests.graders.benchmarks.aider_polyglot.folders import write_double
from tests.graders.benchmarks.rows import MBPP, MULTIPL_E
from tests.graders.files.saving import FORMATS
from tests.support import cases, write_json
from tests.tui.piloting import sees
from tui.app import CodeEvalApp

CONTENT = FORMATS["table.parquet"]([MBPP])
COMMIT = "1" * 40


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A stand-in for GitHub and the Hub on loopback, and a dataset on each. Returns the files by path."""
    files = {
        f"/{place}/{COMMIT}/data/set.parquet": CONTENT for place in ("org/set", "datasets/org/set/resolve")
    }

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            content = files.get(self.path, b"")
            self.send_response(200 if content else 404)
            self.send_header("Content-Length", str(len(content)))
            self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("X-Xet-Hash", "2" * 64)
            self.send_header("X-Xet-Refresh-Route", f"http://127.0.0.1:{self.server.server_port}/xet")
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(files.get(self.path, b""))

        def log_message(self, *arguments):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    for name in ("CODEEVAL_GITHUB", "HF_ENDPOINT"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{server.server_port}")
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.setenv(name, "127.0.0.1")
    monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
    monkeypatch.setattr(catalogue.folders, "data_folder", lambda: tmp_path / "data")
    fields = {"benchmark": "mbpp", "about": "One problem", "licence": "MIT", "repository": "org/set"}
    pins = {"revision": COMMIT, "files": {"data/set.parquet": hashlib.sha256(CONTENT).hexdigest()}}
    known = [Dataset(name=name, on_hub=name == "hub", **fields, **pins) for name in ("github", "hub")]
    monkeypatch.setattr(catalogue, "every", lambda: known)
    yield files
    server.shutdown()
    server.server_close()


def test_the_catalogue_names_benchmarks_and_covers_them(cli):
    covered = {row["benchmark"] for row in cli.rows("datasets")}
    assert covered == set(registry.importable()) - {"custom"}
    assert "github.com/facebookresearch/cruxeval" in cli("datasets").stdout
    assert "There are: aider-polyglot, apps," in cli("datasets", "get", "nothing", expect=1).stderr


@pytest.mark.parametrize("name", ["github", "hub"])
def test_a_dataset_is_downloaded_once_and_imported(cli, served, name):
    assert "mbpp: 1 problem in 1 file (1 new)" in cli("datasets", "get", name).stderr
    served.clear()
    assert "unchanged" in cli("datasets", "get", name).stderr


def test_a_download_from_the_hub_counts_each_byte_once_and_stops_when_told(database, served):
    served.update(dict.fromkeys(served, bytes(25_000_000)))
    notes = []

    def progress(done, total, note):
        notes.append(note)
        if len(notes) == 3:
            raise getting.DownloadStoppedError

    with pytest.raises(getting.DownloadStoppedError):
        getting.get(database, catalogue.named("hub"), progress)
    assert notes == ["set.parquet", "10.5 of 25.0 MB", "21.0 of 25.0 MB"]
    assert not catalogue.named("hub").is_downloaded


@pytest.mark.parametrize(
    ("release", "files"),
    [
        ("release_v2", ["test.jsonl", "test2.jsonl"]),
        ("v6", ["test6.jsonl"]),
        ("v4_v5", ["test4.jsonl", "test5.jsonl"]),
    ],
)
def test_a_release_of_livecodebench_is_some_of_its_files(release, files):
    dataset = catalogue.named(f"livecodebench:{release}")
    assert (list(dataset.files), dataset.folder) == (files, catalogue.named("livecodebench").folder)


def test_a_whole_repository_comes_as_an_archive(cli, served, tmp_path):
    write_double(tmp_path / "packed" / f"set-{COMMIT}")
    shutil.make_archive(tmp_path / "set", "gztar", tmp_path / "packed")
    served[f"/org/set/archive/{COMMIT}.tar.gz"] = (tmp_path / "set.tar.gz").read_bytes()
    changes = {
        "name": "whole",
        "benchmark": "aider-polyglot",
        "is_archive": True,
        "files": {"set.tar.gz": ""},
    }
    catalogue.every().append(catalogue.named("github").model_copy(update=changes))
    assert "aider-polyglot: 1 problem" in cli("datasets", "get", "whole").stderr


@pytest.mark.parametrize("name", ["github", "hub"])
def test_a_file_with_another_checksum_is_not_imported(cli, served, name):
    served.update(dict.fromkeys(served, FORMATS["table.parquet"]([MBPP | {"task_id": 12}])))
    assert "SHA" in cli("datasets", "get", name, expect=1).stderr
    assert cli.rows("imports") == []


@pytest.mark.parametrize("name", ["github", "hub"])
def test_without_the_source_it_says_what_to_copy_and_then_takes_the_copy(cli, served, name):
    served.clear()
    dataset, said = catalogue.named(name), cli("datasets", "get", name, expect=1).stderr
    file = dataset.folder / "data/set.parquet"
    assert f"{dataset.address('data/set.parquet')}\n    to {file}" in said
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(CONTENT)
    assert "1 problem" in cli("datasets", "get", name).stderr


def test_a_server_out_of_reach_is_named_in_the_systems_words(cli, served, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("CODEEVAL_GITHUB", f"http://127.0.0.1:{closed.getsockname()[1]}")
        said = cli("datasets", "get", "github", expect=1).stderr
    assert "github could not be downloaded: Connection refused\n" in said


async def test_the_app_gets_a_dataset(database, served):
    async with CodeEvalApp(database).run_test(size=(80, 24)) as pilot:
        await sees(pilot, "Download a public dataset")
        await pilot.press("A")
        await sees(pilot, "From github.com/org/set", "Licence: MIT")
        await pilot.press("enter")
        await sees(pilot, "mbpp: 1 problem in 1 file", "yes")


async def test_the_app_offers_to_join_models(database, tmp_path, monkeypatch):
    for language in ("js", "ts"):
        row = MULTIPL_E | {"language": language, "completions": ["}"]}
        write_json(tmp_path / f"in/humaneval-{language}-wren-0.2-keep/a.json", row)
    monkeypatch.chdir(tmp_path / "in")
    async with CodeEvalApp(database).run_test(size=(80, 24)) as pilot:
        await pilot.press("i", "enter")
        await sees(pilot, "Press Enter to import")
        await pilot.press("enter")
        await sees(pilot, "Join models")
        await pilot.press("y")
        await sees(pilot, "Imported.")
        await pilot.app.workers.wait_for_complete()
    assert {case.sample.model for case in cases(database)} == {"wren-0.2-keep"}
