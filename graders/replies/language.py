"""Deciding which language a reply is graded in."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from graders.languages import names, signs
from graders.languages.pages import PAGES
from graders.model.resolution import Decider, Resolution
from graders.replies.blocks import Block, candidates, longest
from graders.replies.parsed import parse_reply
from graders.replies.source_files import source_files
from graders.syntax.budget import Budget, OverBudgetError
from toolchains import guesslang, languages

_MIN_PROBABILITY = 0.1


def resolve(reply: str, *, label: str = "", reference: str = "", prompt: str = "") -> Resolution:
    """Decides a reply's language. The first source that names one decides, even if it is not supported.

    The model never saw the label or the reference, so both are overruled by code that is plainly in another
    language.
    """
    labelled = names.of_label(label)
    if labelled and labelled not in PAGES and (not prompt or labelled in _languages_in_prompt(prompt)):
        return Resolution(labelled, Decider.LABEL)
    files = _files_of(reply)
    main = _main_block(files)
    if labelled and not _overrules_label(labelled, files, main, prompt):
        return Resolution(labelled, Decider.LABEL)
    sources: dict[Decider, Callable[[], str | None]] = {
        Decider.TAG: lambda: main.language,
        Decider.CODE: lambda: signs.instead_of(labelled, main.code) if labelled else None,
        Decider.REFERENCE: lambda: _main_block(_files_of(reference)).language,
        Decider.PROMPT: lambda: named.pop() if len(named := names.in_prose(prompt)) == 1 else None,
        Decider.GUESSLANG: lambda: _guess(main.code),
    }
    for decider, source in sources.items():
        if language := source():
            if decider is Decider.REFERENCE and (actual := signs.instead_of(language, main.code)):
                return Resolution(actual, Decider.CODE)
            return Resolution(language, decider)
    return Resolution("", Decider.NOTHING)


def _files_of(reply: str) -> Sequence[Block]:
    """Returns a reply's files, or just its blocks if splitting is slow, since an import waits for this."""
    blocks = parse_reply(reply).blocks
    try:
        with Budget(1).applied():
            return source_files(blocks, "")
    except OverBudgetError:
        return blocks


def _languages_in_prompt(prompt: str) -> set[str]:
    """Returns the languages that a prompt names, or holds code in."""
    return names.in_prose(prompt) | {
        tag for word in re.findall(r"```(\S{1,20})", prompt) if (tag := names.canonical(word))
    }


def _overrules_label(labelled: str, files: Sequence[Block], main: Block, prompt: str) -> bool:
    """Returns whether the reply is plainly not in its label's language, and the prompt allowed that."""
    if labelled in PAGES:
        return main.embedded
    actual = main.language or signs.instead_of(labelled, main.code)
    if actual not in languages.BY_NAME or main.is_aside or any(file.language == labelled for file in files):
        return False
    asked = _languages_in_prompt(prompt)
    return not asked or actual in asked


def _main_block(files: Sequence[Block]) -> Block:
    """Returns the longest block of the language that has most code.

    A web page counts only if the reply has no other code.
    """
    blocks = candidates(files)
    programs = [block for block in blocks if block.language not in PAGES and not block.embedded]
    scripts = [block for block in blocks if block.embedded]
    sizes: Counter[str | None] = Counter()
    for block in (chosen := programs or scripts or blocks):
        sizes[block.language] += len(block.code)
    most = max(sizes.values(), default=0)
    return longest([block for block in chosen if sizes[block.language] == most]) if chosen else Block("")


def _guess(code: str) -> str | None:
    """Returns the likeliest supported language, unless guesslang's model is unsure or not installed."""
    if not guesslang.is_installed() or len(code) < 2:
        return None
    likely = {
        language.name: share
        for name, share in guesslang.probabilities(code).items()
        if (language := languages.find(name))
    }
    best = max(likely, key=likely.__getitem__)
    return best if likely[best] >= _MIN_PROBABILITY else None
