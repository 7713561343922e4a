"""Converting the values of `graders.model` to columns and JSON, and back.

Pydantic converts outcomes and steps. A suite is written out by hand, because the digest of its JSON is how
existing databases know a problem, so that not a byte of it may change.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

from pydantic import TypeAdapter

from graders.model.attempt import Evidence
from graders.model.problem import Problem
from graders.model.reply import Reply
from graders.model.status import Status
from graders.model.suite import CallTest, Checker, Comparison, Part, Project, StdinTest, Suite
from graders.model.verdict import TestResult
from store.texts import LARGE, Fetch, TextWriter, blob_of, document_of, text_of, tree_of
from toolchains.blob import Blob
from toolchains.job import Attachment, Outcome, Step

_OUTCOME, _STEP = TypeAdapter(Outcome), TypeAdapter(Step)
_PLAIN_FIELDS = ("prelude", "seconds", "memory_mb", "unsupported")


def suite_digest(suite: Suite | None, texts: TextWriter) -> str | None:
    """Stores a test suite and returns its digest. A suite that many replies share is stored once."""
    if suite is None:
        return None
    stored = {"code": suite.code and texts.text(suite.code), "stdin": _pairs_json(suite.stdin_tests, texts)}
    # The digests in existing databases depend on these being left out while they have their defaults.
    optional = {
        "calls": _pairs_json(suite.call_tests, texts),
        "entry_point": suite.entry_point,
        "parts": suite.parts,
        "comparison": suite.comparison is not Comparison.LINES and suite.comparison,
        "tolerance": suite.tolerance,
        "checker": suite.checker and _checker_json(suite.checker, texts),
        "project": suite.project and _project_json(suite.project, texts),
        **{name: getattr(suite, name) for name in _PLAIN_FIELDS},
    }
    stored |= {} if suite.suffix is None else {"suffix": suite.suffix}
    return texts.keep(Blob(json.dumps(stored | {name: value for name, value in optional.items() if value})))


def _checker_json(checker: Checker, texts: TextWriter) -> list[Any]:
    return [checker.language, texts.text(checker.code), *([True] if checker.prints_score else [])]


def _pairs_json(tests: Sequence[StdinTest | CallTest], texts: TextWriter) -> list[list[Any]]:
    return [[texts.text(test.input), texts.text(test.output)] for test in tests]


def suite_of(digest: str, fetch: Fetch) -> Suite:
    stored = json.loads(fetch(digest))
    checker = stored.get("checker")
    return Suite(
        None if stored["code"] is None else blob_of(stored["code"], fetch),
        tuple(StdinTest(blob_of(given, fetch), blob_of(wanted, fetch)) for given, wanted in stored["stdin"]),
        tuple(
            CallTest(blob_of(given, fetch), blob_of(wanted, fetch))
            for given, wanted in stored.get("calls", ())
        ),
        stored.get("entry_point", ""),
        tuple(Part(*part) for part in stored.get("parts", ())),
        Comparison(stored.get("comparison", Comparison.LINES)),
        stored.get("tolerance", 0),
        checker and Checker(checker[0], blob_of(checker[1], fetch), *checker[2:]),
        _project_of(stored["project"], fetch) if "project" in stored else None,
        **{name: stored[name] for name in (*_PLAIN_FIELDS, "suffix") if name in stored},
    )


def _project_json(project: Project, texts: TextWriter) -> dict[str, Any]:
    return vars(project) | {"files": texts.tree(project.files), "test_files": texts.tree(project.test_files)}


def _project_of(stored: Mapping[str, Any], fetch: Fetch) -> Project:
    return Project(
        files=tree_of(stored["files"], fetch),
        test_files=tree_of(stored["test_files"], fetch),
        must_pass=tuple(stored["must_pass"]),
        shown=tuple(stored["shown"]),
        virtualenv=stored["virtualenv"],
    )


def problem_columns(problem: Problem, texts: TextWriter) -> dict[str, Any]:
    """Returns the columns of a problem's row whose values come from the imported file."""
    columns = {field.name: getattr(problem, field.name) for field in fields(problem) if field.compare}
    return columns | {"suite": suite_digest(problem.suite, texts), "details": dict(problem.details)}


def problem_digest(prompt: str, suite: str | None) -> str:
    """Hashes a problem's prompt with the digest of its tests. Existing databases depend on this formula."""
    return hashlib.sha256(f"{suite or ''} {prompt}".encode()).hexdigest()[:32]


def source_uid(path: str, model: str, variant: str, digest: str) -> str:
    """Returns an id for a file that is the same in every database that imports it."""
    identity = json.dumps([path.rpartition("/")[2], model, variant, digest])
    return hashlib.sha256(identity.encode()).hexdigest()[:16]


def reply_columns(reply: Reply, texts: TextWriter) -> dict[str, Any]:
    return {
        "prompt": reply.prompt,
        "text": reply.text,
        "details": dict(reply.details),
        "suite": suite_digest(reply.suite, texts),
        "provenance": reply.provenance and reply.provenance.stored(),
    }


