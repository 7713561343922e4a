"""Finds the answer in a reply, and checks that it does the task without cheating."""

import re

from graders.benchmarks.cruxeval_x.dialect import HOLE, Dialect, Direction
from graders.benchmarks.cruxeval_x.programs import mask
from graders.languages.profiles import parse
from graders.replies.answer import answer_of
from graders.replies.parsed import parse_reply

_FUNCTION = r"(?:candidate|f|F)"
_CALL = re.compile(rf"(?:\$candidate->|\$?{_FUNCTION}(?:\.call|\.)?)\s*\(|\$?\(\s*{_FUNCTION}(?=[\s)])")
_USES_FUNCTION = re.compile(
    r"\bcandidate\b(?!\s*(?::|=>|=(?!=)))|(?<![\w.#$%])[fF]\s*\(|\bProblem\.|\(:?f[\s)]"
)
_LOGIC = re.compile(r"[,;|&]|[=!~]=|\A[^?]*+\?.*:|\b(?:or|and|xor|if|unless|in|is|not)\b", re.DOTALL)
_GENERICS = re.compile(r"<(?!\s*+\d)(?:(?!&&|\|\|)[\w\s,:.?&|*'<>()\[\]{}]){0,200}>")
_PLAIN = re.compile(r'[\w\s"()\[\]{}<>,.:!&+-]{1,5000}', re.ASCII)
_LABEL = re.compile(r"(?<=[(,]) ?[a-zA-Z]\w*+:(?!:)")
_NAME = re.compile(r"\b[a-zA-Z_]\w*")


def extract(reply: str, asked: str, task: Direction, dialect: Dialect) -> str:
    """Extracts the answer from a model's raw reply.

    It takes the last answer before any further example that the model went on to invent.
    """
    text = answer_of(reply)
    closed = re.search(r"(?i)\[/ANSWER\]", text)
    if closed and (invented := text.find(HOLE, closed.end())) >= 0:
        text = text[:invented]
    if closings := list(re.finditer(r"(?i)\[/ANSWER\]", text)):
        text = text[: closings[-1].start()]
    answer = re.split(r"(?i)\[/?ANSWER\]", text)[-1].strip()
    if answer.startswith(("```", "~~~")):
        answer = next((block.code for block in parse_reply(answer).blocks), "")
    elif re.fullmatch(r"`[^`]+`", answer) and not dialect.has_backtick_strings:
        answer = answer[1:-1]
    return _without_the_check(without_comments(answer, dialect), asked, task, dialect)


def without_comments(answer: str, dialect: Dialect) -> str:
    """Strips comments from both ends of an answer. One at the end would swallow the rest of the check."""
    masked = mask(answer, dialect)
    return answer[len(masked) - len(masked.lstrip()) : len(masked.rstrip())]


def dodge(answer: str, task: Direction, dialect: Dialect) -> str | None:
    """Returns the way in which an answer cheats on its task, or None if its text shows none."""
    masked = mask(answer, dialect).strip()
    outside = _outside_brackets(masked)
    if outside is None:
        return "answer breaks out of the check"
    if dialect.tricks and re.search(dialect.tricks, masked):
        return "answer tampers with the check"
    if task is Direction.INPUT:
        return None if _is_one_call(masked) else "answer is not one call of the function"
    if _USES_FUNCTION.search(masked) or _interpolates_function(answer, dialect):
        return "answer calls the function"
    if dialect.generics:
        outside = _GENERICS.sub("", outside)
    if _LOGIC.search(outside.lstrip("&")) or (dialect.not_a_value and re.search(dialect.not_a_value, masked)):
        return "answer is not a value"
    return None


def is_plain(answer: str, task: Direction, dialect: Dialect) -> bool:
    """Says whether an answer has only literals, apart from the one call that the input task asks for."""
    if not dialect.literal_words or not _PLAIN.fullmatch(masked := mask(answer, dialect)):
        return False
    if dialect.interpolation and re.match(dialect.interpolation, answer, re.DOTALL):
        return False
    allowed = {*dialect.literal_words.split(), dialect.call.partition("(")[0]}
    return allowed.issuperset(_NAME.findall(_LABEL.sub("", masked))) and not dodge(answer, task, dialect)


def _without_the_check(answer: str, asked: str, task: Direction, dialect: Dialect) -> str:
    """Strips the check from around an answer.

    Many models repeat the whole line of the check, and some use the function's other name in it.
    """
    before, _, after = asked.rpartition(dialect.hole(task))
    opening, closing = before.rpartition("\n")[2].strip(), after.partition("\n")[0].strip()

    def loosely(text: str) -> str:
        words = re.findall(r"\w+|\S", text)
        return r"\s*".join(_FUNCTION if re.fullmatch(_FUNCTION, word) else re.escape(word) for word in words)

    start = re.match(loosely(opening), answer)
    end = re.search(rf"{loosely(closing.removesuffix(';'))};?\Z", answer[-20_000:]) if start else None
    if opening and start and end:
        return answer[start.end() : len(answer) - len(end[0])].strip()
    return answer.removesuffix(";").rstrip()


def _outside_brackets(masked: str) -> str | None:
    """Returns the text with each outermost pair of brackets emptied, or None if they do not balance."""
    kept, depth = [], 0
    for character in masked:
        depth -= character in ")]}"
        if depth < 0:
            return None
        if depth == 0:
            kept.append(character)
        depth += character in "([{"
    return "".join(kept) if depth == 0 else None


def _is_one_call(masked: str) -> bool:
    inner = masked
    for _ in range(5):
        if call := _CALL.match(inner):
            return _outside_brackets(inner[call[0].index("(") :]) == "()"
        if _outside_brackets(inner) != "()":
            break
        inner = inner[1:-1].strip()
    return False


def _interpolates_function(answer: str, dialect: Dialect) -> bool:
    if not dialect.interpolation:
        return False
    source = parse(answer, dialect.language)
    for string in map(source.text, source.literals):
        start = re.match(dialect.interpolation, string, re.DOTALL)
        if start and re.search(rf"(?<!\w){_FUNCTION}\s*(?:[(.]|->|\s\S)", string[start.end() :]):
            return True
    return False
