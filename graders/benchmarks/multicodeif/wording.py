"""Searches a prompt for the words that decide how its label is to be read."""

import re
from functools import cached_property

from graders.languages import names
from graders.languages.vocabulary import last_part, plain

_OTHER_WORDS = {
    "dict": ("dictionary", "dictionaries", "hashmap"),
    "chan": ("channel",),
    "struct": ("structure",),
    "vec": ("vector",),
    "unorderedmap": ("hashmap", "hashtable"),
    "unorderedset": ("hashset",),
    "heapq": ("heap", "priorityqueue"),
}
"""The other words that prompts use for some types."""
_SMALL_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def spelling(name: str) -> str:
    """Returns a pattern for a name however its words are separated, so that `hash map` matches `HashMap`."""
    return "[-_ ]?".join(plain(last_part(name))[:100])


class Wording:
    """A prompt, read for the words that its label needs."""

    def __init__(self, prompt: str) -> None:
        self.text = prompt[:20_000]

    @cached_property
    def sentences(self) -> list[str]:
        return re.split(r"(?<=\.)\s+(?=[A-Z])", self.text)

    def says(self, pattern: str) -> bool:
        return re.search(pattern, self.text, re.IGNORECASE) is not None

    def about(self, pattern: str) -> "Wording":
        """Returns only the sentences in which a pattern is found."""
        return Wording(
            " ".join(sentence for sentence in self.sentences if re.search(pattern, sentence, re.IGNORECASE))
        )

    def has_name(self, name: str, *, as_stem: bool = False) -> bool:
        """Returns whether it has a name or another word for it. With `as_stem`, any ending is allowed."""
        word = plain(last_part(name))
        if as_stem:
            return self.says(rf"\b{spelling(word.removesuffix('e'))}")
        return any(
            self.says(rf"\b{spelling(synonym)}(?:e?s)?\b") for synonym in (word, *_OTHER_WORDS.get(word, ()))
        )

    def has_as_code(self, name: str) -> bool:
        """Returns whether a name is written as code, and so is more than a word of prose."""
        if "." in name or "_" in name or re.search("[a-z][A-Z]", name):
            return name in self.text
        return self.says(rf"(?:`|std::|'){re.escape(name)}\b")

    def asks_for(self, language: str) -> bool:
        words = {names.canonical(word) for word in re.findall(r"[\w+#]{3,}", self.text[:200])}
        return language in names.in_prose(self.text) or language in words

    def with_number(self, number: int) -> "Wording":
        """Returns the sentences that have this number."""
        spelt = [str(number), f"{number:,}", *_SMALL_NUMBERS[number - 1 : number]]
        return self.about(rf"(?<![\d,.])\b(?:{'|'.join(spelt)})(?![,.]?\d)")
