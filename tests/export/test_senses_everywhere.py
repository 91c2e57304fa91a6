"""For random lexicons and verdicts, each word is under its own sense, and in one order, wherever it is shown."""

import csv
import http.client
import json
import random
import re
import shutil
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

import lxml.html
import openpyxl
import pytest
from lxml import etree

from entry_rows import table_rows
from lexweave.project.context import locate
from lexweave.project.pairs import named_pair
from lexweave.review.prepare import Builds
from lexweave.review.server import TOKEN_HEADER, ReviewServer
from lexweave.review.session import Review
from xml_dictionaries import form, gloss, lift, lift_entry

PIVOT = {
    "dog": ["chien"],
    "fire": ["feu", "incendie"],
    "house": ["maison", "logis"],
    "bread": ["pain"],
    "river": ["fleuve", "rivière"],
    "dibble": [],
    "water": ["eau"],
    "rain": ["pluie"],
}
GLOSSES = ["dog", "fire", "house", "bread", "river", "dibble", "water; rain", "rain; water"]
TYPED = ["foyer", "toutou", "chien", "plantoir"]
HEADWORDS = ["asu", "uma", "bee", "ahi", "kuda"]
FRENCH = {*TYPED, *(word for words in PIVOT.values() for word in words)}


@dataclass
class Sense:
    headword: str
    entry: int
    glosses: list
    number: int = 0  # among the headword's senses
    accepted: set = field(default_factory=set)
    rejected: set = field(default_factory=set)
    usual: str = ""


def random_senses(chance):
    headwords = chance.choices(HEADWORDS, k=9)
    senses = [
        Sense(headword, entry, chance.choice(GLOSSES).split("; "))
        for entry, headword in enumerate(headwords)
        for _ in range(chance.choice([1, 1, 2, 3]))
    ]
    for at, sense in enumerate(senses):
        sense.number = 1 + sum(other.headword == sense.headword for other in senses[:at])
    return senses


def write_lexicon(path, senses):
    entries = [list(own) for _, own in groupby(senses, lambda sense: sense.entry)]
    rows = [["tet", "eng"], *([sense.headword, "; ".join(sense.glosses)] for sense in senses)]
    if path.suffix == ".sfm":
        fields = (
            f"\\lx {own[0].headword}\n"
            + "".join(f"\\sn {n}\n\\ge {'; '.join(s.glosses)}\n" for n, s in enumerate(own, 1))
            for own in entries
        )
        path.write_text("\n".join(fields))
    elif path.suffix == ".lift":
        bodies = ("".join(f"<sense>{gloss('en', '; '.join(s.glosses))}</sense>" for s in own) for own in entries)
        text = "".join(
            lift_entry(form("tet", own[0].headword), body) for own, body in zip(entries, bodies, strict=True)
        )
        path.write_text(lift(text).replace("\n", ""))
    elif path.suffix == ".csv":
        path.write_text("".join(",".join(row) + "\n" for row in rows))
    else:
        book = openpyxl.Workbook()
        for sheet, own in ((book.active, rows[1:6]), (book.create_sheet("More"), rows[6:])):
            for row in (rows[0], *own):
                sheet.append(row)
        book.save(path)


def in_copy(path):
    """Return the new glosses of each sense, and whether they are marked, without the help of lexweave's readers."""
    if path.suffix == ".sfm":
        passages = path.read_text("utf-8").split("\\sn ")[1:]
        found = [("; ".join(re.findall(r"\\g_fra (.*)", text)), "\\nt_draft" in text) for text in passages]
    elif path.suffix == ".lift":
        senses = etree.parse(path).iter("sense")
        found = [("; ".join(s.xpath("gloss[@lang='fr']/text/text()")), bool(s.xpath("field"))) for s in senses]
    else:
        if path.suffix == ".csv":
            rows = list(csv.reader(path.read_text("utf-8").splitlines()[1:]))
        else:
            rows = [row for sheet in openpyxl.load_workbook(path) for row in list(sheet.values)[1:]]
        assert {len(row) for row in rows} == {4}
        found = [(row[2] or "", "draft" in (row[3] or "")) for row in rows]
    return [(text.split("; ") if text else [], is_marked) for text, is_marked in found]


def by_sense(senses, rows):
    """Return each sense's words, from rows of a headword, a sense's number and a word."""
    rows = list(dict.fromkeys(rows))
    return [[word for *of, word in rows if of == [sense.headword, sense.number] and word] for sense in senses]


def in_tsv(senses):
    return by_sense(senses, ((r["source"], int(r["sense"]), r["target"]) for r in table_rows("outputs/tet-fra.tsv")))


