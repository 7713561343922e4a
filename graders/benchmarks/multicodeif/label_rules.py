"""Turns a problem's label into rules. The model saw only the prompt, so they ask no more than that does."""

import re
from collections.abc import Callable
from typing import Literal

from graders.benchmarks.multicodeif import data_structures
from graders.benchmarks.multicodeif.label import FlawError, Label, Unsure
from graders.benchmarks.multicodeif.wording import Wording
from graders.languages import names
from graders.languages.vocabulary import plain, vocabulary_of
from graders.scorers.rules.comments import Comments
from graders.scorers.rules.formatting import Braces, CommaSpaces, Indent, OperatorSpaces
from graders.scorers.rules.language import WrittenIn
from graders.scorers.rules.naming import NameCase, Named, NamingRule
from graders.scorers.rules.rule import Rule
from graders.scorers.rules.signatures import ANY, Returns, Takes
from graders.scorers.rules.type_names import KINDS, SHAPES, split
from graders.scorers.rules.usage import Calls, Defines, Imports, LanguageFeature, Uses


def rules_of(constraint: str, label: Label) -> list[Rule]:
    """Returns the rules of one label, starting with the one on its language. Raises FlawError."""
    try:
        rules = _READERS[constraint](label, *label.fields)
    except (KeyError, TypeError, ValueError):
        raise FlawError(f"its label is none that we can read for {constraint or 'its constraint'}") from None
    if label.prompt.asks_for(label.language) and not any(rule.demanded_language for rule in rules):
        return [WrittenIn(language=label.language), *rules]
    return rules


def _language(label: Label, version: str = "") -> list[Rule]:
    number = re.sub(r"(?i)^jdk ?", "", version)
    if not label.prompt.asks_for(label.language) or number.removesuffix(".0") not in label.prompt.text:
        raise FlawError(f"its prompt does not ask for {names.title(label.language)} {number}".strip())
    return [WrittenIn(language=label.language, version=number or None)]


_FEATURES = {
    "await": (LanguageFeature.AWAIT,),
    "go": (LanguageFeature.GOROUTINE,),
    "asyncawait": (LanguageFeature.ASYNC, LanguageFeature.AWAIT),
    "arrowfunctions": (LanguageFeature.LAMBDA,),
    "closures": (LanguageFeature.LAMBDA,),
    "lambdaexpression": (LanguageFeature.LAMBDA,),
    "spreadoperator": (LanguageFeature.SPREAD,),
    "goroutineandchannel": (LanguageFeature.GOROUTINE, LanguageFeature.CHANNEL),
    "deferstatement": (LanguageFeature.DEFER,),
    "whenexpression": (LanguageFeature.MATCH,),
    "matchexpression": (LanguageFeature.MATCH,),
    "ifletsyntaxsugar": (LanguageFeature.IF_LET,),
    "generatorandyield": (LanguageFeature.GENERATOR,),
}


def _feature(label: Label, name: str) -> list[Rule]:
    features = _FEATURES.get(plain(name)) or (LanguageFeature(name.lower()),)
    asked = [feature for feature in features if label.prompt.says(feature)]
    if not asked:
        label.require(name.split()[0].removesuffix("s"))
    return [Uses(uses=feature) for feature in asked or features]


def _function(label: Label, name: str) -> list[Rule]:
    if name in _FEATURES:
        return _feature(label, name)
    if label.prompt.says(rf"named `{re.escape(name)}`"):
        return [Defines(defines=name)]
    return [Calls(calls=label.require(name, as_stem=True))]


def _library(label: Label, name: str) -> list[Rule]:
    """Returns the rule for a library. In `owner/library` the owner is ignored, since it may have changed."""
    is_repository = "/" in name and name not in label.prompt.text
    return [Imports(imports=name.rpartition("/")[2] if is_repository else name, used=True)]


_KINDS = {
    "int": "integer",
    "str": "string",
    "bool": "boolean",
    "dict": "map",
    "jsonobject": "json",
    "linkedlist": "linked list",
    "heapq": "list",
    "node": ANY,
    "none": ANY,
}


def _kind(word: str) -> str:
    """Returns the kind of type that a label's word means, or else the word as a type's name."""
    kind = _KINDS.get(word.lower(), word.lower())
    return kind if kind in (*KINDS, *SHAPES, ANY) else word.removeprefix("Struct:").strip()


def _input_type(label: Label, function: str, kind: str) -> list[Rule]:
    return [Takes(function=label.require(function), takes=_kind(kind))]


def _input_order(label: Label, function: str, kinds: str) -> list[Rule]:
    is_counted = label.prompt.says(r"\b(?:one|single|two|three|four|only) (?:\S+ )?(?:parameter|argument)")
    takes = tuple(_kind(kind.strip()) for kind in split(kinds[1:-1]))
    return [Takes(function=label.require(function), takes=takes, or_more=not is_counted)]


def _output_order(label: Label, function: str, types: str) -> list[Rule]:
    def asked(written: str) -> str:
        """Returns the type to require. A number's exact type counts only if the prompt names it."""
        if written in label.prompt.text or not re.fullmatch(r"[iuf](?:\d+|size)|float\d+", written):
            return written if written == "LinkedList" else _kind(written)
        return "float" if written.startswith("f") else "integer"

    returns = tuple(asked(written.strip()) for written in split(types[1:-1]))
    return [Returns(function=label.require(function), returns=returns)]


