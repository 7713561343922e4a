"""Modules are loaded when they are first used."""

import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

import pytest


@pytest.fixture
def package(tmp_path, monkeypatch):
    """Makes the package `shelf`, whose `__init__` ends with the given call."""

    def make(call):
        (folder := tmp_path / "shelf").mkdir()
        (folder / "__init__.py").write_text(f"from toolchains import on_demand\n__all__ = ['a', 'b']\n{call}")
        (folder / "first.py").write_text("import time\ntime.sleep(0.05)\na = hidden = 1")
        (folder / "second.py").write_text("b = 2")
        monkeypatch.syspath_prepend(tmp_path)
        return import_module("shelf")

    yield make
    for name in [name for name in sys.modules if name.partition(".")[0] == "shelf"]:
        del sys.modules[name]


def test_a_submodule_is_loaded_at_its_first_use(package):
    second = package("on_demand.defer_submodules(__name__)").second
    assert "shelf.second" not in sys.modules
    assert second.b == 2


def test_threads_wait_for_a_submodule_that_is_being_loaded(package):
    first = package("on_demand.defer_submodules(__name__)").first
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: first.a, range(4))) == [1] * 4


def test_a_missing_submodule_is_an_error_at_once(package):
    package("on_demand.defer_submodules(__name__)")
    with pytest.raises(ImportError):
        from shelf import third  # noqa: F401


def test_a_name_loads_no_module_after_its_own(package):
    shelf = package("on_demand.defer_names(__name__, 'first', 'second')")
    assert shelf.a == 1
    assert "shelf.second" not in sys.modules
    assert shelf.b == 2


def test_only_the_listed_names_are_offered(package):
    assert not hasattr(package("on_demand.defer_names(__name__, 'first', 'second')"), "hidden")
