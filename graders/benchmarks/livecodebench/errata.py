"""Lists the problems that LiveCodeBench's publishers call flawed, by id or by title."""

_FLAWS = {
    "several answers are right, and its tests accept only one": """
        abc311_c abc326_d abc327_b abc333_e abc343_a abc343_e abc362_c arc185_c
        find-words-containing-character find-the-peaks generate-binary-strings-without-adjacent-zeros""",
    "it is interactive, and its tests are not": "abc337_e abc355_e",
    "its publishers say that its tests are wrong": """
        abc350_c arc189_a apply-operations-to-make-string-empty most-frequent-ids""",
}


def flaw(key: str, title: str) -> str:
    return next((flaw for flaw, names in _FLAWS.items() if {key, title} & set(names.split())), "")
