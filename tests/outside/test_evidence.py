"""What a table of outside translations does to a run, by how far the dictionaries confirm it."""

import hashlib
from pathlib import Path

import pytest

from entry_rows import table_rows
from sample_rows import write_rows


def word(*seed):
    return "".join("bcdfgklmnprstvaeiou"[byte % 19] for byte in hashlib.sha256(repr(seed).encode()).digest()[:7])


SURE = [(word("eng", n), word("cat", n), word("fra", n)) for n in range(70)]
RIGHT = [(english, french) for english, _, french in SURE]
WRONG = [(english, word("other", english)) for english, _, _ in SURE]
EXTRA = [("bank", "rive"), ("heron", "héron cendré")]
RUN = "run", "d", "--pair", "eng-fra"


@pytest.fixture
def run(lexweave):
    """Runs with tables of evidence. `bank` has two translations, and `heron` none."""
    write_rows(Path("d/eng-cat.tsv"), [*(row[:2] for row in SURE), ("bank", "banc"), ("heron", "agró")])
    write_rows(Path("d/cat-fra.tsv"), [*(row[1:] for row in SURE), ("banc", "banque"), ("banc", "rive")])

    def run(*options, command=RUN, **tables):
        for name, rows in tables.items():
            write_rows(Path(f"{name}.tsv"), [("source", "target", "score", "sense"), *rows])
        return lexweave(*command, *options, *(f"--evidence={name}.tsv" for name in tables)).err

    return run


def rows_of(source, pair="eng-fra"):
    return {row["target"]: row for row in table_rows(f"outputs/{pair}.tsv") if row["source"] == source}


def confidences():
    return {(row["source"], row["target"]): float(row["confidence"]) for row in table_rows("outputs/eng-fra.tsv")}


def test_a_bad_table_changes_no_byte_and_the_run_says_so(run):
    run()
    before = Path("outputs/eng-fra.tsv").read_bytes()
    assert "agrees with the dictionaries on" in (said := run(bad=WRONG + EXTRA)) and "changes nothing" in said
    assert Path("outputs/eng-fra.tsv").read_bytes() == before and "Scoring" not in said


def test_a_weak_table_only_fills_blanks(run):
    run()
    before = confidences()
    assert "So it is weak" in run(weak=RIGHT[:27] + WRONG[27:] + EXTRA)
    after = confidences()
    assert 0.25 <= after.pop(("heron", "héron cendré")) < 0.45 and after == before
    (draft,) = rows_of("heron").values()
    assert (draft["basis"], draft["origin"], rows_of("bank")["rive"]["origin"]) == ("suggested", "weak.tsv", "inferred")


@pytest.mark.parametrize("choice", ["rive", "banque"])
def test_a_strong_table_sets_the_order_and_counts_against_the_rival(run, lexweave, choice):
    run()
    before, (rival,) = confidences(), {"rive", "banque"} - {choice}
    assert "So it is strong" in run(
        "--threshold", "0.1", strong=[*RIGHT, ("bank", choice), EXTRA[1], ("egret", "aigrette")]
    )
    after = confidences()
    assert list(rows_of("bank")) == [choice, rival] and rows_of("bank")[choice]["origin"] == "inferred; strong.tsv"
    assert after["bank", choice] > before["bank", choice] and after["bank", rival] < before["bank", rival]
    assert min(after[EXTRA[1]], after["egret", "aigrette"]) > 0.8
    for pair in ("bank", choice), EXTRA[1]:
        explained = lexweave("explain", "eng-fra", *pair, "--json").json
        terms = {term["kind"]: term["log_odds"] for term in explained["evidence"]}
        assert terms["strong.tsv"] > 0 and sum(terms.values()) == pytest.approx(explained["log_odds"], abs=1e-3)
        assert explained["status"] == "kept"


