"""How to tell what third-party libraries have to do with a failure in C#."""

import re

from graders.languages.libraries import Libraries
from toolchains.job import Files

_SYSTEM_PACKAGES = (
    "Activities|CodeDom|CommandLine|ComponentModel|Composition|Configuration|Data|Device|Diagnostics|DirectoryServices"
    r"|Drawing|IO|IdentityModel|Linq\.(?:Async|Dynamic)|Management|Media|Messaging|Net|Numerics|Printing|Reactive"
    r"|Runtime|Security|ServiceModel|ServiceProcess|Speech|Threading\.RateLimiting|Web|Windows|Xaml"
)
"""The namespaces in `System` that packages add to. If any other is missing, the model has made it up."""


def is_own(namespace: str, files: Files) -> bool:
    """Returns whether a namespace has the same root as one that the program declares."""
    root = re.escape(namespace.partition(".")[0])
    return root not in ("System", "Microsoft") and any(
        re.search(rf"\bnamespace {root}\b", file.text) for file in files
    )


LIBRARIES = Libraries(
    missing=(
        r"CS0246: .*\n\s*(?:global )?using (?:static |\w+ = )?([\w.]+);",
        r"CS0234: .*\n\s*(?:global )?using (?:static |\w+ = )?"
        rf"((?!System\.(?!(?:{_SYSTEM_PACKAGES})\b))[\w.]+);",
        r"CS0234: .* in the namespace ['`](Microsoft[\w.]*)'",
        r"CS1069: .* forwarded to assembly '([\w.]+)",
        r"CS0(?:103|246): .*?['`](Microsoft|Newtonsoft|NUnit|Xunit|UnityEngine|WebApplication)'",
    ),
    is_own=is_own,
)
