"""Writes prompts as an OpenAI Batch file, and reads the results of OpenAI, vLLM and Anthropic."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from graders.benchmarks import registry
from graders.benchmarks.benchmark import Benchmark
from graders.benchmarks.reader_types import ReplyFile
from graders.files.atomic import require_other_than, write_files
from graders.files.entries import Entry, Numbering, entries
from graders.files.errors import BadFileError
from graders.files.formats import json_lines
from graders.files.inputs import InputFile
from graders.llm import adaptations, responses
from graders.llm.adaptations import Adaptation
from graders.llm.requests import answered
from graders.llm.responses import Response, field_at
from graders.llm.settings import Generation
from graders.model import fingerprint
from graders.model.errors import UserError
from graders.model.finish import Finish
from graders.model.reply import Provenance, Reply
from graders.model.score import Entrant
from graders.model.text import counted, one_line
from graders.workspace import table_problems
from graders.workspace.generating import planning
from graders.workspace.generating.prompting import BenchmarkPrompter
from graders.workspace.generating.wanted_replies import WantedReply
from store import generating, problems, sources
from store.database import Database, Session
from store.filters import Filter
from store.generating import BatchRequest

_OPENAI_REQUESTS = 50_000


def _digest(value: object, length: int) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:length]


def _problem_digest(wanted: WantedReply, table_prompts: Mapping[int, str]) -> str:
    """Returns an id for a reply's problem that is the same in any database that has the dataset.

    Many tables have the same names and ids, so their prompts count too.
    """
    place = [wanted.benchmark, wanted.variant, wanted.group, wanted.fixed_language, wanted.key]
    return _digest([*place, *filter(None, [table_prompts.get(wanted.problem_id or 0)])], 24)


def write_requests(database: Database, selection: Filter, settings: Generation, path: Path) -> str:
    """Writes a batch file that asks for the missing replies, and returns a message that says so."""
    require_other_than(database.files, path)
    lines, known, builder = [], [], BenchmarkPrompter(settings)
    used: dict[Adaptation, None] = {}
    with database.read() as session:
        plan = planning.plan(session, selection, settings, replaces=False)
        changes = planning.known_adaptations(session, settings)
        prompts = problems.prompts(session, registry.TABLES.name)
        for wanted in plan.wanted:
            request = builder.request(session, wanted)
            used |= dict.fromkeys(change for change in changes if change.parameter in request.body)
            request = request.adapted(changes)
            asked = _digest([wanted.model, request.body], 12)
            name = f"ce-{_problem_digest(wanted, prompts)}-{wanted.n}-{asked}"
            lines.append(
                {"custom_id": name, "method": "POST", "url": f"/v1{settings.endpoint}", "body": request.body}
            )
            known.append(BatchRequest(name, wanted.model, request.provenance))
    if not lines:
        raise UserError(f"{plan.settings.stored_name} has a reply to every one of these problems.")
    with database.write() as session:
        generating.remember(session, known)
    write_files({path: json_lines(lines)})
    sentences = [f"Wrote {path}: {counted(len(lines), 'request')}. `import` takes their results."]
    if len(lines) > _OPENAI_REQUESTS:
        sentences.append(f"OpenAI takes {_OPENAI_REQUESTS:,} at a time.")
    if settings.style != "chat":
        sentences.append("vLLM's run-batch takes no completions: ask `vllm serve` with --base-url.")
    return " ".join([*sentences, *plan.notes, *adaptations.described(used)])


def read_results(session: Session, file: InputFile) -> list[tuple[Benchmark, ReplyFile]]:
    """Reads a file of batch results into replies, grouped by benchmark, model and variant.

    A request that failed gives no sample. One that this program did not write gives a reply that is only
    compiled.
    """
    listed = list(entries(file.records))
    known = generating.remembered(session, (entry.key("custom_id") for entry in listed))
    prompts = problems.prompts(session, registry.TABLES.name)
    outlines = {
        _problem_digest(WantedReply.of(row, "", 0), prompts): row
        for row in problems.outlines(session, Filter())
    }
    records: defaultdict[tuple[str, str, str], dict[object, Reply]] = defaultdict(dict)
    numbering, failures, repeats, cut_off = Numbering(), [], [], 0
    imported_as = {
        source.first_name
        for source in sources.matching(session, path=str(file.location.path), digest=file.digest)
    }

    @cache
    def name_apart(entrant: Entrant, group: str, asked_with: str) -> str:
        """Returns the name under which a result is stored.

        Replies to other settings may have come under the model's name since the batch was written.
        """
        if not asked_with or entrant.model in imported_as:
            return entrant.model
        requested = {entrant: {group: fingerprint.decoded(asked_with)}}
        return planning.name_apart(session, requested, Generation(model=entrant.model))

    for entry in listed:
        name = entry.key("custom_id")
        answers = [answer for answer in _answers(entry) if answer.finish is not Finish.FAILED]
        if not answers:
            failures.append(f"entry {entry.position + 1} ({_failure(entry)})")
        match name.split("-"):
            case ["ce", digest, n, _] if len(digest) == 24 and n.isdecimal() and len(n) < 9:
                if digest not in outlines:
                    raise entry.error("no imported problem has this custom_id; import its dataset too")
                wanted, answers = WantedReply.of(outlines[digest], "", int(n)), answers[:1]
                problem = problems.get(session, wanted.problem_id)
                question = problem.prompt if problem else ""
            case _:
                problem = None
                wanted, question = (
                    WantedReply(
                        registry.TABLES.name, "", "", file.location.stem, "", name, 0, entry.position, None
                    ),
                    "",
                )
        for answer in answers:
            wanted = wanted if wanted.problem_id else replace(wanted, n=numbering.next(entry, name))
            provenance = known[name].provenance if name in known else Provenance()
            model = known[name].model if name in known else answer.model or file.location.stem
            model = name_apart(replace(wanted, model=model).entrant, wanted.group, provenance.asked_with)
            record = wanted.blank(question)
            record = table_problems.with_own_tests(session, problem, record) if problem else record
            of_entrant = records[wanted.benchmark, model, wanted.variant]
            if record.identity in of_entrant:
                repeats.append(f"entry {entry.position + 1}")
            elif answer.finish is Finish.CUT_OFF:
                cut_off += 1
            of_entrant.setdefault(record.identity, answered(record, provenance, answer))
    notes = [
        *_note(failures, "request", "failed and gave no sample"),
        *_note(repeats, "result", "left out as a second to one request"),
        *numbering.notes,
        *_parameter_advice(listed),
    ]
    if cut_off:
        notes.append(f"the token limit cut off {counted(cut_off, 'reply', 'replies')}; raise --max-tokens")
    if not records:
        raise BadFileError("; ".join(notes))
    return [
        (
            registry.get(benchmark),
            ReplyFile(model, variant, list(of_entrant.values()), () if number else notes),
        )
        for number, ((benchmark, model, variant), of_entrant) in enumerate(records.items())
    ]


def _answers(entry: Entry) -> list[Response]:
    fields: Any = entry.fields
    if field_at(fields, "result", "type") == "succeeded":
        return responses.of_anthropic(field_at(fields, "result", "message"))
    succeeded = field_at(fields, "response", "status_code") in (200, "200", None) and not field_at(
        fields, "error"
    )
    body = field_at(fields, "response", "body")
    return responses.of_openai(body) if succeeded else responses.of_error(body)


def _failure(entry: Entry) -> str:
    if broken := _answers(entry):
        return one_line(f"the server broke off: {broken[0].finish_reason}", 120)
    return one_line(_complaint(entry) or "no reply", 120)


def _complaint(entry: Entry) -> str:
    places = (("error",), ("response", "body", "error"), ("result", "error"), ("result", "type"))
    complaints = (responses.complaint(field_at(entry.fields, *place)) for place in places)
    return next(filter(None, complaints), "")


def _parameter_advice(listed: list[Entry]) -> list[str]:
    """Says how to get a batch file that the model takes, where it has refused a parameter."""
    if not any(adaptations.asked_for(_complaint(entry), "", "") for entry in listed):
        return []
    return [
        "the model refuses a parameter; let `generate --base-url` ask it for one reply, "
        "and the next batch file is adapted to it"
    ]


def _note(places: list[str], noun: str, what: str) -> list[str]:
    if not places:
        return []
    return [
        f"{counted(len(places), noun)} {what}: {', '.join(places[:3])}" + (", …" if len(places) > 3 else "")
    ]
