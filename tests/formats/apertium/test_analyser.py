"""The analyser against lt-proc, on random monodixes."""

import random
from itertools import product

import pytest

from apertium_files import declared, pardef, run
from lexweave.formats.apertium.analyser import Analyser
from lexweave.formats.apertium.strings import form_of
from xml_dictionaries import dix_entry

WORDS = ["".join(letters) for length in range(1, 5) for letters in product("abc", repeat=length)]


def random_monodix(seed):
    choose = random.Random(seed).choice

    def text(least=0):
        return choose([""] * 9 * (not least) + WORDS[:12])

    def ending():
        return dix_entry(text(), f"{text()}|{choose(['n.sg', 'n.pl', 'adj'])}", choose(["", "", 'r="LR"', 'r="RL"']))

    paradigms = pardef("prefix", "<e><i></i></e>", dix_entry("a", "b"))
    paradigms += pardef("clitic", "<e><i></i></e>", dix_entry("c", "<j/>c|prn"))
    paradigms += "".join(pardef(name, *(ending() for _ in range(3))) for name in "xyz")
    entries = (
        f"""<e>{choose(["", '<par n="prefix"/>', "<p><l/><r>c</r></p>"])}<i>{text(1)}</i><par n="{choose("xyz")}"/>"""
        f"""{choose(["", '<par n="clitic"/>'])}</e>\n"""
        for _ in range(15)
    )
    return declared("".join(entries), paradigms).replace("<alphabet/>", "<alphabet>abc</alphabet>")


@pytest.mark.parametrize("seed", range(8))
def test_every_word_gets_the_analyses_that_lt_proc_gives(tmp_path, seed):
    (tmp_path / "mono.dix").write_text(random_monodix(seed))
    run("lt-comp", "lr", tmp_path / "mono.dix", tmp_path / "mono.bin")
    lines = run("lt-proc", tmp_path / "mono.bin", text="\n".join([*WORDS, ""])).split()
    expected = [{each for each in line[:-1].split("/")[1:] if each[0] != "*"} for line in lines]
    analyser = Analyser(tmp_path / "mono.dix")
    assert any(expected)
    assert expected == [
        {"+".join(f"{form_of(lemma)}<{'><'.join(tags)}>" for lemma, tags in each) for each in analyser.readings(word)}
        for word in WORDS
    ]


def test_a_metadixs_parameter_is_filled_in(tmp_path):
    paradigms = pardef("verb", dix_entry("<prm/>e", "<prm/>er|vblex.pri"))
    (tmp_path / "mono.metadix").write_text(declared('<e><i>ach</i><par n="verb" prm="et"/></e>', paradigms))
    assert Analyser(tmp_path / "mono.metadix").readings("Achete") == [(("acheter", ("vblex", "pri")),)]
