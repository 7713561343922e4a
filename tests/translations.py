"""Five functions, their bodies in every language, and a scripted model that knows them."""

import json
import re

from graders.benchmarks.cruxeval_x import dialects
from tests.support import fenced

HARD_TEXT = "a\"b'c\\d\\n$e ${f} #{g} @h %s `i` \\(j)\n\tk é 中 😀 ???? ``` */ \x1b"
FUNCTIONS = {
    "bytes": ("def f(text):\n    return list(text.encode())", repr(HARD_TEXT)),
    "join": ("def f(text, tail):\n    return text + tail", f"{HARD_TEXT!r}, '!'"),
    "sum": ("def f(nums):\n    return sum(nums)", "[1, 2, 3]"),
    "less": ("def f(a, b):\n    return a < b", "1, 2"),
    "entry": ("def f(name, n):\n    return {name: n + 1}", "'k', 4"),
}
BODIES = {
    "cpp": (
        "std::vector<long> r; for (unsigned char c : text) r.push_back(c); return r;",
        "return text + tail;",
        "return std::accumulate(nums.begin(), nums.end(), 0L);",
        "return a < b;",
        "return {{name, n + 1}};",
    ),
    "csharp": (
        "return Encoding.UTF8.GetBytes(text).Select(b => (long)b).ToList();",
        "return text + tail;",
        "return nums.Sum();",
        "return a < b;",
        "return new() { [name] = n + 1 };",
    ),
    "d": (
        "long[] r; foreach (char c; text) r ~= c; return r;",
        "return text ~ tail;",
        "return nums.sum;",
        "return a < b;",
        "return [name: n + 1];",
    ),
    "go": (
        "r := []int{}; for _, c := range []byte(text) { r = append(r, int(c)) }; return r",
        "return text + tail",
        "s := 0; for _, n := range nums { s += n }; return s",
        "return a < b",
        "return map[string]int{name: n + 1}",
    ),
    "java": (
        "var r = new ArrayList<Long>();\n"
        "for (byte b : text.getBytes(java.nio.charset.StandardCharsets.UTF_8)) r.add(b & 255L);\nreturn r;",
        "return text + tail;",
        "return nums.stream().mapToLong(n -> n).sum();",
        "return a < b;",
        "return new HashMap<>(Map.of(name, n + 1));",
    ),
    "julia": ("Int64.(codeunits(text))", "text * tail", "sum(nums)", "a < b", "Dict(name => n + 1)"),
    "javascript": (
        "return unescape(encodeURI(text)).split('').map(c => c.charCodeAt(0));",
        "return text + tail;",
        "return nums.reduce((a, b) => a + b, 0);",
        "return a < b;",
        "return {[name]: n + 1};",
    ),
    "lua": (
        "return {text:byte(1, -1)}",
        "return text .. tail",
        "local s = 0\nfor _, n in ipairs(nums) do s = s + n end\nreturn s",
        "return a < b",
        "return {[name] = n + 1}",
    ),
    "php": (
        "return array_values(unpack('C*', $text));",
        "return $text . $tail;",
        "return array_sum($nums);",
        "return $a < $b;",
        "return [$name => $n + 1];",
    ),
    "perl": (
        "utf8::encode($text); return [unpack 'C*', $text];",
        "return $text . $tail;",
        "my $s = 0; $s += $_ for @$nums; return $s;",
        "return $a < $b ? 1 : 0;",
        "return {$name => $n + 1};",
    ),
    "r": (
        "as.numeric(charToRaw(text))",
        "paste0(text, tail)",
        "sum(nums)",
        "a < b",
        "setNames(list(n + 1), name)",
    ),
    "ruby": ("text.bytes", "text + tail", "nums.sum", "a < b", "return {name => n + 1}"),
    "racket": (
        "(bytes->list (string->bytes/utf-8 text))",
        "(string-append text tail)",
        "(apply + nums)",
        "(< a b)",
        "(hash name (+ n 1))",
    ),
    "rust": (
        "text.bytes().map(i64::from).collect()",
        "text + &tail",
        "nums.iter().sum()",
        "a < b",
        "BTreeMap::from([(name, n + 1)])",
    ),
    "scala": (
        'text.getBytes("UTF-8").map(_ & 255L).toList',
        "text + tail",
        "nums.sum",
        "a < b",
        "Map(name -> (n + 1))",
    ),
    "bash": (
        'echo $(printf %s "$text" | od -An -v -tu1)',
        'printf %s "$text$tail"',
        "local s=0; for n in $nums; do s=$((s + n)); done; echo $s",
        "if ((a < b)); then echo true; else echo false; fi",
        'printf %s "$name,$((n + 1))"',
    ),
    "swift": (
        "return text.utf8.map { Int($0) }",
        "return text + tail",
        "return nums.reduce(0, +)",
        "return a < b",
        "return [name: n + 1]",
    ),
}
BODIES["typescript"] = BODIES["javascript"]


def write_functions(path, functions=FUNCTIONS):
    """Each is its code, its input and any output."""
    rows = (
        {"id": key, **dict(zip(("code", "input", "output"), f, strict=False))} for key, f in functions.items()
    )
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path


def task_of(asked):
    """The function's name, the language and the signature."""
    task = asked.prompt.partition("Translate this Python function")[2]
    code, language, signature = re.search(r"(?s)```python\n(.*?)\n```.*?```(\w+)\n(.*?)\n```", task).groups()
    return next((key for key, f in FUNCTIONS.items() if f[0] == code), code), language, signature


def right_body(key, language):
    return BODIES[language][list(FUNCTIONS).index(key)]


def reply(language, signature, body):
    lines = "".join(f"    {line}\n" for line in body.split("\n"))
    end = dialects.BY_LANGUAGE[language].notation.end
    return "Here it is.\n" + fenced(language, f"{signature}\n{lines}{end}")


def right(asked):
    key, language, signature = task_of(asked)
    return reply(language, signature, right_body(key, language))
