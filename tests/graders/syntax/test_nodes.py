from pathlib import Path

from graders.languages.profiles import parse


def test_a_tree_has_every_node_with_its_place_in_characters() -> None:
    tree = parse("é = 'ü' + b\n", "python").tree()
    assert tree and tree.is_valid
    operation = next(node for node in tree.nodes if node.type == "binary_operator")
    parts = [(child.field, child.text) for child in operation.children]
    assert parts == [("left", "'ü'"), ("operator", "+"), ("right", "b")]
    assert [node.type for node in operation.ancestors()][-1] == "module"
    assert list(tree.root.walk()) == tree.nodes


def test_a_query_gives_its_matches_in_the_order_of_the_code(tmp_path: Path) -> None:
    query = tmp_path / "calls.scm"
    query.write_text("(call function: (identifier) @name) @call")
    tree = parse("f(g(1))\nh()", "python").tree(query)
    assert tree
    assert [match["name"].text for match in tree.matches("call")] == ["f", "g", "h"]
    assert tree.captured("unknown") == []


def test_broken_code_has_a_tree_that_shows_its_error() -> None:
    tree = parse("class A { int x = 1 }", "java").tree()
    assert tree and not tree.is_valid
    assert any(node.is_error for node in tree.nodes)


def test_code_without_a_grammar_or_past_the_limits_has_no_tree() -> None:
    assert parse("x <- 1", "r").tree() is None
    assert parse("x = 1\n" * 50_000, "python").tree() is None
