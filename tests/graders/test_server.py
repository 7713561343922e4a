"""What each answer of a server leads to."""

import socket

import pytest

from graders.generation.server import RefusedError, RequestError, Server
from graders.generation.settings import Generation
from tests.model_server import Response, chat, error

BODY = {"model": "wren", "messages": [{"role": "user", "content": "Go."}]}


async def ask(server, *responses, **settings):
    """The last response repeats."""
    server.script = lambda asked: responses[min(len(server.asked), len(responses)) - 1]
    return await Server(Generation(model="wren", base_url=server.url, **settings)).ask(BODY)


@pytest.mark.parametrize(
    "trouble",
    [
        error(429, "slow down"),
        error(500, "oops"),
        Response(chat("late"), delay=9),
        {"choices": []},
        Response(b"<p>"),
    ],
    ids=["429", "500", "timeout", "no choice", "not JSON"],
)
async def test_passing_trouble_is_tried_again(server, trouble):
    assert (await ask(server, trouble, "fine", request_timeout=2)).text == "fine"
    assert len(server.asked) == 2


@pytest.mark.parametrize("text", ["", None])
async def test_an_empty_reply_is_a_reply(server, text):
    assert (await ask(server, chat(text))).text == ""


@pytest.mark.parametrize(
    ("response", "tries"),
    [(error(500, "oops"), 4), (error(400, "This model's maximum context length is 9"), 1)],
)
async def test_lasting_trouble_fails_the_request(server, response, tries):
    with pytest.raises(RequestError, match=response.body["error"]["message"]):
        await ask(server, response)
    assert len(server.asked) == tries


@pytest.mark.parametrize(
    "response",
    [
        error(401, "Incorrect key"),
        error(404, "The model `wren` does not exist"),
        error(400, "Invalid model name passed in"),
        Response({"error": {"message": "Top up", "code": "insufficient_quota"}}, 429),
    ],
)
async def test_what_only_the_user_can_mend_is_not_tried_again(server, response):
    with pytest.raises(RefusedError, match=response.body["error"]["message"]):
        await ask(server, response)
    assert len(server.asked) == 1


@pytest.mark.slow
async def test_a_server_that_is_not_there():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(RefusedError, match="cannot be reached"):
            await Server(
                Generation(model="wren", base_url=f"http://127.0.0.1:{closed.getsockname()[1]}")
            ).ask(BODY)


async def test_retry_after_and_a_rate_are_kept(server):
    await ask(server, error(429, "slow down", "0.4"), error(500, "oops"), "fine", rpm=300)
    first, second, third = (asked.at for asked in server.asked)
    assert second - first >= 0.4 and third - first >= 0.6
