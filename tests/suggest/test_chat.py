import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from entry_rows import table_rows

KEY = "sk-very-secret"


def completion(content):
    return json.dumps({"choices": [{"message": {"content": content}}]})


class Handler(BaseHTTPRequestHandler):
    """Plays the server's script of (status, body, headers), and then answers each text in capitals."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        senses = json.loads(request["messages"][-1]["content"])
        self.server.heard.append((self.path, self.headers["Authorization"], request, senses))
        answers = json.dumps({number: [sense["text"].upper()] for number, sense in senses.items()})
        usual = 200, completion(f"<think>{{hm}}</think>```json\n{answers}\n```"), {}
        status, body, headers = (self.server.script.pop(0) if self.server.script else None) or usual
        if status is None:
            time.sleep(1)
            return
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr("lexweave.suggest.chat.FIRST_PAUSE", 0.001)
    monkeypatch.setenv("LEXWEAVE_API_KEY", KEY)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.heard, server.script, server.url = [], [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def suggest(lexweave, server):
    Path("tet.tsv").write_text(
        "tet\tpos\teng\tdeu\numa\tn\thouse\tHaus\numa\tn\tbread\t\nasu\tn\t\tHund\nahi\tn\tfire\t\n"
    )

    def suggest(*more, url=server.url, code=0):
        options = "--pair", "tet-spa", "--url", url, "--model-name", "small", "--output", "s.tsv"
        ended = lexweave("suggest", "tet.tsv", *options, *more, code=code)
        assert KEY not in "".join([*ended[1:], *(path.read_text() for path in Path().glob("s.*"))])
        return ended

    return suggest


def answers():
    return sorted(row["target"] for row in table_rows("s.tsv"))


ALL = ["BREAD", "FIRE", "HOUSE", "HUND"]


@pytest.mark.parametrize("path", ["", "/v1/", "/v1/chat/completions"])
def test_questions_go_in_batches_with_what_is_known(suggest, server, path):
    Path("eng-spa.tsv").write_text("house\tcasa\ndog\tperro\n")
    said = suggest("eng-spa.tsv", "--batch", "3", url=server.url + path).err
    assert f"4 glosses in deu, eng to the model small at {server.url}, on this computer" in said and answers() == ALL
    assert [(path, key, len(senses)) for path, key, _, senses in server.heard] == [
        ("/v1/chat/completions", f"Bearer {KEY}", size) for size in (3, 1)
    ]
    assert "Spanish" in server.heard[0][2]["messages"][0]["content"]
    house = {"text": "house", "language": "English", "part of speech": "noun"}
    assert server.heard[0][3]["3"] == house | {"other glosses": {"German": "Haus"}, "candidates": ["casa"]}


@pytest.mark.parametrize(
    "reply",
    [
        (None, "", {}),
        (503, "loading", {}),
        (400, "response_format is not supported", {}),
        (200, "<html>", {}),
        (200, completion("Sure! Here they are:"), {}),
        (200, completion('{"1": [["a"]], "2": 7, "9": ["x"], "3": "HOUSE"}'), {}),
        (200, completion(None), {}),
    ],
)
def test_one_bad_reply_costs_nothing(suggest, server, reply):
    server.script = [reply]
    suggest("--timeout", "0.5" if reply[0] is None else "60")
    assert answers() == ALL


def test_it_waits_as_long_as_the_server_asks(suggest, server, monkeypatch):
    monkeypatch.setattr("lexweave.suggest.chat.time.sleep", (pauses := []).append)
    server.script = [(429, "", {"Retry-After": "7"})]
    suggest()
    assert pauses == [7] and answers() == ALL


def test_a_server_that_stays_busy_stops_it_and_the_next_run_goes_on(suggest, server):
    server.script = [None, *[(429, "", {})] * 5]
    assert "answered 429; try again later. s.tsv has 2 of 4" in suggest("--batch", "2", code=1).err
    server.heard.clear()
    suggest()
    assert [len(senses) for *_, senses in server.heard] == [2] and answers() == ALL


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((401, f"bad key {KEY}", {}), "answered 401 (bad key [key]); check the key"),
        ((307, "", {"Location": "/elsewhere"}), "answered 307"),
        ((200, completion("no"), {}), "malformed"),
    ],
)
def test_a_server_that_cannot_help_is_named(suggest, server, reply, message):
    server.script = [reply] * 9
    assert message in suggest(code=1).err and not Path("s.tsv").exists()
    assert {path for path, *_ in server.heard} == {"/v1/chat/completions"}


def test_an_address_with_a_password_is_refused_unshown(suggest, server):
    assert "LEXWEAVE_API_KEY" in suggest(url=server.url.replace("//", f"//me:{KEY}@"), code=1).err
    assert "whole address" in suggest(url=server.url.removeprefix("http://"), code=1).err and not server.heard
