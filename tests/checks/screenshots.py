"""Usage: python -m tests.checks.screenshots. Draws the README's pictures from the app, on the demo's data."""

import asyncio
import re
from pathlib import Path
from typing import NamedTuple

from store.database import Database
from tests.checks.product import product
from tests.tui.piloting import sees
from tui.app import CodeEvalApp

_FOLDER = Path(__file__).resolve().parents[2] / "docs/images"


class _Picture(NamedTuple):
    size: tuple[int, int]
    keys: list[str]
    last_text: str
    """A text that appears only once the screen has loaded all that it shows."""


_PICTURES = {
    "scores": _Picture((100, 23), ["l"], "missing import"),
    "causes": _Picture((100, 19), ["c"], "e.g."),
    "sample": _Picture((100, 26), ["l", "f", "enter"], "It compiles once"),
    "trend": _Picture((100, 26), ["S"], "a significant drop"),
    "compare": _Picture((100, 24), ["S", "enter"], "import math"),
    "problems": _Picture((140, 32), ["slash", *"dataset:functions", "enter", "O", "w"], "Surviving mutant"),
}


async def draw(database: Database) -> None:
    for name, picture in _PICTURES.items():
        app = CodeEvalApp(database)
        async with app.run_test(size=picture.size) as pilot:
            await sees(pilot, "overall")
            await pilot.press(*picture.keys)
            await sees(pilot, picture.last_text)
            await pilot.pause(1)
            # The web font is left out, so that the picture fetches nothing.
            svg = re.sub(r"@font-face \{.*?\}", "", app.export_screenshot(), flags=re.DOTALL)
            (_FOLDER / f"{name}.svg").write_text(svg)


if __name__ == "__main__":
    _FOLDER.mkdir(exist_ok=True)
    with product() as run:
        run("demo")
        asyncio.run(draw(Database(run.database)))
