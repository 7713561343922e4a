"""A model's reply, and how it came about."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, ConfigDict

from graders.model import fingerprint
from graders.model.details import StoredDetails
from graders.model.finish import Finish
from graders.model.imported_row import ImportedRow
from graders.model.suite import Suite


class Provenance(BaseModel):
    """How a generated reply was asked for, and how it ended.

    For the results of a batch file that another program wrote, only the ending is known.
    """

    model_config = ConfigDict(defer_build=True, frozen=True)

    model: str = ""
    style: str = ""
    template: str = ""
    template_sha256: str = ""
    wording: str = ""
    """A digest of the benchmark file's prompt, if that has worded the question."""
    question_digest: str = ""
    """A digest of the problem's question at the time of the request, for problems that the user may edit."""
    sampling: dict[str, Any] = {}
    system: str = ""
    prompt: str = ""
    local_stop: list[str] = []
    """Stop sequences that the server refuses, and at which we cut the reply ourselves."""
    has_own_stop: bool = False
    """Whether the user gave the stop sequences. Otherwise they follow from the template and the problem."""
    finish_reason: str = ""
    prompt_tokens: int = 0
    reply_tokens: int = 0
    reasoning: str = ""
    """What the server sent of the model's thinking, apart from the reply. It is never graded."""

    @property
    def asked_with(self) -> str:
        """Returns the settings of the request, encoded. They are empty if only the ending is known."""
        if not self.template:
            return ""
        sampling = dict(self.sampling)
        stop, limit = sampling.pop("stop", self.local_stop), sampling.pop("max_completion_tokens", None)
        sampling[fingerprint.LIMIT] = limit or sampling.get(fingerprint.LIMIT)
        asking = {"style": self.style, "template": self.template, "prompt": self.template_sha256[:8]}
        sampling[fingerprint.WORDING] = self.wording[:8] or None
        return fingerprint.encoded({**sampling, **asking, "stop": stop if self.has_own_stop else None})

    def stored(self) -> dict[str, Any]:
        """Returns the fields that have been set, as JSON data."""
        return self.model_dump(exclude_unset=True)


@dataclass(frozen=True, kw_only=True)
class Reply:
    """One answer of a model to one problem, as it arrived."""

    group: str
    fixed_language: str = ""
    """The reply's language. It is empty unless the reply's file fixes it."""
    key: str
    """The id of its problem."""
    has_id: bool = True
    """False if the reply's row has no id, so that `key` is only the row's number."""
    n: int = 0
    """Its number among one model's replies to the same problem, counted from 0."""
    position: int = 0
    """Its place in its file."""
    prompt: str = ""
    """The question, if its file has it."""
    text: str
    suite: Suite | None = None
    """The tests, if its file has them."""
    provenance: Provenance | None = None
    details: StoredDetails = field(default_factory=dict)
    published: bool | None = None
    """Whether the benchmark's own harness passed it, if its file says."""
    reference: str | None = field(default=None, compare=False)
    """The reference solution in the reply's table row, for its problem.

    An empty one removes the stored one.
    """
    needs_tests: bool = field(default=False, compare=False)
    """Whether a table row without tests is to be graded by a dataset's tests, rather than only compiled."""
    row: ImportedRow | None = field(default=None, compare=False)
    """Its row of a table, while it is being imported."""

    @property
    def identity(self) -> tuple[str, str, str, int]:
        """Returns the fields that tell it from the other replies of one benchmark, model and variant."""
        return self.group, self.fixed_language, self.key, self.n

    @property
    def size(self) -> int:
        """Returns roughly how many bytes the reply takes in memory."""
        tests = len(self.suite.stdin_tests) + len(self.suite.call_tests) if self.suite else 0
        code = self.suite.code.size if self.suite and self.suite.code else 0
        project = self.suite.project if self.suite else None
        trees = (project.files, project.test_files) if project else ()
        files = sum(tree.size for tree in trees if not tree.is_large)
        reasoning = len(self.provenance.reasoning) if self.provenance else 0
        row = self.row.size if self.row else 0
        return 1000 + len(self.prompt) + len(self.text) + reasoning + code + files + 500 * tests + row

    @property
    def finish(self) -> Finish:
        return Finish.of(self.provenance.finish_reason) if self.provenance else Finish.COMPLETE
