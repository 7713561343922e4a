"""Telling a program from what only looks like one: comments, install lines and manifests."""

import re

from graders.languages.profiles import parse
from graders.syntax.outline import Role
from toolchains import languages

_COMMENT_START = re.compile(
    r"""#(?! ?(?:include|define|if|pragma|\[))|//|/\*|--|\{-|%|;|\"\"\"|\'\'\'|=begin|<\?php"""
)
_COMMAND = re.compile(
    r"""[$>!%]?\ ?(?:sudo\ )?(?:
        (?:pip3?|python3?\ -m\ pip|uv(?:\ pip)?|poetry|conda|npm|yarn|pnpm|cargo|go|gem|bundle|apt(?:-get)?
          |brew|yum|dnf|composer|dotnet|cabal|stack|vcpkg|luarocks)
        \ (?:install|i|add|get|require|init|new|mod|update|create)\b
      | npx\ | cpanm?\ | git\ clone\ | django-admin\ start
    )""",
    re.VERBOSE,
)
_AROUND_COMMANDS = re.compile(
    r"[$>]? ?(?:cd|mkdir|source|touch|npm|yarn|node|python3?|cargo|go|dotnet|mvn) [\w./-]"
)
_SOURCE_LINE = re.compile(
    r"(?m)^(?:(?:use|from|def|class|fn|pub|func|function|public|const|interface|namespace) "
    r'|import (?!"\S+proto")|<\?php|#include)'
)
_MANIFESTS = {
    "dockerfile": r"FROM \S+(?: [Aa][Ss] \S+)?\n\s*(?:#.*\n\s*)*+(?:RUN|WORKDIR|COPY|CMD|ENV|ARG|LABEL|ADD"
    r"|EXPOSE) ",
    "toml": r"\[(?:package|(?:dev-)?dependencies|workspace|project|build-system|tool\.[\w.]+)\]\n",
    "xml": r"<(?:\?xml|project|Project|dependency|dependencies)\b",
    "json": r'\{\s*"(?:name|compilerOptions|dependencies|scripts|require)"\s*:',
    "yaml": r"apiVersion: |services:\n|version: ['\"]?[\d.]+['\"]?\n",
    "proto": r'syntax = "proto',
    "cmake": r"cmake_minimum_required\(",
    "mod": r"module \S+\n\s*go 1\.",
    "gradle": r"(?:plugins|dependencies) \{\n|name := \"[^\n]*\n\s*(?:version|scalaVersion) :=",
    "txt": r"(?:[A-Za-z][\w.\[\]-]*+[=>~]=\d[\w.]*+(?:\n+|\Z))++\Z",
}
_MANIFEST = re.compile(
    r"(?:(?://|#|<!--)[^\n]*+\n\s*+)*+(?:"
    + "|".join(f"(?P<{tag}>{start})" for tag, start in _MANIFESTS.items())
    + ")"
)


def manifest_tag(text: str) -> str | None:
    """Returns the fence tag that fits the text if it is a manifest, a build file or a Dockerfile."""
    match = _MANIFEST.match(text)
    return match.lastgroup if match else None


def has_source_line(text: str) -> bool:
    """Returns whether any line starts like a line of a program, and unlike a line of a manifest."""
    return _SOURCE_LINE.search(text) is not None


def is_only_comments(code: str, language: str | None) -> bool:
    """Returns whether the code is nothing but comments and docstrings."""
    if not _COMMENT_START.match(code):
        return False
    if language not in languages.BY_NAME:
        return all(line.lstrip().startswith(("#", "//")) for line in code.split("\n") if line.strip())
    source = parse(code, language)
    rest = source.without(
        declaration for declaration in source.declarations if declaration.role is Role.OPENING
    )
    return not rest.masked.replace('"', "").strip()


def is_only_installing(code: str) -> bool:
    """Returns whether the lines only install packages, and perhaps start a program that is not there."""
    lines = [line.strip() for line in code.replace("\\\n", " ").split("\n")]
    commands = [line for line in lines if line and not line.startswith(("#", "//"))]
    return any(map(_COMMAND.match, commands)) and all(
        _COMMAND.match(line) or _AROUND_COMMANDS.match(line) for line in commands
    )
