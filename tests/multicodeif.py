"""A few MultiCodeIF problems that need a judge, with replies and a published round of self-repair."""

from tests.support import fenced, prompt_of, write_json, write_replies

GROUP = "algorithm_type"
CODES = [f"def f(n):\n    return {body}" for body in ("f(n - 1) + 3 if n else 0", "n * 3", "n + n + n")]


def request(code):
    """The publishers' request for a repair, in outline."""
    return f"You were asked for code.\n## previous code\n{code}\nPlease regenerate it.\n"


def write_rounds(root, passed):
    """Returns the paths of the prompts, of wren's replies, and of the round that shows which have passed."""
    kind = {"category": "algorithm", "constraint": "type", "answer": "recursion"}
    prompts = [{"id": n, "prompt": prompt_of(GROUP, n), **kind} for n in range(1, len(CODES) + 1)]
    entries = [
        {
            "id": each["id"],
            "response": [[each["prompt"], code] if ok else [request(code) + each["prompt"], "x = 1"]],
        }
        for each, code, ok in zip(prompts, CODES, passed, strict=True)
    ]
    return (
        write_json(root / f"prompts/single_level/{GROUP}.json", prompts),
        write_replies(root / "single_level/wren", GROUP, [fenced("python", code) for code in CODES]),
        write_json(root / f"R1/wren/{GROUP}_wren_20260102_120000.json", entries),
    )


def by_recursion(asked):
    """A judge's script."""
    return (
        "It calls itself.\nVERDICT: PASS"
        if "f(n - 1)" in asked.prompt
        else "It does not recur.\nVERDICT: FAIL"
    )
