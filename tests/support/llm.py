"""A stand-in for a server of OpenAI's chat API."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Asked(NamedTuple):
    body: dict
    headers: dict

    @property
    def instructions(self):
        return self.body["messages"][0]["content"]

    @property
    def text(self):
        return self.body["messages"][-1]["content"]

    @property
    def fields(self):
        return self.body["response_format"]["json_schema"]["schema"]["properties"]


class Raw(NamedTuple):
    status: int
    body: str = ""
    headers: tuple = ()


def completion(content):
    usage = {"prompt_tokens": 10, "completion_tokens": 2}
    return Raw(200, json.dumps({"choices": [{"message": {"content": content}}], "usage": usage}))


def agreeable(asked):
    if "camp" in asked.fields:
        return {"camp": "against"}
    if "name" in asked.fields:
        return {"name": "A name", "description": "One sentence."}
    return {"themes": asked.fields["themes"]["items"]["enum"][:1]}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.asked.append(asked := Asked(body, dict(self.headers)))
        reply = self.server.answer(asked) if self.path == "/v1/chat/completions" else Raw(404)
        reply = reply if isinstance(reply, Raw) else completion(json.dumps(reply))
        with suppress(ConnectionError):
            self.send_response(reply.status)
            for header in reply.headers:
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(reply.body.encode())

    def log_message(self, *_):
        pass


class StandIn(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.asked, self.released = answer, [], threading.Event()
        self.host = f"127.0.0.1:{self.server_port}"
        self.settings = {"llm_url": f"http://{self.host}/v1", "llm_model": "stand-in"}

    @property
    def texts(self):
        return [asked.text for asked in self.asked]

    def hang(self, asked):
        self.released.wait()
        return agreeable(asked)

    def hang_after(self, count):
        self.answer = lambda asked: (self.hang if self.asked[count:] else agreeable)(asked)


@contextmanager
def stand_in(answer=agreeable):
    """`answer` is given each request, and gives the LLM's JSON or a whole `Raw` response."""
    with StandIn(answer) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.released.set()
            server.shutdown()