def on_sheet(lexweave, senses):
    """Return each sense's words, or None where the sheet has no row for it."""
    Path("tet-fra.review.xlsx").unlink(missing_ok=True)
    lexweave("verdicts", "sheet", "tet-fra")
    header, *rows = openpyxl.load_workbook("tet-fra.review.xlsx")["Review"].values
    rows = [dict(zip(header, row, strict=False)) for row in rows]
    found = {(row["source"], row["sense"]): row["target"].split("; ") if row["target"] else [] for row in rows}
    return [found.get((sense.headword, sense.number)) for sense in senses]


def in_html():
    """Return the glosses and the translations of the dictionary's body, in their order."""
    (body,) = lxml.html.parse("outputs/tet-fra.html").xpath("//*[@id='entries1']")
    return [word for word in re.findall(r"\w+", " ".join(body.itertext())) if word in FRENCH or word in PIVOT]


@contextmanager
def page():
    """Start the review page's server, and give a function that asks it."""
    server = ReviewServer(Review(Builds(locate(), named_pair("tet-fra"))))
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()

    def ask(path, **body):
        connection = http.client.HTTPConnection(*server.server_address)
        connection.request(
            "POST" if body else "GET", path, json.dumps(body) if body else None, {TOKEN_HEADER: server.token}
        )
        with connection.getresponse() as response:
            assert response.status == 200, response.read()
            return json.load(response)

    try:
        yield ask
    finally:
        server.shutdown()


def on_page(ask, senses):
    rows = [
        (word, row)
        for word in sorted({sense.headword for sense in senses})
        for row in ask(f"/word?word={word}")["pairs"]
    ]
    shown = ((word, row) for word, row in rows if row["status"] in ("listed", "accepted", "kept"))
    return by_sense(senses, ((word, int(row["sense"]), row["target"]) for word, row in shown))


def rule_at_random(chance, ask, senses, words):
    for sense, own in chance.sample(list(zip(senses, words, strict=True)), 7):
        rows = ask(f"/word?word={sense.headword}")["pairs"]
        about = {"word": sense.headword, "sense": next(r["sense_key"] for r in rows if r["sense"] == str(sense.number))}
        open_words = [word for word in own if word not in sense.accepted]
        action = chance.choice(["accept", "reject", "usual", "add"]) if open_words else "add"
        word = chance.choice([new for new in TYPED if new not in sense.rejected] if action == "add" else open_words)
        if action == "add":
            ask("/add", **about, text=word)
        else:
            ask("/rule", **about, target=word, accepted=action != "reject", usual=action == "usual")
        (sense.rejected if action == "reject" else sense.accepted).add(word)
        sense.usual = word if action == "usual" else sense.usual


def check(lexweave, senses, copy, checked=False):
    """Check every output against the lexicon and the verdicts, and return each sense's words.

    Once the lexicon has `checked` glosses, they are evidence for its other senses too.
    """
    words = in_tsv(senses)
    for sense, own in zip(senses, words, strict=True):
        reached = {word for text in sense.glosses for word in PIVOT[text]}
        assert sense.accepted <= set(own) <= (FRENCH if checked else reached | sense.accepted) - sense.rejected, sense
        assert own or not reached - sense.rejected, sense
        assert sense.usual in ("", *own[:1]), sense
    with page() as ask:
        assert on_page(ask, senses) == words
    for sense, own, listed in zip(senses, words, on_sheet(lexweave, senses), strict=True):
        assert listed == own or (listed is None and own and sense.accepted == set(own)), sense
    in_order = sorted(zip(senses, words, strict=True), key=lambda both: both[0].headword)
    assert in_html() == [word for sense, own in in_order for word in (*sense.glosses, *own)]
    for sense, own, (glosses, is_marked) in zip(senses, words, in_copy(copy), strict=True):
        assert glosses == ([word for word in own if word in sense.accepted] or own[:3]), sense
        assert is_marked == bool(own and not sense.accepted), sense
    return words


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", ["sfm", "lift", "csv", "xlsx"])
def test_each_word_is_under_its_own_sense_everywhere(lexweave, kind, seed):
    chance, source = random.Random(f"{kind}{seed}"), Path(f"tet-eng.{kind}")
    senses, copy = random_senses(chance), Path("outputs", f"tet-fra.{source}")
    write_lexicon(source, senses)
    Path("eng-fra.tsv").write_text("".join(f"{text}\t{word}\n" for text in PIVOT for word in PIVOT[text]), "utf-8")
    options = "--pair", "tet-fra", "--format", "html", "--threshold", "0.05", "--with-listed", "--write-back", source
    lexweave("run", source, "eng-fra.tsv", *options)
    words = check(lexweave, senses, copy)
    for _ in range(2):
        checked = any(sense.accepted for sense in senses)
        shutil.copy(copy, source)  # the user goes on working in the copy
        with page() as ask:
            rule_at_random(chance, ask, senses, words)
        lexweave("run")
        words = check(lexweave, senses, copy, checked)
