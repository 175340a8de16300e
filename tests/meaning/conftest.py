import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

THEMES = {
    "space": [
        "The space shuttle reached orbit, and NASA praised the crew.",
        "NASA delayed the space shuttle because a rocket leaked fuel.",
        "Astronauts left the space shuttle to repair a satellite in orbit.",
        "The Soviet Union launched a rocket, while the space shuttle waited.",
    ],
    "money": [
        "The exchange rate fell as traders sold the dollar.",
        "A bank raised interest to defend the exchange rate of the yen.",
        "The dollar and the yen moved, and the exchange rate worried the bank.",
        "Traders expect the exchange rate to settle when inflation slows.",
    ],
    "sport": [
        "The cricket match ended when the bowler took the last wicket.",
        "Rain stopped the cricket match after the captain scored a century.",
        "The captain chose a young bowler for the cricket match.",
        "A late wicket turned the cricket match, and the batsman walked off.",
    ],
}


@pytest.fixture
def clusters():
    """Texts and their clusters, on three plain themes."""
    pairs = [(text, theme) for theme, texts in THEMES.items() for text in texts]
    return [text for text, _ in pairs], [theme for _, theme in pairs]


@pytest.fixture(autouse=True)
def own_answers_and_no_account(monkeypatch, tmp_path):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "cache" / name)
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.delenv(name, raising=False)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append({"path": self.path, "headers": self.headers, **body})
        reply = self.server.reply(body["messages"][0]["content"], body)
        status, payload = reply if isinstance(reply, tuple) else (200, completion(reply))
        data = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *args):
        pass


def completion(text):
    return {"choices": [{"message": {"content": text}, "finish_reason": "stop", "index": 0}]}


@pytest.fixture
def server():
    """A loopback server. Set its `reply(prompt, body)` to give text or (status, payload)."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as own:
        own.seen, own.url = [], f"http://127.0.0.1:{own.server_port}/v1"
        own.handle_error = lambda *args: None  # A client that timed out has hung up.
        threading.Thread(target=own.serve_forever, args=[0.01], daemon=True).start()
        yield own
        own.shutdown()


@pytest.fixture
def good():
    """A stand-in for a language model that names the three themes."""

    def answer(prompt, body=None):
        words = next(line for line in prompt.splitlines() if line.startswith("Top words"))
        labels = {"shuttle": "Space flight", "exchange": "Currency exchange", "cricket": "Cricket"}
        return next(label for word, label in labels.items() if word in words)

    return answer
