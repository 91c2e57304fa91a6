"""Entries written with monodixes and merged into a bidix, judged by lttoolbox itself."""

import csv
import difflib
import re

import pytest

from apertium_files import ITALIAN, PORTUGUESE, declared, monodix, pardef, run, translations
from entry_rows import table_rows
from lexweave.dictionary.verdicts import Verdict
from lexweave.errors import InputError, LexweaveError
from lexweave.export.apertium_options import ApertiumOptions
from lexweave.export.bidix import write_bidix
from xml_dictionaries import dictionary, dix_entry, pair

LANGUAGES = ("ita", "por")
MONODIXES = {
    "ita": monodix(
        ITALIAN,
        "città:città__n nozze:nozze__n cantant:cantant/e__n gatt:gatt/o__n verd:verd/e__adj ross:ross/o__adj "
        "ripid:ross/o__adj Roma:Roma__np cant:cant/are__vblex cas:cas/a__n libr:libr/o__n",
        '<e><i>cas</i><par n="cas/a__n"/><p><l><b/>base</l><r><g><b/>base</g></r></p></e>',
    ),
    "por": monodix(
        PORTUGUESE,
        "cidade:casa__n boda:casa__n músic:gat/o__n gat:gat/o__n vermelh:alt/o__adj íngreme:verde__adj "
        "Roma:Roma__np cant:cant/ar__vblex casa:casa__n livro:livro__n capital:livro__n capital:casa__n",
        '<e v="br"><i>moradia</i><par n="casa__n"/></e><e r="LR"><i>caza</i><par n="casa__n"/></e>',
    ),
}
MF_GD = pardef(
    "invariable",
    dix_entry("|mf", "|GD", 'r="LR"'),
    dix_entry("|mf", "|m", 'r="RL"'),
    dix_entry("|mf", "|f", 'r="RL"'),
)


def row(source, target, pos="noun", **details):
    return pair(source, target, pos, LANGUAGES, **details)


@pytest.fixture
def export(tmp_path):
    """Gives the new bidix, or the merged one if there is one to merge `into`."""

    def export(*rows, monodixes=MONODIXES, into=None, name="apertium-ita-por.ita-por.dix", verdicts=(), **options):
        for language, text in monodixes.items():
            (tmp_path / f"{language}.dix").write_text(text, encoding="utf-8")
        if into:
            (tmp_path / name).write_bytes(into if isinstance(into, bytes) else into.encode())
        paths = {language: tmp_path / f"{language}.dix" for language in monodixes}
        files = ApertiumOptions(paths, (tmp_path / name,) if into else (), **options)
        export.notes = write_bidix(dictionary(*rows), LANGUAGES, tmp_path / "ita-por.dix", files, verdicts)
        return next(tmp_path.glob("*.merged.dix" if into else "ita-por.dix"))

    return export


def added(before, merged):
    changes = [line for line in difflib.ndiff(before.splitlines(), merged.read_text().splitlines()) if line[0] in "+-"]
    assert all(line[0] == "+" for line in changes)
    return [line[2:] for line in changes]


@pytest.mark.parametrize(
    ("words", "forward", "backward"),
    [
        ("città cidade noun", {"n.f.sp": "n.f.ND"}, {"n.f.sg": "n.f.sp", "n.f.pl": "n.f.sp"}),
        ("nozze boda noun", {"n.f.pl": "n.f.pl"}, {"n.f.sg": "n.f.pl", "n.f.pl": "n.f.pl"}),
        ("cantante músico noun", {"n.mf.pl": "n.GD.pl"}, {"n.m.sg": "n.mf.sg", "n.f.pl": "n.mf.pl"}),
        ("gatto gato noun", {"n.f.pl": "n.f.pl"}, {"n.m.sg": "n.m.sg"}),
        (
            "ripido íngreme adjective",
            {"adj.f.pl": "adj.mf.pl", "adj.sup.m.sg": "adj.mf.sg"},
            {"adj.mf.sg": "adj.GD.sg"},
        ),
        ("Roma Roma properNoun", {"np.loc": "np.top.f.sg"}, {"np.top.f.sg": "np.loc"}),
        ("cantare cantar verb", {"vblex.pri.p3.sg": "vblex.pri.p3.sg"}, {"vblex.inf": "vblex.inf"}),
    ],
)
def test_each_form_translates_to_one_that_the_monodix_has(export, words, forward, backward):
    left, right, pos = words.split()
    check(export(row(left, right, pos)), left, right, forward, backward)


