"""Every request here goes to the server that the test itself has started."""

import http.client
import json
import math
from concurrent.futures import ThreadPoolExecutor

import pytest

from lexweave.dictionary.verdicts import Verdict
from lexweave.errors import LexweaveError
from lexweave.project.verdicts import read_verdicts, record_verdicts
from lexweave.review.questions import Query
from lexweave.review.server import TOKEN_HEADER, ReviewServer


def ask(server, path, body=None, headers=()):
    sent = {TOKEN_HEADER: server.token} | dict(headers)
    connection = http.client.HTTPConnection(*server.server_address)
    body = json.dumps(body) if isinstance(body, dict) else body
    connection.request("POST" if body else "GET", path, body, {name: value for name, value in sent.items() if value})
    with connection.getresponse() as response:
        return response.status, response.read(), response.headers


def rule(server, number, verdict):
    return json.loads(ask(server, "/verdict", {"number": number, "verdict": verdict})[1])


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
    assert ask(server, "/questions", headers=headers)[0] == 403
    assert ask(server, "/verdict", {"number": 0, "verdict": "accepted"}, headers)[0] == 403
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
    bodies = "[", "[]", '{"number": 1e999}', {"number": -1, "verdict": None}, {"number": 0, "verdict": "perhaps"}
    assert {ask(server, "/verdict", body)[0] for body in bodies} == {400}
    paths = "/questions?show=x", "/questions?pos=x", "/questions?x=1", "/explanation/99999999"
    assert {ask(server, path)[0] for path in paths} == {400}
    assert ask(server, "/page/../server.py")[0] == 404
    assert not server.review.verdicts.exists()


def test_verdicts_of_several_writers_all_survive(server):
    path, pair = server.review.verdicts, server.review.questions.pair
    record_verdicts(path, [Verdict("eng", "fra", *pair(0), False).flipped(), Verdict("eng", "spa", "a", "b", True)])
    with ThreadPoolExecutor(4) as threads:
        answers = list(threads.map(lambda number: rule(server, number, "accepted"), range(12)))
    assert [answer["previous"] for answer in answers] == ["rejected", *[None] * 11]
    assert [verdict.accepted for verdict in read_verdicts(path)] == [True] * 13


def test_paging_misses_nothing_while_questions_are_answered(server):
    review, query, seen, after = server.review, Query("er", pos="noun"), [], -1
    total = review.page(query, after)["total"]
    while after is not None:
        page = review.page(query, after)
        review.rule(page["rows"][0]["number"], "rejected")
        seen, after = seen + page["rows"], page["next"]
    assert len({row["number"] for row in seen}) == len(seen) == total > 200
    assert all("noun" in row["pos"] for row in seen)


def test_the_least_certain_come_first_and_a_searched_word_before_longer_ones(server):
    review = server.review
    cut = review.inference.outcome.threshold
    chances = [review.questions.row(number)["confidence"] for number in range(0, 5000, 50)]
    distances = [abs(math.log(chance / (1 - chance) * (1 - cut) / cut)) for chance in chances]
    assert distances == sorted(distances)
    exact = [row["target"] in ("côte", "côté", "cote") for row in review.page(Query("COTE"), -1)["rows"]]
    assert exact[0]
    assert exact == sorted(exact, reverse=True)


def test_the_command_says_what_it_needs(lexweave, workspace):
    assert "say which pair" in lexweave("review", "--workspace", workspace.root).err
    assert "has not been inferred" in lexweave("review", "eng-ita", "--workspace", workspace.root).err


def test_the_command_prints_its_address_and_stops_at_an_interrupt(lexweave, small, monkeypatch):
    def interrupted(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(ReviewServer, "serve_forever", interrupted)
    shown = lexweave("review")
    assert shown.code == 0
    assert shown.out.startswith("http://127.0.0.1:")
