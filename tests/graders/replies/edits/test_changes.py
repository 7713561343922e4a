"""Reading a reply as changes to a project."""

import time

import pytest

from graders.model.suite import Project
from graders.replies.edits import Edited, EditForm, read_changes
from tests.support import fenced
from toolchains.blob import Blob
from toolchains.tree import Tree, TreeFile

CALC = "def add(a, b):\n    return a - b\n\n\ndef mul(a, b):\n    return a * b\n"
MENDED = CALC.replace("a - b", "a + b")
WHOLE = fenced("python", MENDED.rstrip())
HUNK = "@@ -1,2 +1,2 @@\n def add(a, b):\n-    return a - b\n+    return a + b"
DIFF = f"--- a/calc.py\n+++ b/calc.py\n{HUNK}"
USAGE = fenced("python", "from calc import add\n\nprint(add(1, 2))")
TWO_FILES = {"calc.py": CALC, "text.py": "def shout(word):\n    return word\n"}


def block(old, new):
    return f"<<<<<<< SEARCH\n{old}\n=======\n{new}\n>>>>>>> REPLACE".replace("SEARCH\n\n=", "SEARCH\n=")


def patch(body):
    return f"*** Begin Patch\n{body}\n*** End Patch"


def read(reply, files=TWO_FILES, language="python", **project):
    return read_changes(reply, Project(Tree.of(files), **project), language)