def check(bidix, left, right, forward, backward):
    def analyses(lemma, inflections):
        return [f"{lemma}<{tags.replace('.', '><')}>" for tags in inflections]

    assert translations(bidix, "lr", *analyses(left, forward)) == analyses(right, forward.values())
    assert translations(bidix, "rl", *analyses(right, backward)) == analyses(left, backward.values())


@pytest.mark.parametrize("languages", [(), ("ita",)])
def test_the_inputs_tags_stand_in_for_a_monodix(export, languages):
    tags = {"source_tags": "n" if languages else "n.f.sp", "target_tags": "n.f"}
    bidix = export(
        row("città", "cidade", **tags),
        row("verde", "vermelho", "adjective", source_tags="adj" if languages else "adj.mf", target_tags="adj"),
        monodixes={language: MONODIXES[language] for language in languages},
    )
    check(bidix, "città", "cidade", {"n.f.sp": "n.f.ND"}, {"n.f.sg": "n.f.sp", "n.f.pl": "n.f.sp"})
    check(bidix, "verde", "vermelho", {"adj.mf.sg": "adj.GD.sg"}, {"adj.m.sg": "adj.mf.sg", "adj.f.pl": "adj.mf.pl"})


def test_a_neuter_is_mapped_and_cases_are_left_to_transfer_rules(export):
    cases = [f"{number}.{case}" for number in ("sg", "pl") for case in ("nom", "gen")]
    paradigms = {
        "n": " ".join(f"=|n.nt.nn.{case}" for case in cases),
        "adj": " ".join(f"=|adj.sint.{gender}.{case}" for gender in ("mi", "f", "nt") for case in cases),
    }
    monodixes = {**MONODIXES, "ita": monodix(paradigms, "miasto:n czerwony:adj")}
    bidix = export(row("miasto", "cidade"), row("czerwony", "vermelho", "adjective"), monodixes=monodixes)
    check(bidix, "miasto", "cidade", {"n.nt.nn.pl.gen": "n.f.pl.gen"}, {"n.f.sg": "n.nt.nn.sg"})
    forward = {"adj.sint.nt.sg.nom": "adj.GD.sg.nom", "adj.sint.mi.pl.gen": "adj.m.pl.gen"}
    check(bidix, "czerwony", "vermelho", forward, {"adj.m.sg": "adj.sint.mi.sg", "adj.f.pl": "adj.sint.f.pl"})


def test_a_multiword_gets_its_tail_from_the_monodix(export):
    check(export(row("casa base", "casa")), "casa# base", "casa", {"n.f.pl": "n.f.pl"}, {})


def test_homographs_keep_their_own_translations(export):
    bidix = export(
        row("città", "capital", target_tags="n.f", direction="both"),
        row("libro", "capital", target_tags="n.m", direction="LR"),
    )
    assert translations(bidix, "rl", "capital<n><f><sg>", "capital<n><m><sg>") == ["città<n><f><sp>", "libro<n><m><sg>"]
    assert translations(bidix, "lr", "città<n><f><sp>") == ["capital<n><f><ND>"]


def test_the_next_row_replaces_a_default_that_cannot_be_generated(export):
    bidix = export(
        row("casa", "lar", direction="both", confidence=0.9),
        row("casa", "caza", direction="RL", confidence=0.9),
        row("casa", "casa", direction="RL", confidence=0.6),
        row("casa", "cidade", direction="RL", confidence=0.8),
        row("libro", "livro", direction="RL"),  # another dictionary translates libro
    )
    assert translations(bidix, "lr", "casa<n><f><sg>", "libro<n><m><sg>") == ["casa<n><f><sg>", "@libro<n><m><sg>"]
    assert translations(bidix, "rl", "caza<n><f><sg>", "lar<n><m><sg>") == ["casa<n><f><sg>", "@lar<n><m><sg>"]


def test_a_word_of_one_variant_is_generated_only_in_that_variant(export):
    assert '<e vr="br" a="lexweave">' in export(row("casa", "moradia")).read_text()


