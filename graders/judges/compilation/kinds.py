"""The kind of a compiler's error, and the name that it is about, in every language."""

import re

from graders.model.kind import Kind

# The first kind that fits wins. Each line is one pattern, or several that say the same in other compilers.
_PATTERNS = {
    Kind.UNUSED: (
        "imported (?:as \\S+ )?and not used|declared (?:and|but) not used|is not used$|argument never used",
        "defined and not used|TS6133",
    ),
    Kind.MUTABILITY: (
        r"E0(?:384|594|596)|CS0(?:191|198|200|131)|CS8852|TS25(?:40|88)|discards qualifiers",
        "(?:assignment|increment|decrement) of (?:read-only|member .* in read-only)"
        "|to (?:static )?final variable",
        "must be (?:final or )?effectively final|cannot be reassigned|reassignment to val|cannot assign to",
        "mutating member on immutable|cannot modify|'let' constant|isn't mutable|is immutable",
    ),
    Kind.OWNERSHIP: (
        r"E0(?:106|261|31[01]|373|382|434|49[59]|50\d|51[05]|52[15]|597|621|700|713|716)",
        "lifetime|captured variable cannot escape|use of deleted function .*(?:unique_ptr|mutex|thread"
        "|atomic)",
        "is not captured|cannot take (?:the )?address",
    ),
    Kind.ACCESS: (
        r"E0(?:36[45]|446|451|603|61[56]|624|658)|CS0(?:122|12[0]|05[0-3])|TS2(?:341|445|459|673)",
        "(?:private|protected) (?:access|within)|is not public|non-static|without object|inaccessible",
        "cannot access|unexported|not exported|weaker access|enclosing instance",
    ),
    Kind.DUPLICATE: (
        r"E0(?:119|124|201|25[2459]|41[56]|428|592)|CS0(?:10[12]|111|128|136)|TS2(?:300|39[35]|440|451|323)",
        "already (?:been )?(?:defined|declared)|[Rr]edefinition|redeclar|[Dd]uplicate|[Mm]ultiple de"
        "|conflict",
        "cannot be overloaded|no new variables|changes meaning|name clash|shadows a|CS0104",
        "[Aa]mbiguous(?! numeric| associated)",
    ),
    Kind.UNIMPLEMENTED: (
        r"E0(?:04[69]|05[03]|18[56]|407)|CS0(?:115|534|535|738)|TS2(?:391|416|420|515)",
        "does not override|cannot (?:override|implement)|overrides nothing|is not abstract"
        "|needs to be abstract",
        "abstract (?:class )?type|is abstract|missing (?:method|function) body|does not conform",
        "no declaration matches|undefined reference|is not allowed to extend sealed|sealed class must have",
    ),
    Kind.CONTROL_FLOW: (
        r"E0(?:00[45]|26[78]|381|572|728)|CS0(?:16[135]|177)|CS403[23]|TS2(?:355|366|448|454)|TS1308",
        "missing return|unreachable|unreported exception|is never thrown|has already been caught|exhaustive",
        "might (?:not|already) have been|must be initialized|not initialized|does not cover|jump to",
        "can throw|suspend(?: |ion )function|dominated by",
    ),
    Kind.WRONG_ARGUMENTS: (
        r"E0(?:023|05[7]|06[013]|107)|CS(?:1501|1729|7036|0305)|TS2(?:55[458]|314|769)",
        "too (?:many|few) (?:arguments|values)|not enough arguments|cannot be applied to given",
        "no suitable (?:method|constructor)|no matching function|no value passed|(?:extra|missing) argument",
        "wrong number of|positional arguments? in format|none of the following|arguments to this function",
        "without template arguments|template argument . is invalid|deduction failed",
    ),
    Kind.NO_SUCH_MEMBER: (
        r"E0(?:026|559|560|609|610)|E0599\]: no |E04(?:12|25|33)\]: .* in (?:module|crate|`)",
        r"CS(?:0117|0426|1061)|TS2(?:305|339|353|551|614|694|724)",
        "has no (?:member|field)|not a member of|no type named|unknown field|in namespace .* does not name",
        "request for member|does not export|no property|does not have any field",
    ),
    Kind.UNDECLARED_NAME: (
        r"E0(?:405|41[12]|42[2456]|43[23]|53[12]|583)|CS0(?:103|234|246)|TS2(?:304|307|503|552|580|66[23])|TS18004",
        "[Cc]annot find|not (?:been )?declared|undeclared|[Nn]ot in scope|undefined(?::| identifier| type)",
        "does not name a type|unknown type name|implicit declaration|unresolved|[Nn]ot found: "
        "|unbound identifier",
        "package .* does not exist|could not import|No such file|Global symbol|Could not find module",
        "incomplete type|declared void|storage size|is not a class, namespace|expected (?:class"
        "|template)-name",
    ),
    Kind.TYPE_MISMATCH: (
        r"E0(?:038|07[02]|11[67]|191|22[03]|27[17]|28[234]|30[8]|36[89]|39[13]|401|423|529|562|57[34]|599|6[0-2]\d|689|746|782|790)",
        r"CS0(?:01[9]|02[139]|03[07]|173|266|31[01]|41[1]|45[23])|CS1(?:503|579|662)|TS2\d{3}",
        "^Found: |missing parameter type|E0(?:121|404)|[Ii]ncompatible|incomparable|mismatch|conver(?:t"
        "|sion)|cannot (?:use|range|slice|index"
        "|infer|call|bind)",
        "(?:bad|invalid) operand|invalid (?:operation|argument|initiali|types?|use|cast)|no match for"
        "|Couldn't match",
        "No instance for|infinite type|be dereferenced|not applicable|(?:array|lvalue) required"
        "|unexpected type",
        "non-local type",
        "nullable|used as (?:a )?(?:value|function)|is not (?:an? )?(?:type|function|interface|constant"
        "|expression)",
        "return values|multiple-value|non-boolean|deleted function|constraint|static assertion"
        "|forbids comparison",
        "is a pointer|array type|generic array|within bounds|cannot be (?:applied|used|safely cast)"
        "|subscripted",
        "must be (?:unwrapped|a number)|optional type|type inference|return-statement|does not (?:satisfy"
        "|implement)",
    ),
    Kind.SYNTAX: (
        r"(?i:syntax|pars(?:e|ing)|expect(?:ed|ing)|unclosed|unterminated|unmatched|illegal|indentation)",
        r"CS1\d{3}|CS8803|CS0(?:106|116)|TS1\d{3,4}\b|E0(?:4[0-4]\d|58[45]|75\d|76\d)|TabError",
        "not a statement|stray|missing|delimiter|invalid|without|not allowed|only allowed|unknown start"
        "|outside",
        "receiver|qualified-id|unnamed classes|implicitly declared classes|should be declared in a file"
        "|literal|too large",
        "with no type|type defaults to|orphaned|unknown (?:character|prefix)|reserved",
    ),
}
_SYNTAX_FIRST = re.compile(
    r"(?i)syntax ?error|parse error|(?:Indentation|Tab)Error|mismatched closing|expected one of"
)
_COMPILED = {kind: re.compile("|".join(patterns)) for kind, patterns in _PATTERNS.items()}