def _braces(label: Label, style: Literal["K&R", "1TBS", "Allman"]) -> list[Rule]:
    vocabulary = vocabulary_of(label.language)
    if vocabulary and not vocabulary.has_braces:
        raise FlawError(f"it asks for a style of braces in {names.title(label.language)}, which has none")
    return [Braces(braces=style)]


def _indentation(label: Label, indent: str, spacing: str) -> list[Rule]:
    rules: list[Rule] = [Indent(indent="tabs" if indent == "tabs" else int(indent.removeprefix("spaces:")))]
    has_spaces, about_spaces = spacing == "spacing", label.prompt.about(r"spac")
    by_guide = has_spaces and label.prompt.says(r"pep ?8|gofmt|rustfmt|prettier")
    if by_guide or about_spaces.says("operator"):
        rules.append(OperatorSpaces(operator_spaces=has_spaces))
    if by_guide or about_spaces.says(r"commas?\b"):
        commas = CommaSpaces(comma_spaces=has_spaces)
        rules.append(Unsure(rule=commas) if about_spaces.says("commas in ") else commas)
    return rules


def _comments(label: Label, style: str) -> list[Rule]:
    match plain(style):
        case "singlelinecomment":
            return _placed(label, "line")
        case "multilinecomment" | "blockcomment":
            return _placed(label, "block")
        case "inlinecomment":
            return [Comments(comments="trailing" if label.prompt.says("on the (?:same )?line") else "inline")]
        case unknown if "doc" not in unknown:
            raise ValueError(style)
    return [Comments(comments="doc", on=_to_document(label.prompt))]


def _placed(label: Label, style: Literal["line", "block"]) -> list[Rule]:
    """Returns the rules for a comment. Prompts are vague on where it goes, so another place is undecided."""
    rules: list[Rule] = [Comments(comments=style)]
    if label.prompt.about("comment").says("beginning|before|the top|start|commence"):
        rules.append(Unsure(rule=Comments(comments=style, on=_to_document(label.prompt))))
    return rules


def _to_document(prompt: Wording) -> tuple[str, ...]:
    """Returns the names of the classes or functions that the prompt wants documented."""
    about_comments = prompt.about("comment|doc")
    sorts = [
        sort
        for sort in ("class|struct", "function|method")
        if about_comments.says(rf"\b(?:{sort})(?:e?s)?\b")
    ] or ["function|method"]
    listed = (
        re.findall(r"`(\w+)", prompt.text) if about_comments.says(r"each method|\bmethods should") else []
    )
    return (*(name for sort in sorts for name in _names_given_to(prompt, sort)), *listed)


def _names_given_to(prompt: Wording, sort: str) -> list[str]:
    """Returns the names that a prompt gives to things of a sort, as in "a class named `Stack`"."""
    return re.findall(rf"\b(?:{sort})s? (?:(?:named|called|titled) [`'\"]?|`)([\w-]+)", prompt.text)


_SORTS = {"class": "class|struct", "struct": "class|struct", "function": "function|method", "variable": ""}
_VARIABLES = {
    Named.FIELDS: r"(?:instance|member|class) variables|data members|fields",
    Named.LOCALS: r"local (?:\w+ )?(?:variables|bindings)|variables inside",
    Named.PARAMETERS: r"parameters (?:must )?(?:follow|use)",
}


def _naming(label: Label, conventions: str) -> list[Rule]:
    rules: list[Rule] = []
    vocabulary = vocabulary_of(label.language)
    for sort, written in (convention.strip().split(":") for convention in conventions.split(",")):
        case = NameCase(written)
        may_be_quoted = vocabulary and vocabulary.allows_any_name and label.prompt.says("backtick")
        if case is NameCase.KEBAB and not may_be_quoted:
            raise FlawError(
                f"it asks for kebab-case, which no plain name in {names.title(label.language)} can be in"
            )
        given = _names_given_to(label.prompt, _SORTS[sort]) if _SORTS[sort] else []
        given += re.findall(r"([\w-]+)\(\)", label.prompt.text) if sort == "function" else []
        if misfit := next((name for name in given if not case.fits(name)), None):
            raise FlawError(f"it asks both for the name {misfit} and for {case}")
        rules.append(NamingRule(naming=case, of=_named(sort, label.prompt.about(re.escape(case)))))
    return rules


def _named(sort: str, wording: Wording) -> Named:
    if sort == "variable":
        return next((named for named, words in _VARIABLES.items() if wording.says(words)), Named.VARIABLES)
    if sort == "function":
        return Named.METHODS if wording.says("method|member function") else Named.FUNCTIONS
    return Named.CLASSES


_READERS: dict[str, Callable[..., list[Rule]]] = {
    "function": _function,
    "library": _library,
    "advanced_syntax": _feature,
    "language_type": _language,
    "language_version": _language,
    "type": data_structures.rules,
    "size": data_structures.rules,
    "operation": data_structures.rules,
    "input_type": _input_type,
    # This file was published with the prompts and labels of `input_type`, and they ask for a parameter.
    "output_type": _input_type,
    "input_order": _input_order,
    "output_order": _output_order,
    "brace_block_formatting": _braces,
    "indentation_spacing": _indentation,
    "comment_formatting": _comments,
    "naming_convention": _naming,
}