def reply_digest(columns: Mapping[str, Any]) -> str:
    """Hashes a reply's content, to tell whether a reply that is imported again has changed.

    The digests in existing databases depend on this formula.
    """
    prompt, text = columns["prompt"], columns["text"]
    content = f"{len(prompt)} {len(text)} {prompt}{text}"
    provenance = {name: value for name, value in (columns["provenance"] or {}).items() if name != "reasoning"}
    for value in filter(None, (columns["details"], columns["suite"], provenance)):
        content += json.dumps(value, sort_keys=True)
    return hashlib.sha256(content.encode()).hexdigest()[:32]


def evidence_columns(evidence: Evidence, texts: TextWriter) -> dict[str, str | None]:
    """Returns the values of EVIDENCE_COLUMNS, with their JSON as text."""
    code, test_code = evidence.code, None
    if evidence.test_code and evidence.test_code.size >= LARGE:
        before, test_text, after = code.rpartition(evidence.test_code.read())
        if test_text:
            code, test_code = before + after, {"offset": len(before), "text": texts.text(evidence.test_code)}
    steps = [
        _step_json(step, texts) | {"stdin": texts.text(stdin)}
        for step, stdin in zip(evidence.steps, evidence.inputs, strict=True)
    ]
    tests = [
        [
            result.status,
            texts.text(result.test.input),
            texts.text(result.test.output),
            texts.text(result.actual),
            *((result.name, result.message, result.is_skipped) if result.name or result.message else ()),
        ]
        for result in evidence.tests
    ]
    other_files = {name: texts.text(text) for name, text in list(evidence.files.items())[1:]}
    return {
        "code": code,
        "test_code": json.dumps(test_code) if test_code else None,
        "file_name": evidence.file_name,
        "other_files": json.dumps(other_files) if other_files else "{}",
        "steps": texts.document(steps),
        "tests": texts.document(tests) if tests else None,
    }


EVIDENCE_COLUMNS = ("code", "file_name", "test_code", "other_files", "steps", "tests")


def evidence_of(columns: Sequence[Any], fetch: Fetch) -> Evidence:
    """Rebuilds an attempt's evidence from the values of EVIDENCE_COLUMNS, whose JSON is still text."""
    code, file_name, *documents, tests = columns
    test_code, other_files, steps = (
        document_of(json.loads(document or "null"), fetch) for document in documents
    )
    if test_code:
        code = code[: test_code["offset"]] + text_of(test_code["text"], fetch) + code[test_code["offset"] :]
    files = {file_name: code} if file_name or code else {}
    return Evidence(
        files | {name: text_of(text, fetch) for name, text in other_files.items()},
        [_step_of(step, fetch) for step in steps],
        [blob_of(step.get("stdin", ""), fetch) for step in steps],
        results_of(tests, fetch),
    )


def results_of(column: str | None, fetch: Fetch) -> list[TestResult]:
    """Decodes an attempt's column `tests`, whose JSON is still text."""
    return [
        TestResult(
            Status(status),
            StdinTest(blob_of(given, fetch), blob_of(wanted, fetch)),
            text_of(actual, fetch),
            *named,
        )
        for status, given, wanted, actual, *named in document_of(json.loads(column or "null"), fetch) or ()
    ]


def outcome_json(outcome: Outcome, texts: TextWriter) -> str:
    """Encodes an outcome for the cache. Only an outcome without a fault may be cached."""
    stored = _OUTCOME.dump_python(outcome, exclude={"compile", "runs", "cache_key"})
    compiled = outcome.compile and _step_json(outcome.compile, texts)
    runs = json.loads(texts.document([_step_json(step, texts) for step in outcome.runs]))
    return json.dumps(stored | {"compile": compiled, "runs": runs})


def outcome_of(text: str, key: str, fetch: Fetch) -> Outcome:
    """Decodes the outcome that the cache holds under a key."""
    stored = json.loads(text)
    compiled = stored["compile"] and _step_of(stored["compile"], fetch)
    runs = [_step_of(step, fetch) for step in document_of(stored["runs"], fetch)]
    return _OUTCOME.validate_python(
        stored | {"compile": compiled, "runs": runs, "cached": True, "cache_key": key}
    )


def _step_json(step: Step, texts: TextWriter) -> dict[str, Any]:
    left_out = {"excuse", "fetched"} if step.reports else {"excuse", "fetched", "reports"}
    stored: dict[str, Any] = _STEP.dump_python(step, exclude=left_out)
    stored |= {"stdout": texts.text(step.stdout), "stderr": texts.text(step.stderr)}
    if step.fetched != ():
        stored["fetched"] = step.fetched and [
            [file.name, texts.text(file.content.decode(errors="surrogateescape")), file.is_executable]
            for file in step.fetched
        ]
    return stored


def _step_of(stored: dict[str, Any], fetch: Fetch) -> Step:
    whole: dict[str, Any] = {name: text_of(stored[name], fetch) for name in ("stdout", "stderr")}
    if stored.get("fetched"):
        whole["fetched"] = [
            Attachment(name, text_of(content, fetch).encode(errors="surrogateescape"), is_executable)
            for name, content, is_executable in stored["fetched"]
        ]
    return _STEP.validate_python(stored | whole)