FIX = block("    return a - b", "    return a + b")
RESULT = fenced("python", "# calc.py\ndef add(a, b):\n    return a + b")
CLINE = FIX.replace("<", "-").replace(">", "+")
MENDING = {
    "name before the fence": f"calc.py\n{WHOLE}",
    "name as a heading": f"### 1. **File: `./calc.py`** (updated)\n\n{WHOLE}",
    "name in the info": fenced("python:calc.py", MENDED),
    "name as a title": fenced('python title="calc.py"', MENDED),
    "name in a comment": fenced("python", f"# calc.py\n{MENDED}"),
    "name in a wrapper": f'<file path="calc.py">\n{MENDED}</file>',
    "name with a made-up folder": f"path/to/calc.py\n{WHOLE}",
    "name in a sentence": f"Here is the new `calc.py`, with the sign mended:\n{WHOLE}",
    "no tag": f"calc.py\n{fenced('', MENDED)}",
    "no name": WHOLE,
    "a heading that is no file": f"**Calculator.add**\n{WHOLE}",
    "no fence": MENDED,
    "an example after it": f"calc.py\n{WHOLE}\nYou can use calc.py like this:\n{USAGE}",
    "an example without words": f"{WHOLE}\n{USAGE}",
    "a command after it": f"calc.py\n{WHOLE}\ncalc.py\n{fenced('bash', 'python calc.py')}",
    "a draft before it": f"calc.py\n{fenced('python', CALC)}\nOops, again.\n\ncalc.py\n{WHOLE}",
    "a warning after it": f"{WHOLE}\nThe buggy version was:\n{fenced('python', CALC)}",
    "reasoning": f"<think>\ntext.py\n{WHOLE}\n{block('x', 'y')}\n</think>\ncalc.py\n{WHOLE}",
    "search and replace": f"calc.py\n{fenced('python', FIX)}",
    "diff-fenced": fenced("python", f"calc.py\n{FIX}"),
    "a block without a fence": f"calc.py\n{FIX}",
    "a block without a name": fenced("", FIX),
    "a block in a diff's fence": f"calc.py\n{fenced('diff', FIX)}",
    "a block for the other file": f"text.py\n{fenced('', FIX)}",
    "a slip in the name": f"calcs.py\n{fenced('', FIX)}",
    "a block without its indentation": block("return a - b", "return a + b"),
    "a block with a blank first line": block("\ndef add(a, b):\n    return a - b", MENDED.split("\n\n")[0]),
    "a block with dots": block(
        "    return a - b\n...\n    return a * b", "    return a + b\n...\n    return a * b"
    ),
    "a block that a divider ends": FIX.replace(">>>>>>> REPLACE", "======="),
    "a block and a quotation": f"In calc.py:\n{fenced('python', CALC)}\ncalc.py\n{fenced('', FIX)}\n{USAGE}",
    "a failed block and then the file": f"calc.py\n{fenced('', block('x', 'y'))}\n\ncalc.py\n{WHOLE}",
    "a named quotation and a block": f"calc.py\n{fenced('python', 'return a - b  # here')}\ncalc.py\n{FIX}",
    "a loose quotation and a block": f"calc.py\n{fenced('python', 'return a-b')}\ncalc.py\n{FIX}",
    "a block and its result": f"calc.py\n{FIX}\nNow:\n{RESULT}",
    "the result and its diff": f"{RESULT}\n{fenced('diff', DIFF)}",
    "a note for a file": f"calc.py\n{WHOLE}\ntext.py\n{fenced('python', '# stays as it is')}",
    "an example with a name": f"calc.py\n{WHOLE}\nExample usage:\ndemo.py\n{USAGE}",
    "a block twice": f"calc.py\n{FIX}\nIn short:\n\ncalc.py\n{FIX}",
    "a block and its diff": f"calc.py\n{FIX}\nAs a diff:\n{fenced('diff', DIFF)}",
    "a block of Cline's": f"<replace_in_file>\n<path>calc.py</path>\n<diff>\n{CLINE}\n</diff>",
    "a block of Cline's in a fence": f"calc.py\n{fenced('diff', CLINE)}",
    "a file of Cline's": f"<write_to_file>\n<path>calc.py</path>\n<content>\n{MENDED}</content>",
    "a diff in a command": fenced("bash", f"cd repo\ngit apply <<'EOF'\n{DIFF}\nEOF\npytest"),
    "a diff in a pipe": fenced("sh", f"cat <<END | patch -p1\n{DIFF}\nEND"),
    "a fenced diff": fenced("diff", DIFF),
    "a diff without a tag": fenced("", DIFF),
    "a diff in a list": "1. Apply:\n" + "".join(f"   {line}\n" for line in fenced("diff", DIFF).split("\n")),
    "a bare diff": f"diff --git a/calc.py b/calc.py\nindex 12ab..34cd 100644\n{DIFF}\n",
    "a diff in prose": f"Apply this:\n\n{DIFF}\n\n- It mends the sign.\n- That is all.",
    "a diff from a mail": f"Subject: Mend\n---\n calc.py | 2 +-\n\n{DIFF}\n-- \n2.39.0\n",
    "a diff with wrong numbers": fenced("diff", DIFF.replace("-1,2 +1,2", "-40,7 +41,9")),
    "a diff without numbers": fenced("diff", DIFF.replace("-1,2 +1,2", "...")),
    "a diff without names": fenced("diff", "-    return a - b\n+    return a + b"),
    "a diff that lost a space": fenced("diff", DIFF.replace(" def", "def")),
    "a diff of a backup": f"--- calc.py.orig\t2020-01-01\n+++ calc.py\t2020-01-02\n{HUNK}",
    "a diff twice": f"{fenced('diff', DIFF)}\nAgain:\n{fenced('diff', DIFF)}",
    "the file and then its diff": f"calc.py\n{WHOLE}\nThe change:\n{fenced('diff', DIFF)}",
    "a patch": patch("*** Update File: calc.py\n@@ def add(a, b):\n-    return a - b\n+    return a + b"),
    "a patch in a command": fenced(
        "bash",
        "apply_patch <<'EOF'\n"
        + patch("*** Update File: calc.py\n-    return a - b\n+    return a + b")
        + "\nEOF",
    ),
    "a reply with CRLF": f"calc.py\n{fenced('python', FIX)}\n".replace("\n", "\r\n"),
}


@pytest.mark.parametrize("reply", MENDING.values(), ids=MENDING)
def test_each_way_to_write_a_change_gives_the_same_file(reply):
    assert read(reply) == Edited({"calc.py": MENDED})


