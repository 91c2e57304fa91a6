"""Every request here goes to the server that the test itself has started."""

import http.client
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from lexweave.dictionary.verdicts import Verdict
from lexweave.errors import LexweaveError
from lexweave.project.verdicts import read_verdicts, record_verdicts
from lexweave.review.server import TOKEN_HEADER, ReviewServer


def ask(server, path, body=None, headers=()):
    sent = {TOKEN_HEADER: server.token} | dict(headers)
    connection = http.client.HTTPConnection(*server.server_address)
    body = json.dumps(body) if isinstance(body, dict) else body
    connection.request("POST" if body else "GET", path, body, {name: value for name, value in sent.items() if value})
    with connection.getresponse() as response:
        return response.status, response.read(), response.headers


def edit(target, accepted=True):
    return {"word": "كتاب", "target": target, "sense": "", "accepted": accepted}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost:1"},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {TOKEN_HEADER: None},
        {TOKEN_HEADER: "é"},
    ],
)
def test_other_sites_are_refused(server, headers):
    assert ask(server, "/words", headers=headers)[0] == 403
    assert ask(server, "/rule", edit("书"), headers)[0] == 403
    assert not server.review.verdicts.exists()


def test_the_page_is_local_and_holds_no_token(server):
    status, body, headers = ask(server, "/", headers={TOKEN_HEADER: None})
    assert (status, server.server_address[0]) == (200, "127.0.0.1")
    assert server.token.encode() not in body
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    with pytest.raises(LexweaveError, match="another --port"):
        ReviewServer(server.review, server.port)


def test_bad_requests_change_nothing(server):
    assert {ask(server, "/rule", body)[0] for body in ("[", "[]", {"word": 1}, edit("书", "perhaps"))} == {400}
    assert all(ask(server, "/rule", edit(target))[0] >= 400 for target in ("", "\x07", "\ud800", "x" * 100_000))
    assert ask(server, "/undo", {"edit": 7})[0] == 400
    assert {ask(server, path)[0] for path in ("/words?show=x", "/words?x=1", "/explanation")} == {400}
    assert ask(server, "/page/../server.py")[0] == 404
    assert not server.review.verdicts.exists()


def test_verdicts_of_several_writers_all_survive(server):
    path = server.review.verdicts
    record_verdicts(path, [Verdict("zho", "ara", "a", "كتاب", False), Verdict("eng", "spa", "a", "b", True)])
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda target: ask(server, "/rule", edit(target)), "abcdefghijkl"))
    assert [verdict.accepted for verdict in read_verdicts(path)] == [True] * 13


def test_the_command_says_what_it_needs(lexweave, workspace):
    assert "say which pair" in lexweave("review", "--workspace", workspace.root, code=1).err
    assert "has not been inferred" in lexweave("review", "eng-ita", "--workspace", workspace.root, code=1).err


def test_the_command_prints_its_address_and_stops_at_an_interrupt(lexweave, small, monkeypatch):
    def interrupted(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(ReviewServer, "serve_forever", interrupted)
    shown = lexweave("review")
    assert shown.code == 0
    assert shown.out.startswith("http://127.0.0.1:")
