import gzip
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexweave.dictionary.model import SourceOptions
from lexweave.errors import InputError
from lexweave.formats.registry import read_source
from xml_dictionaries import (
    cit,
    columns,
    dix,
    dix_entry,
    form,
    gloss,
    lift,
    lift_entry,
    read_text,
    tei,
    tei_entry,
)

WITH_WORD = {
    "dix": lambda word: dix(dix_entry(f"{word}|n", "tea|n")),
    "tei": lambda word: tei(tei_entry(word, f"<sense>{cit('tea')}</sense>")),
    "lift": lambda word: lift(lift_entry(form("fr", word), f"<sense>{gloss('en', 'tea')}</sense>")),
}
every_format = pytest.mark.parametrize("suffix", WITH_WORD)

READ_WITH_2_GB = """
import pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
from lexweave.errors import InputError
from lexweave.formats.registry import read_source
for name in sys.argv[1:]:
    try:
        print(name, "gave", len(read_source(pathlib.Path(name)).entries))
    except InputError as error:
        print(error)
"""


def chain(levels, first, uses):
    rest = (f'<pardef n="p{n + 1}"><e>' + f'<par n="p{n}"/>' * uses + "</e></pardef>" for n in range(levels))
    return f'<pardef n="p0">{first}</pardef>' + "".join(rest)


def oversized():
    letters = "".join(f"<e><i>{letter}</i></e>" for letter in "abcdefghij")
    laughs = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    yield "explosion.dix", dix('<e><par n="p9"/></e>', chain(9, letters, 2)), "paradigms expand"
    yield "doubling.dix", dix('<e><par n="p60"/></e>', chain(60, "<e><i>a</i></e>", 2)), "word over the limit"
    yield "many.dix", dix('<e><i>x</i><par n="p2"/></e>' * 5000, chain(2, letters, 2)), "multiply"
    headwords = "</orth><orth>".join(map(str, range(20_000)))
    yield "square.tei", tei(tei_entry(headwords, "".join(map(cit, range(20_000))))), "multiply"
    yield "deep.tei", tei(tei_entry("a", "<sense>" * 5000 + "</sense>" * 5000)), "256 deep"
    for suffix, with_word in WITH_WORD.items():
        yield f"laughs.{suffix}", f"<!DOCTYPE a [{laughs}]>" + with_word("&e12;"), "entit"
        yield f"wide.{suffix}", f'<!DOCTYPE a [<!ENTITY e "{"a" * 999}">]>' + with_word("&e;" * 500_000), "entit"
        yield f"cell.{suffix}", with_word("a" * 20_001), "limit"
        yield f"huge.{suffix}", with_word("a" * 12_000_000), "limit"
        yield f"crowded.{suffix}", with_word("<b/>" * 3_000_000), "limit"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_oversized_files_are_refused_within_2_gb(tmp_path):
    causes = {}
    for name, text, cause in oversized():
        (tmp_path / f"fra-eng.{name}").write_text(text)
        causes[f"fra-eng.{name}"] = cause
    command = [sys.executable, "-c", READ_WITH_2_GB, *causes]
    messages = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout.splitlines()
    assert [message for message, cause in zip(messages, causes.values(), strict=True) if cause not in message] == []


@every_format
def test_a_file_cut_anywhere_is_refused(tmp_path, suffix):
    text = WITH_WORD[suffix]("tisane")
    for length in range(1, len(text), 3):
        with pytest.raises(InputError, match="truncated"):
            read_text(tmp_path / f"fra-eng.{suffix}", text[:length])


@every_format
@pytest.mark.parametrize(
    ("doctype", "cause"),
    [
        ('<!DOCTYPE a [<!ENTITY e SYSTEM "{}/word.txt">]>', "external entity"),
        ('<!DOCTYPE a [<!ENTITY % p SYSTEM "{}/words.dtd"> %p;]>', "external entity"),
        ('<!DOCTYPE a SYSTEM "{}/words.dtd">', "'e' not defined"),
        ("", "'e' not defined"),
    ],
)
def test_nothing_outside_the_file_is_read(tmp_path, suffix, doctype, cause):
    (tmp_path / "word.txt").write_text("private")
    (tmp_path / "words.dtd").write_text('<!ENTITY e "private">')
    with pytest.raises(InputError, match=cause):
        read_text(tmp_path / f"fra-eng.{suffix}", doctype.format(tmp_path) + WITH_WORD[suffix]("th&e;"))


