"""A real OpenAI-style HTTP server on loopback, whose answers a test scripts."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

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
    return Response(body, headers={"Content-Type": "text/event-stream"})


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
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        request = Request(self.path, dict(self.headers), body)
        self.server.requests.append(request)
        answer = DROP if self.server.stopped else self.server.respond(request)
        if answer is DROP:
            self.close_connection = True
            return
        if isinstance(answer, str):
            answer = event_stream(answer) if body.get("stream") else completion(answer)
        data = (answer.body if isinstance(answer.body, str) else json.dumps(answer.body)).encode()
        self.send_response(answer.status)
        headers = {"Content-Type": "application/json", "Content-Length": len(data)}
        for name, value in (headers | answer.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass
