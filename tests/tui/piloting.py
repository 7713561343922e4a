"""Driving the app, and reading its screen as a user would."""

import asyncio
import time


def screen_text(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


async def sees(pilot, *texts, seconds=60):
    """Waits until the screen shows all of these."""
    deadline = time.monotonic() + seconds
    while not all(text in screen_text(pilot.app) for text in texts):
        assert time.monotonic() < deadline, f"{texts} never appeared in\n{screen_text(pilot.app)}"
        await asyncio.sleep(0.05)
    await pilot.pause()


async def types(pilot, text):
    pilot.app.focused.insert_text_at_cursor(text)
    await pilot.pause()