_QUOTED = r"""(?<!\w)[‘`'"]([^’`'"\n]{1,100})[’`'"]"""
_NAMES = tuple(
    map(
        re.compile,
        (
            r"\n\s*symbol\s*: +\w+ (?:<.*?>)?([\w$]+)",
            rf"(?:member named|member|definition for|named|no field|any field named) {_QUOTED}",
            r"(?:field or method|unknown field|undefined:|not used:|could not import|not found: \w+"
            r"|Not found:(?: type)?|reference:) ([\w./-]+)",
            r"error: (?:package|value) ([\w.]+) ",
            r"error: ([^\s:]+): No such file",
            r"(?i:not in scope):\s+(?:type constructor or class )?‘?([\w.']+)",
            r"(\S+): unbound identifier",
            r"(?:variable|method|class|exception) ([\w$]+)(?:\(.*\))?(?:;| is| might|$)",
            _QUOTED,
        ),
    )
)
_NAMED_KINDS = (Kind.UNDECLARED_NAME, Kind.NO_SUCH_MEMBER, Kind.UNUSED, Kind.DUPLICATE, Kind.ACCESS)


def kind_and_name(message: str, text: str, source_line: str) -> tuple[Kind, str]:
    """Classifies an error by its one-line message, its whole text, and the line of code that it points at."""
    message = message[:500]
    if _SYNTAX_FIRST.search(message):
        return Kind.SYNTAX, ""
    # Quoted names are blanked, since a program's own names may hold any word. They are kept for a deleted
    # function, where a standard name tells what was deleted.
    wording = (
        message
        if "deleted function" in message
        else re.sub(r"‘[^’]*’|(?<=[ (])'[^']*'|(?<=`)[^` ]*(?=`)", "_", message)
    )
    kind = next((kind for kind, pattern in _COMPILED.items() if pattern.search(wording)), Kind.OTHER)
    if kind not in _NAMED_KINDS:
        return kind, ""
    name = _name(message, text)
    if kind is Kind.UNDECLARED_NAME and _is_member(name, message, source_line):
        return Kind.NO_SUCH_MEMBER, name
    return kind, name


def _name(message: str, text: str) -> str:
    places = (text[:2000], *[f"error: {message}"] * (len(_NAMES) - 1))
    if "scope:" in message:
        places = (text[:2000],) * len(_NAMES)
    matches = (pattern.search(place) for pattern, place in zip(_NAMES, places, strict=True))
    return next((match[1] for match in matches if match), "")


def _is_member(name: str, message: str, source_line: str) -> bool:
    """Returns whether an unknown name is a member of something.

    Java, Kotlin, Go and Rust report a missing member in the same words as any other unknown name.
    """
    if message.startswith("undefined: "):
        return "." in name
    if "unresolved import" in message:
        return name.startswith("std::")
    if not name or not message.startswith(("cannot find symbol", "unresolved reference")):
        return False
    before = re.findall(rf"(\.|::)?\b{re.escape(name)}\b", source_line[:2000])
    return bool(before) and all(before)
