"""A real OpenAI-style HTTP server on loopback, whose answers a test scripts."""

import json
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import chain, repeat

STREAMED = {"Content-Type": "text/event-stream"}
USAGE = {"prompt_tokens": 1000, "completion_tokens": 50, "total_tokens": 1050}
DROP = object()
"""Answer with this to close the connection without a word."""


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def messages(self):
        return self.body["messages"]

    @property
    def prompt(self):
        return self.messages[-1]["content"]


@dataclass
class Response:
    body: object
    """JSON, text, or an iterator of pieces of text that are sent as they are yielded."""
    status: int = 200
    headers: dict = field(default_factory=dict)


def completion(content, *, finish_reason="stop", usage=USAGE, **message):
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": content, **message},
        "finish_reason": finish_reason,
    }
    return Response(_envelope("chat.completion", [choice], usage))


def error(status, message="failed", code=None, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Response({"error": {"message": message, "code": code}}, status, headers)


def event_stream(text):
    half = len(text) // 2
    deltas = [{"role": "assistant", "content": text[:half]}, {"content": text[half:]}, {}]
    choices = [
        [{"index": 0, "delta": delta, "finish_reason": None if delta else "stop"}]
        for delta in deltas
    ]
    chunks = [_envelope("chat.completion.chunk", c, None if c else USAGE) for c in [*choices, []]]
    events = [*map(json.dumps, chunks), "[DONE]"]
    body = "".join(f"data: {event}\n\n" for event in events)
    return Response(body, headers=STREAMED)


def anthropic_message(text, *, stop_reason="end_turn", thinking=None):
    """A response of the Messages API, with `USAGE`'s totals and 600 of its input cached."""
    thought = [{"type": "thinking", "thinking": thinking, "signature": "s"}] if thinking else []
    usage = {"input_tokens": 400, "cache_read_input_tokens": 600, "output_tokens": 50}
    body = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m", "usage": usage}
    content = [*thought, {"type": "text", "text": text}]
    return Response(body | {"content": content, "stop_reason": stop_reason})


def openai_response(text, *, incomplete=None, thinking=None):
    """A response of the Responses API, with `USAGE`'s totals and 600 of its input cached."""
    summary = [{"type": "summary_text", "text": thinking}] if thinking else []
    content = [{"type": "output_text", "text": text, "annotations": []}]
    message = {"type": "message", "role": "assistant", "status": "completed", "content": content}
    return Response(
        {
            **{"id": "resp_1", "object": "response", "created_at": 0, "model": "m"},
            **{"parallel_tool_calls": False, "tool_choice": "auto", "tools": []},
            "status": "incomplete" if incomplete else "completed",
            "incomplete_details": incomplete and {"reason": incomplete},
            "output": [
                {"type": "reasoning", "id": "r", "summary": summary},
                {"id": "m", **message},
            ],
            "usage": {
                **{"input_tokens": 1000, "output_tokens": 50, "total_tokens": 1050},
                "input_tokens_details": {"cached_tokens": 600, "cache_write_tokens": 0},
                "output_tokens_details": {"reasoning_tokens": 0},
            },
        }
    )


def in_turn(*answers):
    """A `respond` that gives each answer once, and the last one from then on."""
    queue = chain(answers, repeat(answers[-1]))
    return lambda request: next(queue)


def _envelope(kind, choices, usage):
    return {
        "id": "c1",
        "object": kind,
        "created": 0,
        "model": "m",
        "choices": choices,
        "usage": usage,
    }


class ChatServer(ThreadingHTTPServer):
    """`respond(request)` returns the model's text, a `Response`, or `DROP`."""

    request_queue_size = 1024

    def __init__(self, respond, port=0):
        super().__init__(("127.0.0.1", port), _Handler)
        self.respond = respond
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.stopped = False

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.stopped = True
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        # Tests kill their clients on purpose, sometimes in the middle of a request's body.
        with suppress(ConnectionError, json.JSONDecodeError):
            super().handle()

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        request = Request(self.path, dict(self.headers), body)
        self.server.requests.append(request)
        answer = DROP if self.server.stopped else self.server.respond(request)
        if answer is DROP:
            self.close_connection = True
            return
        if isinstance(answer, str):
            answer = event_stream(answer) if body.get("stream") else completion(answer)
        if isinstance(answer.body, Iterator):
            self._send_head(answer, {"Transfer-Encoding": "chunked"})
            for piece in chain(map(str.encode, answer.body), [b""]):
                self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))
            return
        data = (answer.body if isinstance(answer.body, str) else json.dumps(answer.body)).encode()
        self._send_head(answer, {"Content-Length": len(data)})
        self.wfile.write(data)

    do_CONNECT = do_POST  # for a test in which it is a proxy

    def _send_head(self, answer, length):
        self.send_response(answer.status)
        for name, value in ({"Content-Type": "application/json"} | length | answer.headers).items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *arguments):
        pass