@pytest.mark.parametrize(
    "reply", ["I cannot help with that.", f"Run it:\n{USAGE}", f"Try calc.py:\n{USAGE}", ""]
)
@pytest.mark.parametrize("files", [TWO_FILES, {"calc.py": CALC}])
def test_a_reply_without_a_solution_changes_nothing(reply, files):
    assert read(reply, files) == Edited()


def test_one_function_without_a_name_leaves_the_rest_of_its_file():
    names = {}
    exec(read(fenced("python", "def add(a, b):\n    return a + b")).changes["calc.py"], names)
    assert (names["add"](2, 3), names["mul"](2, 3)) == (5, 6)


def test_one_method_without_a_name_goes_into_its_class():
    names, given = (
        {},
        "class Box:\n    def one(self):\n        return 0\n\n    def two(self):\n        return 2\n",
    )
    exec(read(fenced("python", "def one(self):\n    return 1"), {"box.py": given}).changes["box.py"], names)
    assert (names["Box"]().one(), names["Box"]().two()) == (1, 2)


def test_a_function_without_a_name_keeps_what_it_uses_of_its_file():
    names, given = {}, "import math\n\nSTEP = 2\n\ndef root(n):\n    pass\n"
    reply = fenced("python", "def root(n):\n    return math.isqrt(n) + STEP")
    exec(read(reply, {"root.py": given}).changes["root.py"], names)
    assert names["root"](9) == 5


def test_the_replys_own_tests_go_into_no_file():
    reply = fenced("python", "from calc import add\n\ndef test_add():\n    assert add(1, 2) == 3")
    assert read(reply, {"calc.py": CALC}) == Edited()


def test_a_loose_line_is_a_doubt():
    edited = read(f"Change the line in calc.py to:\n{fenced('python', 'return a + b')}")
    assert not edited.changes
    assert "return a + b" in edited.doubt


def test_what_looks_like_an_excerpt_is_the_file_in_the_second_reading():
    edited = read(f"calc.py\n{WHOLE}\ntext.py\n{fenced('python', '# emptied')}")
    assert edited.literal == {"calc.py": MENDED, "text.py": "# emptied\n"}


def test_a_reply_that_was_asked_for_whole_files_is_taken_literally():
    reply = f"calc.py\n{WHOLE}\ntext.py\n{fenced('python', '# stays')}"
    changes = read_changes(reply, Project(Tree.of(TWO_FILES)), "python", {EditForm.WHOLE}).changes
    assert changes["text.py"] == "# stays\n"


def test_another_part_of_a_file_after_its_edit_is_a_doubt():
    assert "calc.py" in read(f"calc.py\n{FIX}\n{RESULT.replace('a + b', 'b + a')}").doubt


def test_a_repeated_insertion_is_made_once():
    reply = f"f.txt\n{block('a', 'a' + chr(10) + 'b')}\n" * 2
    assert read(reply, {"f.txt": "a\n"}).changes == {"f.txt": "a\nb\n"}


def test_a_repeated_block_changes_the_next_equal_place():
    assert read(f"f.txt\n{block('a', 'b')}\n" * 2, {"f.txt": "a\na\n"}).changes == {"f.txt": "b\nb\n"}


def test_aiders_form_allows_no_repeat_and_no_other_markers():
    project = Project(Tree.of(TWO_FILES))
    assert read_changes(f"calc.py\n{FIX}\n" * 2, project, "python", {EditForm.SEARCH_REPLACE}).problems
    assert read_changes(f"calc.py\n{CLINE}", project, "python", {EditForm.SEARCH_REPLACE}) == Edited()


def test_a_script_that_applies_a_diff_is_a_file():
    script = f"git apply <<EOF\n{DIFF}\nEOF"
    assert read(f"mend.sh\n{fenced('bash', script)}").changes == {"mend.sh": f"{script}\n"}


def test_two_names_are_two_files():
    reply = f"pkg/calc.py\n{WHOLE}\ncalc.py\n{fenced('python', 'from pkg.calc import add')}"
    assert read(reply).changes == {"pkg/calc.py": MENDED, "calc.py": "from pkg.calc import add\n"}