def test_a_few_agreements_that_may_be_luck_do_not_make_a_table_strong(run):
    assert "may be luck" in run(few=RIGHT[:4] + WRONG[4:5] + EXTRA)
    assert float(rows_of("heron")["héron cendré"]["confidence"]) < 0.45
    assert "So it is strong" in run(few=RIGHT[:10] + EXTRA)


def test_a_verdict_on_a_suggested_word_is_taken_for_no_slip(run, lexweave):
    run(strong=RIGHT + EXTRA)
    assert "slip" not in lexweave("reject", "eng-fra", *EXTRA[1]).err
    assert "slip" in lexweave("accept", "eng-fra", "bank", "bnaque").err


def test_classes_are_left_out_of_the_coverage_if_only_translations_give_them(lexweave):
    write_rows(Path("d/eng-cat.tsv"), [row[:2] for row in SURE])
    tagged = [(*row[1:], ("noun", "verb")[number % 2]) for number, row in enumerate(SURE[:40])]
    write_rows(Path("d/cat-fra.tsv"), [("source", "target", "pos"), *tagged])
    said = lexweave(*RUN)
    assert "40 of 70" in said.out + said.err and "(100%)" not in said.out + said.err


def test_the_direction_of_the_pair_and_of_the_table_do_not_matter(run):
    run(command=("run", "d", "--pair", "fra-eng"), strong=[*RIGHT, ("shore", "rive")])
    assert next(iter(rows_of("rive", "fra-eng"))) == "shore"


def test_only_the_scores_that_earn_it_are_trusted(run):
    scored = [(*row, "0.9") for row in RIGHT[:35] + EXTRA[1:]] + [(*row, "0.2") for row in WRONG[35:]]
    run(vectors=[*scored, ("egret", "fromage", "0.1")])
    assert float(rows_of("heron")["héron cendré"]["confidence"]) > 0.8 and not rows_of("egret")


def test_a_blank_takes_the_most_trusted_tables_answer(run):
    run(a=[*RIGHT[:27], *WRONG[27:], ("heron", "oiseau")], b=RIGHT + EXTRA)
    assert list(rows_of("heron")) == ["héron cendré"]


def test_verdicts_hold_for_drafts_and_a_rejection_lets_one_in(run, lexweave):
    table = {"few": [("heron", "héron; grue"), (RIGHT[0][0], "autre")]}
    run(**table)
    assert list(rows_of("heron")) == ["héron", "grue"] and list(rows_of(RIGHT[0][0])) == [RIGHT[0][1]]
    lexweave("reject", "eng-fra", *RIGHT[0])
    lexweave("reject", "eng-fra", "heron", "grue")
    lexweave("accept", "eng-fra", "heron", "héron")
    run(**table)
    assert list(rows_of("heron")) == ["héron"] and list(rows_of(RIGHT[0][0])) == ["autre"]


def test_one_to_one_holds_for_drafts(run):
    run("--one-to-one", few=[("heron", "héron; grue"), ("egret", "héron"), ("owl", RIGHT[0][1])])
    for side in zip(*confidences(), strict=True):
        assert len(set(side)) == len(side)
    assert "héron" in dict(list(confidences())).values()


def test_an_edited_table_is_read_again_and_a_missing_one_is_named(run, lexweave):
    run(few=[("heron", "grue")])
    run(few=[("heron", "héron")])
    assert list(rows_of("heron")) == ["héron"]
    assert "none.tsv: there is no such file" in lexweave(*RUN, "--evidence", "none.tsv", code=1).err


LEXICON = "tet\teng\numa\thouse\numa\tbread\nmanu\ta species of white bird\n"


def drafts():
    return [line.split("\t")[2] for line in Path("outputs/tet-fra.tet-eng.tsv").read_text("utf-8").splitlines()[1:]]


