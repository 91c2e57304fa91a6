import gzip
import re

import pytest

from apertium_files import ITALIAN, declared, monodix, pardef, run
from lexweave.errors import InputError
from lexweave.formats.apertium.monodix import read_monodix
from lexweave.formats.apertium.strings import form_of
from xml_dictionaries import dix_entry


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "words.dix").write_text(text, encoding="utf-8")
        return read_monodix(tmp_path / "words.dix")

    return read


def analyses(words):
    return {
        (form_of(word.lemma), ".".join(tags), way)
        for homographs in words.values()
        for word in homographs
        for tags, directions in word.analyses
        for way in (1, 2)
        if directions & way
    }


def test_the_analyses_are_those_of_lt_expand(read, tmp_path):
    more = (
        '<e><i>mess</i><par n="cas/a__n"/><p><l><b/>a<b/>punto</l><r><g><b/>a<b/>punto</g></r></p></e>'
        '<e r="LR"><p><l>citta</l><r>città</r></p><par n="città__n"/></e>'
        '<e r="RL"><i>rom</i><par n="libr/o__n"/></e><e i="yes"><i>no</i><par n="città__n"/></e>'
        + dix_entry("uomini", "uomo|n.m.pl")
    )
    words = read(monodix(ITALIAN, "libr:libr/o__n gatt:gatt/o__n ross:ross/o__adj ross:libr/o__n", more))
    expected = set()
    for line in run("lt-expand", tmp_path / "words.dix").splitlines():
        only, lemma, tags, tail = re.fullmatch(r"[^:]*:(?:([<>]):)?([^<]*)<(.*)>(.*)", line).groups()
        expected |= {(lemma + tail, tags.replace("><", "."), way) for way in {">": [1], "<": [2], None: [1, 2]}[only]}
    assert analyses(words) == expected
    assert "messa a punto" in words


def test_clitics_are_not_expanded(read):
    """Each verb stands for 10^12 forms."""
    paradigms = pardef("c0", *(dix_entry(f"-{n}", f"<j/>{n}|prn") for n in range(10)))
    for level in range(1, 12):
        more = f'<par n="c{level - 1}"/>'
        paradigms += pardef(f"c{level}", *(dix_entry(f"-{n}", f"<j/>{n}|prn", rest=more) for n in range(10)))
    paradigms += pardef("v", dix_entry("r", "r|vblex.inf"), dix_entry("r", "r|vblex.inf", rest='<par n="c11"/>'))
    words = read(declared('<e><i>ama</i><par n="v"/></e>', paradigms))
    assert analyses(words) == {("amar", "vblex.inf", 1), ("amar", "vblex.inf", 2)}


def test_prefixes_parameters_participles_and_compounds(read):
    paradigms = (
        pardef("ex", dix_entry("ex-", "ex-"), dix_entry("", ""))
        + pardef("n", dix_entry("<prm/>", '<prm/><s n="n"/><sa/>|sg.compound-R'), dix_entry("s", "|n.compound-only-L"))
        + pardef("v", dix_entry("", "|vblex.inf"), dix_entry("d", "|adj.pp"))
    )
    entries = '<e><par n="ex"/><i>ka</i><par n="n" prm="t" sa="ut"/></e><e><i>bo</i><par n="v"/></e>'
    found = {analysis[:2] for analysis in analyses(read(declared(entries, paradigms)))}
    assert found == {("kat", "n.ut.sg"), ("ex-kat", "n.ut.sg"), ("bo", "vblex.inf")}


def test_a_packed_file_is_read(tmp_path):
    (tmp_path / "words.dix.gz").write_bytes(gzip.compress(monodix(ITALIAN, "libr:libr/o__n").encode()))
    assert list(read_monodix(tmp_path / "words.dix.gz")) == ["libro"]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (declared(dix_entry("casa|n", "casa|n")), "not a monolingual"),
        (declared(""), "not a monolingual"),
        (declared('<e><i>a</i><par n="none"/></e>\n'), "line 7: the paradigm 'none'"),
        (monodix(ITALIAN, "libr:libr/o__n")[:-30], "truncated"),
        ("<lift/>", "root element"),
    ],
)
def test_a_file_that_is_no_monodix_is_refused(read, text, problem):
    with pytest.raises(InputError, match=problem):
        read(text)


@pytest.mark.parametrize("ending", ["x", "|n"])
def test_paradigms_that_double_without_end_are_refused(read, ending):
    paradigms = pardef("p0", dix_entry("", ending))
    paradigms += "".join(pardef(f"p{n + 1}", f'<e><par n="p{n}"/><par n="p{n}"/></e>') for n in range(60))
    with pytest.raises(InputError, match="limit"):
        read(declared('<e><i>a</i><par n="p60"/></e>', paradigms))
