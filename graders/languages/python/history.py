"""What Python gained in which version."""

from graders.languages.history import History, api, code, error, literal, text

HISTORY = History(
    "Python",
    asks=r"\bpython(?: version)?[ (>=\"v]{0,6}(3\.\d\d?)\b",
    features=(
        code("3.8", r"\w\s*:=|, /[,)]", "assignment expressions or positional-only parameters"),
        code("3.10", r"^\s*match [^=]+:\s*$", "a match statement"),
        code("3.11", r"^\s*except\s*\*", "except*"),
        code("3.11", r"\w\[(?:[^\[\]]*, )?\*\w|\*\w+: \*\w", "variadic generics"),
        code("3.12", r"^\s*type \w+\s*(?:\[.*\]\s*)?=", "a type statement"),
        code("3.12", r"\b(?:def|class) \w+\[", "type parameter syntax"),
        error("3.12", r"f-string expression part cannot include", "a backslash or comment in an f-string"),
        text(
            "3.12",
            r"""(?i)\b(?:fr?|rf)(["'])(?:(?!\1).)*\{(?:(?!\1)[^{}])*\1(?:(?!\1).)*\1[^{}]*\}""",
            "an f-string's own quotes inside it",
        ),
        text("3.12", r"""\bf["'][^"']*\{\s*$""", "a line break in an f-string's field"),
        code("3.13", r"\b(?:def|class|type) \w+\[[^\]]*=", "defaults of type parameters"),
        literal("3.14", r"(?i)^(?:tr?|rt)[\"']", "template strings"),
        code("3.14", r"^\s*except [\w.]+(?:, ?(?:\w+\.)*[A-Z]\w+)+:", "except without parentheses"),
        code("3.15", r"^\s*lazy (?:import|from) ", "lazy imports"),
        error("3.15", r"unpacking cannot be used in (?:dict )?comprehension", "unpacking in a comprehension"),
        api("3.8", "math.prod math.comb math.perm math.isqrt math.dist shlex.join functools.cached_property"),
        api("3.8", "functools.singledispatchmethod importlib.metadata multiprocessing.shared_memory"),
        api("3.8", "typing.Literal typing.Final typing.final typing.Protocol typing.TypedDict"),
        api("3.8", "typing.runtime_checkable typing.get_args typing.get_origin typing.SupportsIndex"),
        api("3.8", "statistics.fmean statistics.geometric_mean statistics.multimode statistics.quantiles"),
        api("3.8", "statistics.NormalDist mock.AsyncMock unittest.IsolatedAsyncioTestCase .fromisocalendar"),
        api("3.9", "math.lcm math.nextafter math.ulp random.randbytes typing.Annotated ast.unparse"),
        api("3.9", "argparse.BooleanOptionalAction .is_relative_to .with_stem"),
        api("3.10", "statistics.correlation statistics.covariance statistics.linear_regression"),
        api("3.10", "contextlib.aclosing dataclasses.KW_ONLY typing.Concatenate types.NoneType"),
        api("3.11", "typing.LiteralString typing.Required typing.TypeVarTuple typing.Unpack"),
        api("3.11", "typing.assert_never contextlib.chdir hashlib.file_digest asyncio.Runner"),
        api("3.9", "zoneinfo graphlib .removeprefix .removesuffix functools.cache asyncio.to_thread"),
        api("3.10", "itertools.pairwise int.bit_count typing.TypeAlias typing.ParamSpec typing.TypeGuard"),
        api("3.11", "tomllib typing.Self typing.Never enum.StrEnum math.cbrt math.exp2 datetime.UTC"),
        api("3.11", "asyncio.TaskGroup asyncio.timeout operator.call typing.NotRequired"),
        api("3.12", "batched sumprod int.is_integer Fraction.is_integer typing.override PosixPath.walk"),
        api("3.12", "random.binomialvariate calendar.Month calendar.Day abc.Buffer"),
        api("3.13", "copy.replace math.fma typing.ReadOnly typing.TypeIs warnings.deprecated statistics.kde"),
        api("3.14", "heapq.heapify_max heapq.heappush_max heapq.heappop_max heapq.heapreplace_max"),
        api(
            "3.14", "heapq.heappushpop_max functools.Placeholder uuid.uuid7 annotationlib string.templatelib"
        ),
    ),
    unknown_when_run=(
        r"Error: (?:module|type object) '(?:[\w.]+\.)?(?P<owner>\w+)' has no attribute '(?P<name>\w+)'",
        r"AttributeError: '(?!NoneType)(?:[\w.]+\.)?(?P<owner>\w+)' object has no attribute '(?P<name>\w+)'",
        r"ImportError: cannot import name '(?P<name>\w+)' from '(?:[\w.]+\.)?(?P<owner>\w+)'",
        r"ModuleNotFoundError: No module named '(?P<name>[\w.]+)'",
        r"NameError: name '(?P<name>batched|sumprod)' is not defined",
        r"TypeError: (?:[\w.]+\.)?(?P<owner>\w+)\(\) (?:takes no|got an unexpected) (?P<name>keyword)",
    ),
)
