"""Defines a request to a model, and turns its response into a reply."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from graders.llm import adaptations
from graders.llm.adaptations import Adaptation
from graders.llm.responses import Response
from graders.llm.settings import Generation
from graders.llm.templates import Rendered
from graders.model.reply import Provenance, Reply


@dataclass(frozen=True)
class Request:
    body: dict[str, Any]
    provenance: Provenance
    blank: Reply
    """The reply that the response will fill in. It lacks only the text and the provenance."""

    @classmethod
    def of(cls, settings: Generation, rendered: Rendered, blank: Reply) -> "Request":
        options = {"stop": rendered.stop or None, **settings.sampling}
        options = {name: value for name, value in options.items() if value is not None}
        asked: dict[str, Any] = {
            "prompt": f"{rendered.system}\n\n{rendered.text}" if rendered.system else rendered.text
        }
        if rendered.suffix is not None:
            asked["suffix"] = rendered.suffix
        if settings.style == "chat":
            turns = (("system", rendered.system), ("user", rendered.text))
            asked = {"messages": [{"role": role, "content": text} for role, text in turns if text]}
        provenance = Provenance(
            model=settings.model,
            style=settings.style,
            template=rendered.template,
            template_sha256=rendered.template_sha256,
            sampling=options,
            system=rendered.system,
            prompt=rendered.text,
        )
        rare = {"has_own_stop": bool(settings.extra.get("stop")), "wording": rendered.wording}
        provenance = provenance.model_copy(update={name: value for name, value in rare.items() if value})
        return cls({"model": settings.model, **asked, **options}, provenance, blank)

    def adapted(self, changes: Sequence[Adaptation]) -> "Request":
        """Returns the request as it is really sent, with these adaptations applied.

        If the stop sequences cannot be sent, the provenance records them so that the reply is cut locally.
        """
        body = adaptations.applied(changes, self.body)
        update: dict[str, object] = {"sampling": adaptations.applied(changes, self.provenance.sampling)}
        if (stop := self.body.get("stop")) and "stop" not in body:
            update["local_stop"] = [
                str(sequence) for sequence in (stop if isinstance(stop, list) else [stop])
            ]
        return Request(body, self.provenance.model_copy(update=update), self.blank)


def answered(blank: Reply, provenance: Provenance, response: Response) -> Reply:
    """Fills in a blank reply with the response's text, how it was asked for and how it ended."""
    ending = {name: getattr(response, name) for name in ("finish_reason", "prompt_tokens", "reply_tokens")}
    if response.reasoning:
        ending["reasoning"] = response.reasoning
    text = response.text
    for stop in filter(None, provenance.local_stop):
        text = text.partition(stop)[0]
    return replace(blank, text=text, provenance=provenance.model_copy(update=ending))