def test_a_missing_word_is_listed_with_an_entry_that_adds_it(export, tmp_path):
    rows = (
        row("tavolo", "livro", source_tags="n.m"),
        row("tavolo", "casa", source_tags="n.m"),
        row("casa", "casa", "verb"),
    )
    assert "tavolo" not in export(*rows).read_text()
    with (tmp_path / "ita-por.missing.tsv").open(encoding="utf-8") as lines:
        table, *others = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    assert (table["lemma"], table["translations"], table["paradigm"]) == ("tavolo", "livro; casa", "libr/o__n")
    assert [(word["language"], word["lemma"], word["entry"]) for word in others] == [
        ("ita", "casa", ""),
        ("por", "casa", ""),
    ]
    mended = {**MONODIXES, "ita": monodix(ITALIAN, "", table["entry"])}
    check(export(rows[0], monodixes=mended), "tavolo", "livro", {"n.m.pl": "n.m.pl"}, {})
    assert "tavoli:tavolo<n><m><pl>" in run("lt-expand", tmp_path / "ita.dix")


def test_a_merge_only_adds_and_a_second_one_adds_nothing(export):
    original = declared(dix_entry("libro|n", "livro|n") + "<!-- </section> -->\n")
    rows = row("città", "cidade"), row("Roma", "Roma", "properNoun")
    merged = export(*rows, into=original)
    assert '    <sdef n="ND"/>' in added(original, merged)
    check(merged, "città", "cidade", {"n.f.sp": "n.f.ND"}, {"n.f.pl": "n.f.sp"})
    once = merged.read_bytes()
    assert export(*rows, into=once).read_bytes() == once


@pytest.mark.parametrize(
    "entry",
    [
        dix_entry("casa|n", "lar|n"),
        dix_entry("casa", "lar"),
        dix_entry("casa|n.f.sg", "lar|n.m.sg", 'r="LR"'),
        '<e><re>[a-c]+s.?a</re><i><s n="n"/></i></e>',
        '<e><i>c</i><par n="letter"/><par n="letter"/><par n="letter"/><i><s n="n"/></i></e>',
    ],
)
@pytest.mark.parametrize("lemma", ["casa", "Casa"])
def test_no_word_that_translated_before_translates_differently(export, tmp_path, entry, lemma):
    letters = pardef("letter", *(f"<e><i>{letter}</i></e>" for letter in "abcdefghijklmnopqrstuvwxyz"))
    original = declared(entry + dix_entry("x|n", "x|n"), letters)
    merged = export(row(lemma, "cidade", source_tags="n.f", target_tags="n.f"), monodixes={}, into=original)
    words = "casa<n><f><sg>", "Casa<n><f><sg>"
    before = translations(tmp_path / "apertium-ita-por.ita-por.dix", "lr", *words)
    assert translations(merged, "lr", *words) == before
    assert not any(word.startswith("@") for word in before)
    assert translations(merged, "rl", "cidade<n><f><sg>") == [f"{lemma}<n><f><sg>"]


def test_a_pattern_for_other_tags_does_not_keep_a_word_out(export):
    original = declared('<e><re>[A-Z][a-z]*</re><i><s n="np"/><s n="guess"/></i></e>\n')
    merged = export(row("Roma", "Roma", "properNoun"), into=original, identical_names=True)
    check(merged, "Roma", "Roma", {"np.loc": "np.top.f.sg"}, {})


@pytest.mark.parametrize("attribute", ['i="yes"', 'r="LR"'])
def test_a_pair_that_the_maintainer_turned_off_stays_off(export, attribute):
    original = declared(dix_entry("casa|n", "casa|n", attribute))
    assert export(row("casa", "casa"), into=original).read_text() == original


