"""Makes the rules for a label that names a data structure, alone or with a size or operations."""

import re

from graders.benchmarks.multicodeif.label import FlawError, Label, Unsure
from graders.benchmarks.multicodeif.wording import Wording, spelling
from graders.languages.vocabulary import DataStructure, plain, vocabulary_of
from graders.scorers.rules.rule import Rule
from graders.scorers.rules.structures import UsesType
from graders.scorers.rules.tables import AnyOf, Not

_MEANT = {"dictionary": "dict", "chan array": "chan", "buffer.Buffer": "Buffer"}
"""The type that is meant by each label word that is not a type's name."""
_FORBIDS_MORE = (
    r"exceed|(?:more|larger|greater) than|limit|at most|beyond|restrict|bounded|\bcap(?:ped)?\b|surpass"
)
_MAY_FORBID_MORE = r"max|capacity|fixed|exactly|precisely|\bonly\b|size of"
_ASKS_FOR_ROOM = r"\b(?:handl|manag|support)\w+|(?:can|to) (?:hold|store|accept)|exactly|precisely"
_FORBIDS_OTHERS = (
    r"\bonly\b|exclusively|solely|restrict|\blimit|constrained|no (?:\w+ )?other|permitted|allowed"
)
_NEGATED = r"\b(?:without|avoid|prohibit|disallow|excluding|not (?:use|allow))[^.]*"
_BEFORE_EXAMPLES = r"\b(?:like|such as) \W?"
_GIVES_A_CHOICE = r"\beither\b|at least one"


def rules(label: Label, written: str, detail: str = "") -> list[Rule]:
    """Returns the rules for a label's structure. A later level may replace it, or change its size."""
    name, prompt = _meant(label, written), label.prompt
    rule = UsesType(uses_type=label.require(name), loosely=written in _MEANT or not _is_exact(prompt, name))
    if detail.startswith("["):
        of_label = _operations(label, rule, re.findall(r"""['"](\w+)['"]""", detail))
    else:
        of_label = _size(label, rule, int(detail)) if detail else [rule]
    if all(plain(_meant(label, later.fields[0])) == plain(name) for later in label.later if later.fields):
        return of_label
    if prompt.says(rf"(?:instead of|rather than|without using) (?:\S+ ){{0,3}}\W?{spelling(name)}"):
        raise FlawError(f"its prompt no longer asks for {name}")
    return [Unsure(rule=doubtful) for doubtful in of_label] if rule.loosely else of_label


def _meant(label: Label, name: str) -> str:
    vocabulary = vocabulary_of(label.language)
    if name == "vector" and vocabulary and "Vec" in vocabulary.structures:
        return "Vec"
    return _MEANT.get(name, name)


def _is_exact(prompt: Wording, name: str) -> bool:
    return prompt.has_as_code(name) or (name == "array" and prompt.says("fixed[- ]sized? array"))


def _structure(label: Label, rule: UsesType) -> DataStructure:
    vocabulary = vocabulary_of(label.language)
    return vocabulary.structure(rule.uses_type) if vocabulary else DataStructure()


def _size(label: Label, rule: UsesType, size: int) -> list[Rule]:
    """Returns the rules for a size.

    Anything that grows by itself can "handle up to" any number, so such a prompt asks for no limit.
    """
    about_size = label.prompt.with_number(size)
    sizes = [later.fields for later in label.later if later.fields[-1:] and later.fields[-1].isdecimal()]
    is_replaced = any(fields[0] == label.fields[0] and fields[-1] != str(size) for fields in sizes)
    if not about_size.text or is_replaced:
        raise FlawError(f"its label wants a size of {size}, which its prompt does not ask for")
    limited = UsesType(uses_type=rule.uses_type, loosely=rule.loosely, max_size=size)
    if about_size.says(_FORBIDS_MORE):
        return [limited]
    if about_size.says(_MAY_FORBID_MORE) or _structure(label, rule).has_fixed_size:
        return [rule, Unsure(rule=limited)] if about_size.says(_ASKS_FOR_ROOM) else [limited]
    return [rule]


def _operations(label: Label, rule: UsesType, labelled: list[str]) -> list[Rule]:
    """Returns the rules for a label's operations.

    A prompt may demand operations, or only forbid all others, or speak of them in everyday words.
    """
    prompt, structure = label.prompt, _structure(label, rule)
    affirmed = Wording(re.sub(_NEGATED, "", prompt.text))
    standard = structure.reads.split() + structure.changes.split()
    refused = [
        name for name in standard if prompt.says(_as_code(name)) and not affirmed.has_name(name, as_stem=True)
    ]
    labelled = [name for name in labelled if plain(name) not in map(plain, refused)] or labelled
    named = [name for name in labelled if prompt.has_name(name, as_stem=True)]
    if not named:
        return [rule, Unsure(rule=rule.model_copy(update={"operations": tuple(labelled)}))]
    calling = {name: _calling(rule, name) for name in named}
    written = [name for name in named if prompt.says(_as_code(name))]
    forbidding = prompt.about(_FORBIDS_OTHERS)
    not_forbidding = Wording(" ".join(set(prompt.sentences) - set(forbidding.sentences)))
    has_purposes = all(prompt.says(rf"{_as_code(name)}\W*(?:\w+ )?(?:for|to) ") for name in written)
    demanded = [name for name in written if has_purposes or not_forbidding.says(_as_code(name))]
    if prompt.about(spelling(named[0])).says(_GIVES_A_CHOICE):
        return [AnyOf(any=tuple(calling.values()))]

    of_label: list[Rule] = [rule.model_copy(update={"operations": tuple(demanded)})]
    rest = [name for name in named if name not in demanded]
    is_closed = any(
        all(Wording(sentence).says(_as_code(name)) for name in named) for sentence in forbidding.sentences
    )
    if is_closed and set(map(plain, named)) <= set(map(plain, standard)):
        later = plain(" ".join(later_label.fields[-1] for later_label in label.later if later_label.fields))
        added = (name for name in standard if plain(name) in later and affirmed.has_name(name, as_stem=True))
        allowed = (*named, *added, *(name for name in standard if affirmed.says(_as_code(name))))
        only = rule.model_copy(update={"only_operations": tuple(dict.fromkeys(allowed))})
        are_examples = forbidding.says(rf"{_BEFORE_EXAMPLES}{spelling(named[0])}\b")
        of_label.append(Unsure(rule=only) if are_examples else only)
        of_label += (Not.model_construct(forbidden=_calling(rule, name)) for name in refused if are_examples)
        changing = [name for name in rest if plain(name) in map(plain, structure.changes.split())] or rest
        return (
            [*of_label, Unsure(rule=AnyOf(any=tuple(calling[name] for name in changing)))]
            if rest
            else of_label
        )
    return [*of_label, *(Unsure(rule=calling[name]) for name in rest)]


def _calling(rule: UsesType, operation: str) -> UsesType:
    return rule.model_copy(update={"operations": (operation,)})


def _as_code(name: str) -> str:
    """Returns a pattern for an operation where a prompt means the method, and not the everyday word."""
    word = spelling(name)
    if "_" in name or re.search("[a-z][A-Z]", name):
        return rf"\b{word}\b"
    return rf"""(?:['"`‘.:]{word}\b|\b{word}(?=\()|\b{word}\b(?=(?: (?:and|or) \w+)? (?:operation|method)))"""