def test_a_block_whose_file_is_unknown_is_a_doubt():
    edited = read(fenced("python", "def other():\n    return 1"))
    assert not edited.changes
    assert "def other" in edited.doubt


def test_a_header_and_its_source_are_told_apart_by_the_include():
    header, source = (
        "#pragma once\nint twice(int n);",
        '#include "twice.h"\nint twice(int n) { return 2 * n; }',
    )
    reply = f"{fenced('cpp', header)}\n{fenced('cpp', source)}"
    edited = read(reply, {"twice.h": "", "twice.cpp": '#include "twice.h"\n'}, "cpp")
    assert edited == Edited({"twice.h": f"{header}\n", "twice.cpp": f"{source}\n"})


def test_one_fence_may_hold_several_files():
    reply = fenced("python", f"# pkg/one.py\nONE = 1\n\n# calc.py\n{MENDED}")
    assert read(reply).changes == {"pkg/one.py": "ONE = 1\n", "calc.py": MENDED}


def test_a_file_need_not_be_source_code():
    reply = f"**data/rates.json**\n{fenced('json', '{}')}\nMakefile\n{fenced('make', 'all:')}"
    assert read(reply).changes == {"data/rates.json": "{}\n", "Makefile": "all:\n"}


def test_a_name_may_lack_its_folders():
    assert read(f"calc.py\n{WHOLE}", {"src/pkg/calc.py": CALC}).changes == {"src/pkg/calc.py": MENDED}


def test_only_the_given_forms_are_read():
    project = Project(Tree.of(TWO_FILES))
    assert read_changes(f"calc.py\n{WHOLE}", project, "python", {EditForm.SEARCH_REPLACE}) == Edited()


def test_blocks_that_match_stay_applied_beside_one_that_does_not():
    edited = read(f"calc.py\n{fenced('', block('    return a ** b', 'x'))}\n{fenced('', FIX)}")
    assert edited.changes == {"calc.py": MENDED}
    assert len(edited.problems) == 1


def test_a_mismatch_shows_the_nearest_lines():
    text = "".join(f"value_{n} = {n}\n" for n in range(100))
    (problem,) = read(f"a.py\n{block('value_70 = 71', 'x')}", {"a.py": text}).problems
    assert "71 | value_70 = 70" in problem
    assert "value_7 " not in problem


@pytest.mark.parametrize(
    "broken",
    [
        "<<<<<<< SEARCH\nx\n>>>>>>> REPLACE",
        "<<<<<<< SEARCH\nx\n=======\ny",
        "x\n=======\ny\n>>>>>>> REPLACE",
        "*** Begin Patch\n*** Update File: calc.py\n-x",
        patch("-x\n+y"),
        "--- a/calc.py\n+++ b/calc.py\n",
    ],
)
def test_with_a_malformed_edit_nothing_is_applied(broken):
    edited = read(f"calc.py\n{FIX}\ncalc.py\n{broken}")
    assert not edited.changes
    assert len(edited.problems) == 1


def test_a_diff_can_add_delete_and_rename():
    reply = (
        'diff --git "a/caf\\303\\251.py" "b/caf\\303\\251.py"\nnew file mode 100644\n'
        '--- /dev/null\n+++ "b/caf\\303\\251.py"\n@@ -0,0 +1 @@\n+x = 1\n\\ No newline at end of file\n'
        "diff --git a/pkg/__init__.py b/pkg/__init__.py\nnew file mode 100644\nindex 0000000..e69de29\n"
        "diff --git a/text.py b/text.py\ndeleted file mode 100644\n--- a/text.py\n+++ /dev/null\n"
        "@@ -1,2 +0,0 @@\n-def shout(word):\n-    return word\n"
        "diff --git a/calc.py b/my sums.py\nsimilarity index 90%\nrename from calc.py\nrename to my sums.py\n"
        f"--- a/calc.py\n+++ b/my sums.py\t\n{HUNK}\n"
    )
    added = {"café.py": "x = 1", "pkg/__init__.py": "", "my sums.py": MENDED}
    assert read(reply) == Edited({**added, "text.py": None, "calc.py": None})


