"""Putting plug-ins on the path, for this process and for those that it starts."""

import importlib
import sys
from contextlib import contextmanager
from textwrap import dedent

import pytest

from graders.benchmarks import complaints, registry, scoring
from graders.workspace.generating import template_files


def _forget():
    """Drops what a process finds out only once."""
    importlib.invalidate_caches()
    registry._installed.cache_clear()
    scoring._plug_ins.cache_clear()
    template_files.built_in.cache_clear()
    complaints.clear()


@contextmanager
def on_path(*folders):
    try:
        with pytest.MonkeyPatch.context() as patch:
            for folder in folders:
                patch.syspath_prepend(folder)
                patch.setenv("PYTHONPATH", str(folder), prepend=":")
            _forget()
            yield
    finally:
        for name in [name for name in sys.modules if name.startswith("codeeval_")]:
            del sys.modules[name]
        _forget()


def write_plug_in(folder, source, module="codeeval_trial", attribute="Trial", group=registry.ENTRY_POINT):
    """Leaves in the folder what installing a plug-in of one module would."""
    info = folder / f"{module}-1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {module}\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[{group}]\n{module} = {module}:{attribute}\n")
    (folder / f"{module}.py").write_text(dedent(source))
    return folder
