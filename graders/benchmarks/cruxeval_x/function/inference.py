"""Infers a function's types from the values that it takes and returns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from graders.benchmarks.cruxeval_x.function.observation import Observation, ObservedCall
from graders.benchmarks.cruxeval_x.values import Type, ValueKind, type_of, united

_FILLINGS = ((ValueKind.STR, ValueKind.INT), (ValueKind.STR, ValueKind.STR), (ValueKind.INT, ValueKind.INT))


@dataclass(frozen=True)
class Typed:
    """A function's inferred types, with the examples that fit them."""

    parameters: Sequence[tuple[str, Type]]
    result: Type
    example: ObservedCall
    varied: Sequence[ObservedCall]
    """The varied examples that fit the types, with as many different results as possible at the front."""

    @property
    def tells_a_constant(self) -> bool:
        """Says whether some varied input gives another result, so that a constant would not pass."""
        return any(observed.result != self.example.result for observed in self.varied)


def guesses(example: ObservedCall) -> list[tuple[Type, ...]]:
    """Returns the types that the arguments may have, likeliest first.

    There are several guesses when an empty container or None leaves a type open.
    """
    argument_types = [type_of(value) for value in example.arguments]
    known = [
        _completed(argument_type, [*argument_types, type_of(example.result)])
        for argument_type in argument_types
    ]
    candidates = (
        tuple(partial_type.filled(*filling) for partial_type in types)
        for types in (known, argument_types)
        for filling in _FILLINGS
    )
    return list(dict.fromkeys(candidates))


def infer(observation: Observation) -> Typed:
    """Chooses a function's types: the first guess on which it works about as often as on the best one."""
    example = ObservedCall.of(observation.arguments, observation.result)
    varied = [ObservedCall.of(*pair) for pair in observation.varied]
    working = {
        types: [observed for observed in varied if all(map(Type.holds, types, observed.arguments))]
        for types in guesses(example)
    }
    most = max(map(len, working.values()))
    types, varied = next(
        (types, observations) for types, observations in working.items() if len(observations) >= 0.7 * most
    )
    result = _completed(
        type_of(example.result), [*(type_of(observed.result) for observed in varied), *types]
    ).filled()
    fitting = [observed for observed in varied if result.holds(observed.result)]
    return Typed(
        list(zip(observation.parameters, types, strict=True)), result, example, _diverse(example, fitting)
    )


def _completed(type_: Type, hints: Iterable[Type]) -> Type:
    for hint in hints:
        if (wider := united(type_, hint)).refines(type_):
            type_ = wider
    return type_


def _diverse(example: ObservedCall, varied: Sequence[ObservedCall]) -> list[ObservedCall]:
    by_result: dict[str, list[ObservedCall]] = {}
    for observed in sorted(varied, key=lambda observed: observed.result == example.result):
        by_result.setdefault(repr(observed.result), []).append(observed)
    return [observed for turn in zip_longest(*by_result.values()) for observed in turn if observed]
