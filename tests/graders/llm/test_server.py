"""What each answer of a server leads to."""

import asyncio
import socket

import pytest

from graders.llm.responses import of_openai
from graders.llm.server import ModelServer, PromptRefusedError, RefusedError, RequestError
from graders.llm.settings import Generation
from graders.model.finish import Finish
from tests.model_server import FLAGGED, Response, as_reasoning_model, chat, error

BODY = {"model": "wren", "messages": [{"role": "user", "content": "Go."}]}


async def ask(server, *responses, **settings):
    """The last response repeats."""
    server.script = lambda asked: responses[min(len(server.asked), len(responses)) - 1]
    return await ModelServer(Generation(model="wren", base_url=server.url, **settings)).ask(BODY)


@pytest.mark.slow
@pytest.mark.parametrize(
    "trouble",
    [
        error(429, "slow down"),
        error(500, "oops"),
        Response(chat("late"), delay=9),
        {"choices": []},
        Response(b"<p>"),
        chat("half a", "abort"),
        {"choices": [{"message": {"content": "half a"}, "error": {"message": "upstream fell"}}]},
        chat("half a") | {"error": {"message": "upstream fell"}},
        chat(None, None),
    ],
    ids=[
        "429",
        "500",
        "timeout",
        "no choice",
        "not JSON",
        "abort",
        "error in the choice",
        "error beside it",
        "no text or reason",
    ],
)
async def test_passing_trouble_is_tried_again(server, trouble):
    assert (await ask(server, trouble, "fine", request_timeout=2)).text == "fine"
    assert len(server.asked) == 2


@pytest.mark.parametrize(
    ("choice", "finishes"),
    [
        ({"finish_reason": "content_filter"}, [Finish.FILTERED]),
        ({"finish_reason": "length"}, [Finish.CUT_OFF]),
        ({"finish_reason": "stop"}, []),
        ({"text": "whole"}, [Finish.COMPLETE]),
        ({"text": "whole", "finish_reason": "stop", "native_finish_reason": "end_turn"}, [Finish.COMPLETE]),
        ({"text": "half", "finish_reason": "stop", "native_finish_reason": "abort"}, [Finish.FAILED]),
        ({"text": "", "finish_reason": "stop", "native_finish_reason": "SAFETY"}, [Finish.FILTERED]),
        ({"text": "half", "finish_reason": None, "native_finish_reason": "MAX_TOKENS"}, [Finish.CUT_OFF]),
    ],
)
def test_a_reason_counts_wherever_the_choice_gives_it(choice, finishes):
    assert [answer.finish for answer in of_openai({"choices": [choice]})] == finishes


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
            await ModelServer(
                Generation(model="wren", base_url=f"http://127.0.0.1:{closed.getsockname()[1]}")
            ).ask(BODY)


async def test_retry_after_and_a_rate_are_kept(server):
    await ask(server, error(429, "slow down", "0.4"), error(500, "oops"), "fine", rpm=300)
    first, second, third = (asked.at for asked in server.asked)
    assert second - first >= 0.4 and third - first >= 0.6


@pytest.mark.parametrize(
    ("finish", "reasons"),
    [
        (Finish.COMPLETE, ["", "stop", "eos_token", "end_turn", "stop_sequence", "tool_calls", "repetition"]),
        (Finish.CUT_OFF, ["length", "MAX_TOKENS", "model_length", "model_context_window_exceeded"]),
        (Finish.FILTERED, ["content_filter", "refusal", "SAFETY", "sensitive", "guardrail_intervened"]),
        (Finish.FAILED, ["abort", "aborted", "insufficient_system_resource", "network_error", "cancelled"]),
    ],
)
def test_finish_reasons_are_told_apart(finish, reasons):
    assert {reason: Finish.of(reason) for reason in reasons} == dict.fromkeys(reasons, finish)


async def test_a_refusal_in_place_of_the_text_is_a_filtered_reply(server):
    choice = {"message": {"content": None, "refusal": "I cannot."}, "finish_reason": "stop"}
    answer = await ask(server, {"choices": [choice]})
    assert (answer.text, answer.finish) == ("I cannot.", Finish.FILTERED)


async def test_the_error_for_reasoning_that_took_every_token_is_a_cut_off_reply(server):
    said = "Could not finish the message because max_tokens or model output limit was reached."
    answer = await ask(server, error(400, said))
    assert (answer.text, answer.finish) == ("", Finish.CUT_OFF)


@pytest.mark.parametrize(
    ("responses", "outcome"),
    [
        ([FLAGGED], PromptRefusedError),
        ([Response(FLAGGED.body)], PromptRefusedError),
        ([error(400, "Content Exists Risk")], PromptRefusedError),
        ([error(400, "Input data may contain inappropriate content.")], PromptRefusedError),
        ([Response({"error": {"message": "Filtered", "code": "content_filter"}}, 400)], PromptRefusedError),
        ([error(429, "Request too large for wren on tokens per min")], PromptRefusedError),
        ([error(403, "Forbidden"), "OK"], PromptRefusedError),
        ([error(403, "Forbidden"), error(403, "Forbidden")], RefusedError),
        ([error(403, "Forbidden"), error(500, "oops")], RequestError),
    ],
)
async def test_a_refused_prompt_is_told_from_a_refused_key(server, responses, outcome):
    with pytest.raises(outcome, match=responses[0].body["error"]["message"]) as raised:
        await ask(server, *responses)
    assert raised.type is outcome
    assert [asked.prompt for asked in server.asked] == ["Go.", "Say OK."][: len(responses)]


async def test_requests_that_are_refused_together_all_adapt_and_other_models_do_not(server):
    refusing = as_reasoning_model(lambda asked: "fine")
    server.script = lambda asked: refusing(asked) if asked.body["model"] == "wren" else "fine"
    client = ModelServer(Generation(model="wren", base_url=server.url))
    body = BODY | {"max_tokens": 9, "temperature": 0}
    assert [answer.text for answer in await asyncio.gather(*map(client.ask, [body] * 3))] == ["fine"] * 3
    server.asked = []
    await client.ask(body)
    await client.ask(other := body | {"model": "owl"})
    assert [asked.body for asked in server.asked] == [BODY | {"max_completion_tokens": 9}, other]


@pytest.mark.parametrize(
    ("said", "tries"),
    [
        ("Invalid 'temperature': decimal above maximum value.", 1),
        ("'max_tokens' or 'max_completion_tokens' is too large: 9", 1),
        ("Unsupported parameter: 'max_tokens'", 1),
        ("Unsupported parameter: 'top_p'", 1),
        ("Unsupported parameter: 'temperature'", 2),
    ],
)
async def test_a_complaint_that_no_adaptation_meets_fails_the_request(server, said, tries):
    server.script = lambda asked: error(400, said)
    client = ModelServer(Generation(model="wren", base_url=server.url))
    with pytest.raises(RequestError, match=said):
        await client.ask(BODY | {"max_tokens": 9, "temperature": 3})
    assert len(server.asked) == tries