def test_the_files_own_paradigms_are_used(export):
    tenses = pardef("tenses", dix_entry("|inf", "|inf"), dix_entry("|pri", "|pri"))
    original = declared(dix_entry("amare|vblex", "amar|vblex", rest='<par n="tenses"/>'), MF_GD + tenses)
    verbs = {"ita": monodix(ITALIAN, "am:cant/are__vblex cant:cant/are__vblex verd:verd/e__adj")}
    verbs["por"] = monodix(PORTUGUESE, "am:cant/ar__vblex cant:cant/ar__vblex vermelh:alt/o__adj")
    rows = (
        row("cantare", "cantar", "verb"),
        row("verde", "vermelho", "adjective", source_tags="adj.mf"),
        row("città", "cidade", target_tags="n.f"),
    )
    for monodixes in (verbs, {}):
        lines = added(original, export(*rows, monodixes=monodixes, into=original))
        for lemma, paradigm in (("cantare", "tenses"), ("verde", "invariable")):
            (line,) = [line for line in lines if f"<l>{lemma}<" in line]
            assert line.endswith(f'<par n="{paradigm}"/></e>')


def test_no_paradigm_is_made_up_for_a_pair_with_many_differences(export):
    original = declared(dix_entry("libro|n", "livro|n"))
    assert export(row("Roma", "músico", source_pos="properNoun"), into=original).read_text() == original


def test_a_gender_that_nothing_states_is_copied_as_in_the_files_own_entries(export):
    rows = row("casa", "morada"), row("libro", "livro", target_tags="n.m")
    merged = export(*rows, monodixes={"ita": MONODIXES["ita"]}, into=declared(dix_entry("x|n", "x|n")))
    check(merged, "casa", "morada", {"n.f.pl": "n.f.pl"}, {"n.f.sg": "n.f.sg"})


def test_a_bidix_in_the_other_order_is_merged_in_its_own(export):
    original = declared(dix_entry("cidade|n", "urbe|n"))
    merged = export(row("città", "cidade"), into=original, name="apertium-pt-it.pt-it.dix")
    assert merged.name == "por-ita.merged.dix"
    check(merged, "cidade", "città", {}, {"n.f.sp": "n.f.ND"})
    assert translations(merged, "lr", "cidade<n><f><sg>") == ["urbe<n><f><sg>"]


@pytest.mark.parametrize("encoding", ["UTF-8", "utf-8-sig", "ISO-8859-1", "UTF-16LE", "UTF-16BE"])
def test_the_encoding_line_ends_and_layout_are_the_files_own(export, encoding):
    def entry(left, right, attributes=""):
        sides = f'\t\t\t<l>{left}<s n="adv"/></l>\n\t\t\t<r>{right}<s n="adv"/></r>\n'
        return f"\t<e{attributes}>\n\t\t<p>\n{sides}\t\t</p>\n\t</e>\n".replace("\n", "\r\n")

    head, tail = declared(entry("già", "já")).replace("\r", "").replace("\n", "\r\n").split("  </section>")
    head = "\ufeff" * ("16" in encoding) + head.replace("UTF-8", re.sub("-sig|[BL]E", "", encoding))
    merged = export(row("più", "œ", "adverb"), monodixes={}, into=f"{head}  </section>{tail}".encode(encoding))
    text = merged.read_bytes().decode(encoding)
    new = entry("più", "&#339;" if encoding == "ISO-8859-1" else "œ", ' a="lexweave"')
    assert text.startswith(head)
    assert text.endswith(f"{new}  </section>{tail}")
    assert translations(merged, "lr", "più<adv>", "già<adv>") == ["œ<adv>", "já<adv>"]


@pytest.mark.parametrize(
    "original",
    [
        '<dictionary><sdefs><sdef n="n"/></sdefs><section id="a" type="standard"></section></dictionary>',
        '<dictionary>\n<alphabet/>\n<sdefs/>\n<section id="main" type="standard"/>\n</dictionary>\n',
    ],
)
def test_an_empty_bidix_can_be_merged_into(export, original):
    check(export(row("casa", "casa"), into=original), "casa", "casa", {"n.f.pl": "n.f.pl"}, {})


@pytest.mark.parametrize(
    ("monodixes", "bidixes", "problem"),
    [
        ({"ita": "absent.dix"}, [], "no such file"),
        ({"fra": "words.dix"}, [], "in no pair"),
        ({"ita": "apertium-por.por.dix"}, [], "monodix of por, not of ita"),
        ({}, ["words.dix"], "does not say its languages"),
        ({}, ["apertium-it-pt.it.dix"], "monolingual"),
        ({}, ["spa-por.dix"], "add that pair"),
        ({}, ["ita-por.dix", "por-ita.dix"], "same pair"),
    ],
)
def test_a_file_that_cannot_serve_is_refused(tmp_path, monodixes, bidixes, problem):
    for name in {*monodixes.values(), *bidixes} - {"absent.dix"}:
        (tmp_path / name).touch()
    paths = {language: tmp_path / name for language, name in monodixes.items()}
    with pytest.raises(InputError, match=problem):
        ApertiumOptions(paths, tuple(tmp_path / name for name in bidixes)).check([LANGUAGES])


