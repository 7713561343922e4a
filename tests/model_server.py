"""An OpenAI-compatible server on loopback that answers as a test tells it to."""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Response:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0


def chat(text, finish_reason="stop"):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    return {"model": "served", "choices": [choice], "usage": {"prompt_tokens": 10, "completion_tokens": 3}}


def error(status, message, retry_after="0"):
    return Response({"error": {"message": message}}, status, {"Retry-After": retry_after})


FLAGGED = error(403, 'wren requires moderation on OpenAI. Your input was flagged for "violence"')


def as_reasoning_model(script):
    """Returns a script that first refuses, one at a time, what OpenAI's reasoning models refuse."""
    complaints = {
        "max_tokens": "Unsupported parameter: 'max_tokens' is not supported with this model. "
        "Use 'max_completion_tokens' instead.",
        "temperature": "Unsupported value: 'temperature' does not support 0 with this model. "
        "Only the default (1) value is supported.",
        "stop": "Unsupported parameter: 'stop' is not supported with this model.",
    }

    def refusing(asked):
        refused = [said for parameter, said in complaints.items() if parameter in asked.body]
        return error(400, refused[0]) if refused else script(asked)

    return refusing


def thinking(tokens, text, default_limit=10**6):
    """Returns a script that needs so many tokens to reason, and is cut off by a lower limit."""

    def answering(asked):
        taken = min(tokens, asked.body.get("max_tokens", default_limit))
        body = chat(text) if taken == tokens else chat(None, "length")
        body["choices"][0]["message"]["reasoning_content"] = "Let me [/] think."
        body["usage"]["completion_tokens"] = taken
        return body

    return answering


@dataclass
class Asked:
    path: str
    body: dict
    authorization: str
    at: float

    @property
    def prompt(self):
        return self.body.get("prompt") or self.body["messages"][-1]["content"]


class ModelServer(ThreadingHTTPServer):
    """`script` is given each Asked, and returns a text, a body or a Response."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.asked = []
        self.script = lambda asked: ""
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True  # or each answer waits 40 ms between its headers and its body

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.asked.append(
            asked := Asked(self.path, body, self.headers["Authorization"], time.monotonic())
        )
        response = self.server.script(asked)
        if not isinstance(response, Response):
            response = Response(response if isinstance(response, dict) else chat(response))
        self.server.closing.wait(response.delay)
        data = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        with suppress(OSError):
            self.send_response(response.status)
            for name, value in {"Content-Type": "application/json", **response.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *arguments):
        pass