def test_a_patch_can_add_delete_and_move():
    reply = patch(
        "*** Add File: a.py\n+x = 1\n*** Delete File: text.py\n*** Update File: calc.py\n*** Move to: b.py"
    )
    assert read(reply) == Edited({"a.py": "x = 1\n", "text.py": None, "calc.py": None, "b.py": CALC})


@pytest.mark.parametrize(
    ("number", "text"), [(1, "y\na\nx\nb\nx\n"), (3, "x\na\ny\nb\nx\n"), (90, "x\na\nx\nb\ny\n")]
)
def test_line_numbers_choose_among_equal_places(number, text):
    reply = f"--- a/f.txt\n+++ b/f.txt\n@@ -{number} +{number} @@\n-x\n+y\n"
    assert read(reply, {"f.txt": "x\na\nx\nb\nx\n"}).changes == {"f.txt": text}


def test_a_patch_chooses_among_equal_places_by_its_anchor():
    reply = patch("*** Update File: f.txt\n@@ b\n-x\n+y")
    assert read(reply, {"f.txt": "x\nb\nx\n"}).changes == {"f.txt": "x\nb\ny\n"}


def test_bytes_that_are_no_utf8_are_kept():
    project = Project(Tree({"calc.py": TreeFile.of_bytes(b"# \xe9\n" + CALC.encode())}))
    changed = read_changes(FIX, project, "python").changes["calc.py"]
    assert changed.encode(errors="surrogateescape") == b"# \xe9\n" + MENDED.encode()


@pytest.mark.parametrize(
    "path",
    ["/tmp/x.py", "../x.py", "pkg/../../x.py", "~/x.py", "calc.py/x.py", "pkg.py"],
)
@pytest.mark.parametrize(
    "form",
    [
        "{}\n```python\nx = 1\n```",
        "{}\n" + block("", "x = 1"),
        "--- /dev/null\n+++ {}\n@@ -0,0 +1 @@\n+x = 1",
        patch("*** Update File: calc.py\n*** Move to: {}"),
    ],
)
def test_no_form_writes_outside_the_project(path, form):
    files = Tree.of({"calc.py": CALC, "pkg.py/a.py": ""})
    edited = read_changes(form.format(path), Project(files), "python")
    assert not edited.changes
    assert len(edited.problems) == 1


def test_a_test_file_is_neither_changed_nor_shown():
    tests = Tree.of({"test_calc.py": "assert secret\n"})
    edited = read(f"calc.py\n{FIX}\ntest_calc.py\n{block('assert other', 'pass')}", test_files=tests)
    assert edited == Edited({"calc.py": MENDED}, refused=("test_calc.py",))


def test_files_that_the_reply_does_not_name_are_not_read():
    class Unread(Blob):
        def read(self):
            raise AssertionError("it was read")

    others = {f"pkg/m{number}.py": TreeFile(Unread("x")) for number in range(100)}
    project = Project(Tree({**others, **Tree.of({"calc.py": CALC})}))
    reply = f"calc.py\n{FIX}\n{block('absent', 'x')}"
    assert read_changes(reply, project, "python").changes == {"calc.py": MENDED}
    assert not read_changes(WHOLE, project, "python").changes


HOSTILE = {
    "markers": "<<<<<<< SEARCH\n=======\n=======\n",
    "fences": "```diff\n x\n```\n",
    "open fences": "```diff\nx```\n",
    "names": "--- a/f.txt\n+++ b/f.txt\n@@ -1,99999 +1,99999 @@\n+y\n",
    "hunks": "@@ -1 +1 @@\n",
    "patches": "*** Begin Patch\n",
    "one line": "*`# a.",
    "failing blocks": f"f.txt\n{block('x' + chr(10) + 'y', 'z')}\n",
    "files": "f.txt\n```\nx\n```\n",
}


@pytest.mark.slow
@pytest.mark.parametrize("unit", HOSTILE.values(), ids=HOSTILE)
def test_hostile_text_takes_little_time(unit):
    started = time.process_time()
    read(unit * (200_000 // len(unit)), {"f.txt": "x\n" * 2000})
    assert time.process_time() - started < 5