@pytest.mark.parametrize("used", ["a", "b"])
def test_a_loop_of_paradigms_is_refused(tmp_path, used):
    paradigms = f'<pardef n="a"><e><par n="{used}"/></e></pardef><pardef n="b"><e><par n="a"/></e></pardef>'
    with pytest.raises(InputError, match=r"line 1: .* loop"):
        read_text(tmp_path / "fra-eng.dix", dix('<e><par n="a"/></e>', paradigms))


@every_format
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: ('<?xml version="1.0" encoding="windows-1252"?>' + text).encode("cp1252"),
        lambda text: text.replace("\n", "\r\n").replace("é", "e\u0301").encode(),
        lambda text: ('<!DOCTYPE a SYSTEM "none.dtd" [<!ENTITY e "&#233;">]>' + text.replace("é", "&e;")).encode(),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_other_ways_of_saving_give_the_same_pair(tmp_path, suffix, save):
    path = tmp_path / f"fra-eng.{suffix}"
    path.write_bytes(save(WITH_WORD[suffix]("thé")))
    assert columns(read_source(path)) == [("thé", "tea")]


@every_format
def test_an_undeclared_encoding_must_be_named(tmp_path, suffix):
    path = tmp_path / f"fra-eng.{suffix}"
    path.write_bytes(WITH_WORD[suffix]("thé").encode("cp1252"))
    with pytest.raises(InputError, match="--encoding"):
        read_source(path)
    assert columns(read_source(path, SourceOptions(encoding="windows-1252"))) == [("thé", "tea")]


def test_a_file_of_another_format_is_named_as_such(tmp_path):
    with pytest.raises(InputError, match="<lift>, not <dictionary>"):
        read_text(tmp_path / "fra-eng.dix", WITH_WORD["lift"]("a"))


def test_entries_survive_the_discarding_of_those_before_them(tmp_path):
    def entry(number):
        return tei_entry(f"a{number}", tei_entry(f"b{number}", cit("inner")) + cit("outer"))

    reading = read_text(tmp_path / "fra-eng.tei", tei("".join(map(entry, range(3000)))))
    assert columns(reading) == [pair for n in range(3000) for pair in ((f"b{n}", "inner"), (f"a{n}", "outer"))]


NAMES = {
    "dix": "e p l r i ig g b j s par re pardef prm sa",
    "tei": "entry form orth sense hom re cit quote def gramGrp pos gen gram note teiHeader availability",
    "lift": "entry lexical-unit form text sense subsense gloss reversal definition grammatical-info trait annotation",
}
ATTRIBUTES = st.sampled_from(["", 'n="p"', 'type="trans"', 'lang="en"', 'lang=""', 'xml:lang="?"', 'name="gender"'])


@every_format
@given(data=st.data())
def test_misplaced_elements_give_pairs_or_a_message(tmp_path_factory, suffix, data):
    def element(inside):
        parts = st.tuples(st.sampled_from(NAMES[suffix].split()), ATTRIBUTES, st.lists(inside, max_size=3))
        return parts.map(lambda part: f"<{part[0]} {part[1]}>{''.join(part[2])}</{part[0]}>")

    text = WITH_WORD[suffix]("thé")
    place = data.draw(st.sampled_from([at + 1 for at, character in enumerate(text[:-1]) if character == ">"]))
    extra = data.draw(element(st.recursive(st.sampled_from(["a", " "]), element, max_leaves=8)))
    try:
        reading = read_text(tmp_path_factory.getbasetemp() / f"fra-eng.{suffix}", text[:place] + extra + text[place:])
    except InputError as error:
        assert error.problem
    else:
        assert all(word.isprintable() and word for row in columns(reading) for word in row)