def verdict(source, target, accepted):
    return Verdict(*LANGUAGES, source, target, accepted)


@pytest.mark.parametrize("name", ["apertium-ita-por.ita-por.dix", "apertium-por-ita.por-ita.dix"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_rejected_draft_goes_and_the_next_translation_moves_up(export, name, line_end):
    original = declared(dix_entry("x|n", "x|n") + "<!-- <e> -->\n").replace("\n", line_end)
    rows = row("casa", "cidade", direction="both"), row("casa", "casa", direction="RL"), row("libro", "livro")
    once = export(*rows, into=original, name=name).read_bytes()
    verdicts = [verdict("casa", "cidade", False).flipped()]
    merged = export(row("casa", "casa", direction="both"), into=once, name=name, verdicts=verdicts)
    forward, backward = ("lr", "rl") if "ita-por" in name else ("rl", "lr")
    assert translations(merged, forward, "casa<n><f><sg>", "libro<n><m><sg>") == ["casa<n><f><sg>", "livro<n><m><sg>"]
    assert translations(merged, backward, "cidade<n><f><sg>") == ["@cidade<n><f><sg>"]
    twice = merged.read_bytes()
    assert line_end.encode() * 2 not in twice
    assert export(row("casa", "casa"), into=twice, name=name, verdicts=verdicts).read_bytes() == twice


def test_an_accepted_default_takes_over_from_a_draft_but_not_from_a_signed_entry(export):
    once = export(row("casa", "cidade"), into=declared(dix_entry("x|n", "x|n"))).read_text()
    rows = row("casa", "casa", direction="both"), row("casa", "cidade", direction="RL")
    verdicts = [verdict("casa", "casa", True)]
    assert translations(export(*rows, into=once), "lr", "casa<n><f><sg>") == ["cidade<n><f><sg>"]
    merged = export(*rows, into=once, verdicts=verdicts)
    assert translations(merged, "lr", "casa<n><f><sg>") == ["casa<n><f><sg>"]
    assert translations(merged, "rl", "cidade<n><f><sg>") == ["casa<n><f><sg>"]
    twice = merged.read_text()
    assert export(*rows, into=twice, verdicts=verdicts).read_text() == twice
    signed = once.replace('a="lexweave"', 'a="me"')
    merged = export(rows[0], into=signed, verdicts=[*verdicts, verdict("casa", "cidade", False)])
    assert added(signed, merged)
    assert translations(merged, "lr", "casa<n><f><sg>") == ["cidade<n><f><sg>"]


def test_an_accepted_pair_that_a_signed_entry_keeps_out_moves_nothing_at_later_merges(export):
    rows, verdicts = [row("casa", "casa", direction="both")], [verdict("casa", "casa", True)]
    once = export(*rows, into=declared(dix_entry("casa|n", "lar|n")), verdicts=verdicts).read_text()
    assert export(*rows, into=once, verdicts=verdicts).read_text() == once
    merged = export(*rows, into=once.replace(dix_entry("casa|n", "lar|n"), ""), verdicts=verdicts)
    assert translations(merged, "lr", "casa<n><f><sg>") == ["casa<n><f><sg>"]


def test_removing_a_draft_spares_what_shares_its_line(export):
    kept = "<!-- doubtful -->" + dix_entry("libro|n", "livro|n")
    original = declared(dix_entry("casa|n", "cidade|n", 'a="lexweave" c="0.9"').strip() + kept)
    merged = export(row("libro", "livro"), into=original, verdicts=[verdict("casa", "cidade", False)])
    assert merged.read_text() == declared(kept)


def test_a_name_that_translates_to_itself_is_merged_only_on_request(export):
    original, rows = declared(dix_entry("x|n", "x|n")), (row("Roma", "Roma", "properNoun"), row("casa", "casa"))
    text = export(*rows, into=original).read_text()
    assert ("Roma" in text, "casa" in text) == (False, True)
    assert "1 names that translate to themselves" in export.notes[1]
    assert "Roma" in export(*rows, into=original, identical_names=True).read_text()
    assert "Roma" in export(*rows, into=original, verdicts=[verdict("Roma", "Roma", True)]).read_text()


def test_a_translation_whose_capitals_transfer_would_spoil_is_left_out(export):
    rows = row("Olanda", "Países Baixos", "properNoun"), row("Londra", "Londres", "properNoun")
    merged = export(*rows, monodixes={}, into=declared(dix_entry("x|n", "x|n")))
    assert translations(merged, "lr", "Olanda<np>", "Londra<np>") == ["@Olanda<np>", "Londres<np>"]
    assert translations(merged, "rl", "Países Baixos<np>") == ["Olanda<np>"]


def test_a_word_is_not_sent_to_a_form_that_its_translation_lacks(export):
    paradigms = {"full": "=|vblex.inf s=|vblex.inf.pasv", "active": "=|vblex.inf", "adv": "=|adv"}
    paradigms["adj"] = "=|adj.pst.nt.sg.ind e=|adj.pst.nt.sg.def"
    monodixes = {
        "ita": monodix(paradigms, "a:full b:full solo:adv"),
        "por": monodix(paradigms, "c:active d:full e:full só:adj"),
    }
    rows = row("a", "c", "verb", direction="both"), row("a", "d", "verb", direction="RL")
    rows += (row("solo", "só", "adverb", target_pos="adjective"),)
    merged = export(*rows, monodixes=monodixes, into=declared(dix_entry("b|vblex", "e|vblex")))
    assert translations(merged, "lr", "a<vblex><inf><pasv>", "solo<adv>") == ["d<vblex><inf><pasv>", "@solo<adv>"]
    assert translations(merged, "rl", "c<vblex><inf>") == ["a<vblex><inf>"]


def test_tags_that_the_files_own_entries_leave_to_transfer_are_no_fault(export):
    paradigms = {"graded": "=|adj.pst er=|adj.comp", "plain": "=|adj.pst"}
    monodixes = {
        "ita": monodix(paradigms, " ".join(f"{word}:graded" for word in "abcde")),
        "por": monodix(paradigms, " ".join(f"{word}:plain" for word in "abcde") + " rare:graded"),
    }
    original = declared("".join(dix_entry(f"{word}|adj", f"{word}|adj") for word in "abcd"))
    merged = export(row("e", "e", "adjective"), monodixes=monodixes, into=original)
    assert translations(merged, "lr", "e<adj><comp>") == ["e<adj><comp>"]


def test_no_cell_of_the_missing_words_is_a_formula(export, tmp_path):
    export(row("=1+1", "casa"), row("casa", "@SUM(1)"))
    found = table_rows(tmp_path / "ita-por.missing.tsv")
    assert [(word["lemma"], word["translations"]) for word in found] == [("'=1+1", "casa"), ("'@SUM(1)", "casa")]


def test_a_suggested_paradigm_has_the_chance_that_such_guesses_have_in_the_monodix(export, tmp_path):
    stems = [first + second for first in "bcdfglmn" for second in "aeiou"]
    words = [f"{stem}ion:s" for stem in stems] + [
        f"{stem}{stem}ar:{'s' if i % 2 else 'es'}" for i, stem in enumerate(stems)
    ]
    paradigms = {"s": "=|n.m.sg s=|n.m.pl", "es": "=|n.m.sg es=|n.m.pl"}
    export(row("casa", "xion"), row("libro", "xar"), monodixes={"por": monodix(paradigms, " ".join(words))})
    chances = {word["lemma"]: float(word["chance"]) for word in table_rows(tmp_path / "ita-por.missing.tsv")}
    assert chances["xion"] > 0.9
    assert chances["xar"] < 0.7


@pytest.mark.parametrize(
    ("name", "content"),
    [("ita.lexc", "! nouns\n"), ("ita.txt", "PATTERNS\nNoun\n"), ("ita.dix", "LEXICON Root\n"), ("ita", "LTTB\0\0")],
)
def test_an_analyser_that_is_no_dix_is_said_to_be_unsupported(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match="lexc, lexd and compiled analysers are not supported"):
        ApertiumOptions({"ita": tmp_path / name}).check([LANGUAGES])


@pytest.fixture
def corpus(export, tmp_path):
    """Merges for a text. Gives the added source words in order, and the words that stay unknown."""
    original = declared(dix_entry("libro|n", "livro|n"))

    def merge(text, *rows, into=original, **options):
        (tmp_path / "text.txt").write_text(text, encoding="utf-8")
        merged = export(*rows, into=into, corpus=tmp_path / "text.txt", **options).read_text()
        words = dict.fromkeys(re.findall(r'a="lexweave".*?<l>(\w+)', merged))
        unknown = table_rows(tmp_path / "ita-por.unknown.tsv")
        return list(words), [(word["word"], int(word["count"]), word["reason"]) for word in unknown]

    return merge


TEXT = "Gatti, gatte e un gatto. Le case! La casa? 12 libri rossi rosse verdi.\n\nRoma canta"
ROWS = (
    row("Roma", "Roma", "properNoun"),
    row("casa", "casa"),
    row("città", "cidade"),
    row("gatto", "gato"),
    row("rosso", "encarnado", "adjective"),
)


def test_a_corpus_gets_entries_for_its_unknown_words_alone_and_an_account_of_the_rest(corpus, export, tmp_path):
    words, unknown = corpus(TEXT, *ROWS)
    assert words == ["gatto", "casa", "Roma"]
    assert unknown[0] == ("rosso", 2, "translation not in the monodix")
    assert {("verde", 1, "no translation"), ("un", 1, "not in the monodix")} < set(unknown)
    assert export.notes[1] == "Coverage of text.txt (15 words): 6.7% before, 46.7% after"
    assert [(word["lemma"], word["count"]) for word in table_rows(tmp_path / "ita-por.missing.tsv")] == [
        ("encarnado", "2")
    ]


def test_top_takes_the_commonest_and_the_next_round_takes_the_next(corpus, tmp_path):
    words, unknown = corpus(TEXT, *ROWS, top=1)
    assert words == ["gatto"]
    assert ("casa", 2, "beyond --top") in unknown
    assert corpus(TEXT, *ROWS, top=1, into=(tmp_path / "ita-por.merged.dix").read_text())[0] == ["gatto", "casa"]


def test_a_corpus_is_counted_without_a_monodix_too(corpus):
    words, unknown = corpus("Due gatti, tre gatti, un libro.", *ROWS, monodixes={})
    assert words == ["gatto"]
    assert {word for word, _, _ in unknown} == {"Due", "tre", "un"}


def test_a_compound_is_known_by_its_parts(corpus):
    paradigms = {"n": "=|n.m.sg.compound-R =|n.m.sg.cmp.compound-only-L"}
    monodixes = {**MONODIXES, "ita": monodix(paradigms, "libro:n gatto:n")}
    assert corpus("librolibro librogatto", row("gatto", "livro"), monodixes=monodixes) == (["gatto"], [])


@pytest.mark.parametrize(
    ("options", "pairs", "problem"),
    [
        ({"top": 3}, [LANGUAGES], "--top needs a text"),
        ({"try_with": "ita-por"}, [LANGUAGES], "--try-with needs a text"),
        ({"corpus": "text", "merge_into": ()}, [LANGUAGES], "name that with --merge-into"),
        ({"corpus": "text"}, [LANGUAGES, LANGUAGES[::-1]], "in one language"),
        ({"corpus": "text", "try_with": "nowhere"}, [LANGUAGES], "neither a pair's folder nor a mode"),
        ({"corpus": "text", "try_with": "."}, [LANGUAGES], "no modes/ita-por.mode"),
    ],
)
def test_an_option_that_cannot_work_says_what_it_needs(tmp_path, options, pairs, problem):
    for name in ("text", "ita-por.dix"):
        (tmp_path / name).touch()
    given = {name: tmp_path / value if isinstance(value, str) else value for name, value in options.items()}
    with pytest.raises(LexweaveError, match=problem):
        ApertiumOptions(**{"merge_into": (tmp_path / "ita-por.dix",), **given}).check(pairs)
