import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graders.files.errors import BadFileError
from graders.files.streaming import json_entries

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=8,
)


def in_pieces(text, size):
    return (text[start : start + size] for start in range(0, len(text), size))


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.fixed_dictionaries({"a": VALUES}), max_size=4), st.integers(1, 9))
def test_the_entries_are_the_same_wherever_the_text_is_cut(entries, size):
    for text in (json.dumps(entries, indent=1), "\n".join(map(json.dumps, entries))):
        assert list(json_entries(in_pieces(text, size))) == entries


@pytest.mark.parametrize("text", ['{"a": 1}\n{"a": ', '[{"a": 1},\n', '[{"a": 1}\n{}]', "[1]\n2"])
def test_broken_json_is_refused_with_its_line(text):
    with pytest.raises(BadFileError, match="line 2"):
        list(json_entries(in_pieces(text, 3)))


@pytest.mark.parametrize("value", ["NaN", "1e400", "1" * 30, r'"cut \ud83d"', r'"\ude00 off"'])
def test_a_value_that_strict_parsers_refuse_is_read_as_in_a_small_file(value):
    text = f'[{{"a": {value}}}]'
    assert repr(list(json_entries(in_pieces(text, 3)))) == repr(json.loads(text))
