"""Writes frames, without a model. A frame is all of a problem's program except the function's body."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from graders.benchmarks.cruxeval_x import answers, programs
from graders.benchmarks.cruxeval_x.dialect import HOLE, Dialect, Direction
from graders.benchmarks.cruxeval_x.function.inference import Typed
from graders.benchmarks.cruxeval_x.function.observation import ObservedCall
from graders.benchmarks.cruxeval_x.literals import literal, type_name
from graders.benchmarks.cruxeval_x.notation import InexpressibleError, filled
from graders.benchmarks.cruxeval_x.translation.names import parameter_names
from graders.model.details import Details, StoredDetails

VARIED = 8


class Frame(Details):
    """A function's signature and checks in one language."""

    signature: str = ""
    helper: str = ""
    check: str
    varied: Sequence[Sequence[str]] = ()
    """The checks on varied inputs, each with the same assertion in Python."""

    def stored(self) -> StoredDetails:
        """Returns the frame as JSON data, including the fields that have their default values.

        Earlier releases stored it so, and resuming one of their builds must not change its problems.
        """
        return self.model_dump(mode="json")

    def tail(self, dialect: Dialect, checks: Sequence[str] = ()) -> str:
        return filled(dialect.notation.tail, helper=self.helper, checks="\n".join(checks or [self.check]))

    def questions(self, dialect: Dialect) -> dict[str, str]:
        """Returns the tail with a hole for the input and one for the output, under the dataset's keys."""
        tail = self.tail(dialect)
        places = programs.slots(tail, dialect)
        return {
            f"{task}_reasoning": programs.with_hole(tail, places[task], task, dialect) for task in Direction
        }


def frame(typed: Typed, dialect: Dialect) -> Frame:
    """Writes a function's signature and checks in a language. Raises InexpressibleError if it cannot."""
    notation = dialect.notation
    names = parameter_names([name for name, _ in typed.parameters])
    types = [type_ for _, type_ in typed.parameters]
    result = type_name(typed.result, notation)
    own_check = notation.forms[typed.result.kind].check

    def check(example: ObservedCall) -> str:
        arguments = [
            filled(notation.argument, name=name, value=literal(value, type_, notation))
            for name, value, type_ in zip(names, example.arguments, types, strict=True)
        ]
        value = literal(example.result, typed.result, notation)
        if notation.as_text and notation.as_text(example.result).endswith("\n"):
            raise InexpressibleError("a result that ends in a newline")
        return _check(own_check or notation.check, notation.separator.join(arguments), value, dialect)

    def varied() -> Iterator[list[str]]:
        for example in typed.varied:
            with suppress(InexpressibleError):
                yield [check(example), str(example)]

    parameters = notation.parameter_separator.join(
        filled(notation.parameter, name=name, type=type_name(type_, notation), position=str(position))
        for position, (name, type_) in enumerate(zip(names, types, strict=True), 1)
    )
    written_frame = Frame(
        signature=filled(notation.signature, parameters=parameters, result=result),
        helper="" if own_check else notation.helper,
        check=check(typed.example),
        varied=list(islice(varied(), VARIED)),
    )
    return _gradable(written_frame, dialect)


def as_given(arguments: str, result: str, dialect: Dialect) -> Frame:
    """Writes a Python frame from the user's own text for the arguments and the result."""
    return _gradable(Frame(check=_check(dialect.notation.check, arguments, result, dialect)), dialect)


def head(imports: Sequence[str], code: str, dialect: Dialect) -> str:
    """Writes a program up to its tail. In some languages, the tail has the function's closing brace."""
    notation = dialect.notation
    lines = [*notation.header.split("\n"), *imports]
    opening = "\n".join(notation.imports(lines, programs.mask(code, dialect)))
    if closes_the_function(dialect):
        code = code.removesuffix("}").rstrip()
    if notation.wrapper:
        code = f"{notation.wrapper}\n{textwrap.indent(code, '    ')}"
    return f"{opening.strip()}\n\n{code}\n".lstrip()


def closes_the_function(dialect: Dialect) -> bool:
    return dialect.marker.lstrip().startswith("}")


def _check(template: str, arguments: str, value: str, dialect: Dialect) -> str:
    return filled(template, call=dialect.call.replace(HOLE, arguments), value=value)


def _gradable(written_frame: Frame, dialect: Dialect) -> Frame:
    """Returns the frame if grading can find and accept both its answers, or raises InexpressibleError."""
    tail = written_frame.tail(dialect)
    places = programs.slots(tail, dialect)
    if len(places) < len(Direction) or re.search(f"{re.escape(HOLE)}|```", tail):
        raise InexpressibleError("a value that reads as part of the check")
    for task, place in places.items():
        if dodge := answers.dodge(tail[place], task, dialect):
            raise InexpressibleError(f"a reference that grading refuses ({dodge})")
    return written_frame