@pytest.mark.parametrize(
    "rows",
    [
        [("uma", "pain", "", "2"), ("uma", "maison", "", "1"), ("manu", "oiseau blanc, petit et très rare ici")],
        [
            ("uma", "pain", "", "Bread"),
            ("uma", "maison", "", "house"),
            ("manu", "oiseau blanc, petit et très rare ici"),
        ],
        [("bread", "pain"), ("House", "maison"), ("a species of white bird", "oiseau blanc, petit et très rare ici")],
    ],
)
def test_a_lexicon_alone_takes_answers_by_number_or_gloss(run, rows):
    Path("tet-eng.tsv").write_text(LEXICON)
    command = "run", "tet-eng.tsv", "--pair", "tet-fra", "--write-back", "tet-eng.tsv"
    said = run(command=command, pasted=[*rows, ("uma", "feu", "", "fire")])
    assert drafts() == ["maison", "pain", "oiseau blanc, petit et très rare ici"]
    assert "gone or changed are passed over (1), first at line 5" in said


def test_a_translator_that_leaves_words_untranslated_is_weak_however_well_it_agrees(run):
    phrases = [(f"{english} thing", f"chose {english}") for english, _ in RIGHT[:35]]
    said = run(words=RIGHT + phrases)
    assert "100% of its phrases keep an untranslated word" in said and "weak" in said


def test_evaluate_takes_it_for_lexweave_alone_and_signs_it(run, lexweave):
    write_rows(Path("gold-eng-fra.tsv"), RIGHT + EXTRA)
    write_rows(Path("strong.tsv"), RIGHT + EXTRA)
    command = "evaluate", "d", "--pair", "eng-fra", "--gold", "gold-eng-fra.tsv", "--json"
    plain, helped = lexweave(*command).json, lexweave(*command, "--evidence", "strong.tsv").json
    assert plain["scores"]["p_at_1"] < helped["scores"]["p_at_1"] == 1 and plain["baselines"] == helped["baselines"]
    assert "|evidence:" in helped["signature"] and "|evidence:" not in plain["signature"]


def test_a_translator_that_conjugates_verbs_is_weak_and_its_drafts_are_infinitives(run):
    write_rows(Path("v/eng-cat.tsv"), [(english, "v", "eng", catalan, "v", "cat") for english, catalan, _ in SURE])
    rows = [(catalan, "v", "cat", french, "v", "fra") for _, catalan, french in [*SURE[1:], ("", "fer", "faire")]]
    write_rows(Path("v/cat-fra.tsv"), rows)
    run(command=("run", "v", "--pair", "eng-fra"), verbs=[(RIGHT[0][0], "fait voler"), *WRONG[1:40], *RIGHT[40:]])
    assert list(rows_of(RIGHT[0][0])) == ["faire voler"]


def test_an_answer_is_spelt_as_the_dictionaries_spell_it(run):
    write_rows(Path("d/spa-fra.tsv"), [("hoy", "aujourd'hui"), ("garza", "héron")])
    run(few=[("Heron", "Héron."), ("today", "aujourd’hui")])
    assert (list(rows_of("heron")), list(rows_of("today"))) == (["héron"], ["aujourd'hui"])


def test_a_weak_phrase_goes_before_the_translation_of_a_part_of_the_gloss(run):
    write_rows(Path("d/eng-fra.tsv"), [("bird", "oiseau"), ("house", "maison")])
    Path("tet-eng.tsv").write_text("tet\teng\numa\thouse\nmanu\ta species of bird\n")
    command = "run", "d", "tet-eng.tsv", "--pair", "tet-fra", "--write-back", "tet-eng.tsv"
    run(command=command, weak=[("uma", "une grande bâtisse"), ("manu", "une espèce d'oiseau")])
    assert [cell.split("; ")[0] for cell in drafts()] == ["maison", "une espèce d'oiseau"]


def test_a_word_that_comes_back_untranslated_is_no_draft_unless_the_language_has_it(run):
    run(few=[("heron", "heron"), ("grasshopper", "grasshopper"), ("tapir", "tapir"), ("Dili", "Dili")])
    assert [word for word in ("heron", "grasshopper", "tapir", "Dili") if rows_of(word)] == ["tapir", "Dili"]
