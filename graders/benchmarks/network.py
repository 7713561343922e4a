"""Avoids blaming the model for a crash that comes only from the sandbox having no network.

A problem's reference cannot tell this, since it may well do without the download that a reply attempts.
"""

import re
from dataclasses import replace

from graders.model.cause import Cause
from graders.model.status import Blame, Status
from graders.model.verdict import Verdict

NO_NETWORK = Cause("needs the network", Blame.MACHINE)

_UNREACHABLE = re.compile(
    r"(?i)temporary failure in name resolution|name or service not known|network is unreachable"
    r"|\b(?:EAI_AGAIN|ENETUNREACH|UnknownHostException)\b"
)
"""The words in which the C library, Node and Java report that there is no name server or no route."""


def with_network_blamed(verdict: Verdict) -> Verdict:
    """Blames the machine for a crash that reports an unreachable network. The status stays a failure.

    The words count only if they are the system's, and so stand in neither the program nor its input.
    """
    if verdict.status is not Status.RUNTIME_ERROR or not verdict.cause:
        return verdict
    if verdict.cause.blame is not Blame.MODEL or not (reported := _UNREACHABLE.findall(verdict.message)):
        return verdict
    given = [*(file.text for file in verdict.files), *(stdin.read() for stdin in verdict.inputs)]
    if all(any(words in text for text in given) for words in set(reported)):
        return verdict
    summary = "The program tries to reach the network, and the sandbox has none."
    return replace(verdict, cause=NO_NETWORK, summary=summary, message=f"{summary}\n\n{verdict.message}")
