import gzip
import json
import random
import shutil
from pathlib import Path

import pytest

from small_projects import SIZE, edit_project, kept, pair, published, word, write_source, write_sources

ALL = ("eng-spa", "spa-fra", "eng-ita", "ita-fra", "deu-nld")


@pytest.mark.parametrize("place", ["lists", "lists/*.tsv"])
def test_a_member_that_vanishes_stops_the_update_until_it_is_accepted(lexweave, place):
    write_sources(*ALL)
    lexweave("init", place, "--pair", "eng-fra")
    lexweave("update")
    before = published()
    Path("lists/eng-ita.tsv").rename("lists/en-it.tsv")
    Path("lists/deu-nld.tsv").unlink()
    for _ in range(2):
        refusal = lexweave("update", "--json", code=3)
        assert refusal.guards == [("vanished", "lists/deu-nld.tsv")]
        assert "--accept-changes" in refusal.err and refusal.json["status"] == "refused"
    assert published() == before
    assert "deu-nld" in lexweave("update", "--accept-changes", "--json").json["accepted"][0]
    assert lexweave("update", "--json").json["status"] == "unchanged"


def test_a_named_source_must_be_there_until_the_project_lets_it_go(lexweave):
    write_sources(*ALL)
    lexweave("init", *sorted(Path("lists").iterdir()), "--pair", "eng-fra")
    lexweave("update")
    Path("lists/deu-nld.tsv").unlink()
    assert lexweave("update", "--json", "--accept-changes", code=3).guards == [("vanished", "lists/deu-nld.tsv")]
    lexweave("reject", "eng-fra", *pair(1))
    edit_project('[[source]]\npath = "lists/deu-nld.tsv"', "")
    lexweave("update")
    assert len(kept()) == SIZE - 1


def test_every_unreadable_source_is_named(project, lexweave):
    Path("lists/eng-spa.tsv").write_bytes(b"")
    Path("lists/spa-fra.tsv").write_bytes(b"\x1f\x8b\x08 cut short")
    guards = lexweave("update", "--json", "--accept-changes", code=3).guards
    assert guards == [("unreadable", "lists/eng-spa.tsv"), ("unreadable", "lists/spa-fra.tsv")]
    assert len(kept()) == SIZE


def test_a_slow_loss_adds_up(project, lexweave):
    for size in (55, 50):
        write_source("eng-spa", range(size))
        lexweave("update")
    write_source("eng-spa", range(45))
    assert lexweave("update", "--json", code=3).guards == [("shrunken", "lists/eng-spa.tsv")]
    lexweave("update", "--accept-changes")
    write_source("eng-spa", range(42))
    lexweave("update")
    assert len(kept()) == 42


def test_any_scrambled_source_is_stopped(lexweave):
    write_sources(*ALL, size=700)
    lexweave("init", "lists", "--pair", "eng-fra")
    lexweave("update")
    for name in ALL:
        write_source(name, range(700), wrong=range(300))
        assert lexweave("update", "--json", code=3).guards == [("rewritten", f"lists/{name}.tsv")]
        write_source(name, range(700))
    write_source("eng-spa", range(5000)[::-1])
    assert lexweave("update", "--json").json["status"] == "published"


@pytest.fixture
def triangle(lexweave):
    """Three dictionaries that can judge each other, with one release. eng-ita lacks half of the meanings."""
    write_sources("eng-spa", "spa-fra", "ita-spa", size=600)
    write_source("eng-ita", range(300))
    lexweave("init", "lists", "--pair", "eng-fra")
    edit_project("# quality_loss = 0.05", "quality_loss = 1")
    lexweave("update")


def append(rows, name="eng-ita"):
    with Path("lists", f"{name}.tsv").open("a") as source:
        source.writelines(f"{word('eng', left)}\t{word('ita', right)}\n" for left, right in rows)


def garble():
    lines = Path("lists/eng-ita.tsv").read_text().splitlines()
    Path("lists/eng-ita.tsv").write_text("".join(f"{line}{'x' * (0 < n < 46)}\n" for n, line in enumerate(lines)))


def turn_round():
    header, *lines = Path("lists/eng-ita.tsv").read_text().splitlines()
    turned = ["\t".join(line.split("\t")[::-1]) for line in lines[:45]]
    Path("lists/eng-ita.tsv").write_text("\n".join([header, *turned, *lines[45:], ""]))


DAMAGE = {
    "columns exchanged": turn_round,
    "shuffled": lambda: write_source("eng-ita", range(300), wrong=range(45)),
    "among good additions": lambda: write_source("eng-ita", range(600), wrong=range(30)),
    "added": lambda: append((n, n + 1) for n in range(300, 345)),
    "unknown words": garble,
    "renamed": lambda: write_source("eng-ita", range(300), wrong=range(45)).rename("lists/en-it.tsv"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_new_pairs_that_the_other_dictionaries_contradict_are_stopped(triangle, lexweave, damage):
    DAMAGE[damage]()
    if damage == "renamed":
        edit_project('path = "lists"', 'path = "lists/*.tsv"')
    assert [guard for guard, _ in lexweave("update", "--json", code=3).guards] == ["contradicted"]
    assert pair(1)[1] in lexweave("lookup", "eng-fra", pair(1)[0]).out  # the last build can still be reviewed


def test_the_damage_in_a_renamed_source_is_shown_beside_its_vanishing(triangle, lexweave):
    DAMAGE["renamed"]()
    assert [guard for guard, _ in lexweave("update", "--json", code=3).guards] == ["vanished", "contradicted"]


def test_a_new_source_of_which_over_half_is_wrong_is_stopped(triangle, lexweave):
    write_source("fra-ita", range(300), wrong=range(170))
    assert lexweave("update", "--json", code=3).guards == [("contradicted", "lists/fra-ita.tsv")]


def test_good_additions_of_any_size_pass(triangle, lexweave):
    for size in (303, 345, 900):
        write_source("eng-ita", random.Random(0).sample(range(size), size))
        append([(size % 100, 99)])
        lexweave("update")
    write_source("fra-ita", range(700))
    assert lexweave("update", "--json").json["release"] == 5


def test_a_few_contradicted_pairs_every_night_add_up(triangle, lexweave):
    write_source("eng-ita", range(300), wrong=range(12))
    lexweave("update")
    write_source("eng-ita", range(300), wrong=range(24))
    assert "contradict 24 of 24" in lexweave("update", code=3).err


def test_a_rollback_holds_while_the_contradicted_pairs_are_there_and_names_only_their_source(triangle, lexweave):
    write_sources("eng-spa", "spa-fra", size=900)
    path = write_source("eng-ita", range(300), wrong=range(45))
    lexweave("update", "--accept-changes"), lexweave("releases", "rollback")
    append([(400, 400)])
    assert list(lexweave("update", "--json").json["held_by"]) == ["lists/eng-ita.tsv"]
    write_source("eng-ita", range(300)[::-1], wrong=range(20))  # a part is repaired, and the rows are reordered
    path.rename("lists/en-it.tsv")
    held = lexweave("update", "--json", "--fail-if-held", code=3).json
    assert (held["status"], list(held["held_by"])) == ("held", ["lists/en-it.tsv"])
    Path("lists/en-it.tsv").unlink()
    write_source("eng-ita", range(45, 300))  # the wrong rows are only deleted
    assert lexweave("update", "--json").json["release"] == 3 and len(kept()) == 900


def test_a_sharp_loss_of_pairs_is_stopped_without_a_dictionary_to_hide(project, lexweave):
    write_source("eng-spa", range(10, SIZE))
    write_source("spa-fra", range(SIZE - 10))
    assert lexweave("update", "--json", code=3).guards == [("pairs", "eng-fra")]
    edit_project("# pair_loss = 0.25", "pair_loss = 0.5")
    assert lexweave("update", "--json").json["quality"] is None


def test_a_slow_fall_in_quality_adds_up(lexweave):
    write_sources("eng-spa", "spa-fra", "eng-ita", "ita-spa", size=200)
    lexweave("init", "lists", "--pair", "eng-fra")
    first = lexweave("update", "--json").json["quality"]
    write_source("ita-spa", range(200), wrong=range(6))
    assert lexweave("update", "--json").json["quality"]["best_f1"] == first["f1"]
    write_source("ita-spa", range(200), wrong=range(14))
    assert lexweave("update", "--json", code=3).guards == [("quality", first["hidden"])]
    accepted = lexweave("update", "--json", "--accept-changes").json["quality"]
    assert accepted["best_f1"] == accepted["f1"] == pytest.approx(0.93, abs=0.01)


def test_what_settings_and_verdicts_remove_is_no_loss(project, lexweave):
    for meaning in range(SIZE // 2):
        lexweave("reject", "eng-fra", *pair(meaning))
    write_sources("eng-spa", "spa-fra", size=SIZE + 1)
    lexweave("update")
    assert len(kept()) == SIZE // 2 + 1
    edit_project("# pos = []", 'pos = ["verb"]')
    assert "is empty" in lexweave("update").err


def test_verdicts_that_vanish_do_not_bring_a_pair_back(project, lexweave):
    lexweave("reject", "eng-fra", *pair(1))
    lexweave("update")
    Path("verdicts.tsv").unlink()
    assert lexweave("update", "--json", code=3).guards == [("verdicts", "verdicts.tsv")]
    Path("verdicts.tsv").write_bytes(Path("outputs/releases/0002/verdicts.tsv").read_bytes())
    assert lexweave("update", "--json").json["status"] == "unchanged"


def test_json_tells_of_a_fault_in_the_project(lexweave):
    result = lexweave("update", "--json", code=1).json
    assert (result["status"], result["exit_code"]) == ("failed", 1) and "lexweave init" in result["error"]


def reject(lexweave, meanings):
    for meaning in meanings:
        lexweave("reject", "eng-fra", *pair(meaning))


def keep_lines(count):
    path = Path("verdicts.tsv")
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:count]))


def test_lost_verdicts_are_not_made_up_for_by_new_ones_or_by_a_rollback(project, lexweave):
    reject(lexweave, (1, 2))
    lexweave("update")
    keep_lines(2)
    assert lexweave("update", "--json", code=3).guards == [("verdicts", "verdicts.tsv")]
    Path("verdicts.tsv").unlink()
    reject(lexweave, (3, 4, 5))
    assert lexweave("update", "--json", code=3).guards == [("verdicts", "verdicts.tsv")]
    lexweave("releases", "rollback", "--ignore-verdicts")
    assert lexweave("update", "--json", code=3).guards == [("verdicts", "verdicts.tsv")]
    lexweave("update", "--accept-changes")
    assert lexweave("update", "--json").json["status"] == "unchanged"


def test_a_slow_loss_of_verdicts_adds_up(project, lexweave):
    reject(lexweave, range(12))
    lexweave("update")
    keep_lines(2 + 8)
    lexweave("update")
    keep_lines(2 + 4)
    assert "8 of 12 verdicts" in lexweave("update", code=3).err


def test_withdrawn_verdicts_are_no_loss_even_without_the_cache(project, lexweave):
    reject(lexweave, (1, 2))
    lexweave("update")
    for meaning in (1, 2):
        lexweave("withdraw", "fra-eng", *pair(meaning)[::-1])
    shutil.rmtree("outputs/.lexweave")
    lexweave("update")
    assert len(kept()) == SIZE


def test_slow_scrambling_adds_up_and_its_repair_does_not(project, lexweave):
    for wrong in (range(12), ()):
        write_source("spa-fra", wrong=wrong)
        lexweave("update")
    write_source("spa-fra", wrong=range(12))
    lexweave("update")
    write_source("spa-fra", wrong=range(24))
    assert lexweave("update", "--json", code=3).guards == [("rewritten", "lists/spa-fra.tsv")]
    lexweave("update", "--accept-changes")
    write_source("spa-fra", wrong=range(26))
    lexweave("update")


def test_scrambling_adds_up_across_sources(project, lexweave):
    write_source("spa-fra", wrong=range(12))
    lexweave("update")
    write_source("eng-spa", wrong=range(20, 32))
    assert lexweave("update", "--json", code=3).guards == [("pairs", "eng-fra")]


def test_a_table_cut_off_in_a_word_is_stopped(project, lexweave):
    path = Path("lists/spa-fra.tsv")
    whole = path.read_bytes()
    shutil.rmtree("outputs/.lexweave")
    for cut in (whole[:-4], whole[: -4 - 3 * 18], whole[: -4 - 10 * 18], gzip.compress(whole[:-4])):
        path.write_bytes(cut)
        assert lexweave("update", "--json", code=3).guards == [("truncated", "lists/spa-fra.tsv")]


@pytest.mark.parametrize(
    ("edit", "last"),
    [
        (lambda text: text[:-1], pair(SIZE - 1)),
        (lambda text: text[:-19], pair(SIZE - 2)),
        (lambda text: text[:-9] + "mot", (pair(SIZE - 1)[0], "mot")),
        (lambda text: text + text[-18:-4], (pair(SIZE - 1)[0], pair(SIZE - 1)[1][:-3])),
    ],
)
def test_an_edit_that_is_saved_without_a_last_line_end_is_read_in_full(project, lexweave, edit, last):
    path = Path("lists/spa-fra.tsv")
    path.write_text(edit(path.read_text()))
    lexweave("update")
    assert last in kept()


def test_a_release_records_what_each_guard_measured(project, lexweave):
    write_source("eng-spa", range(40))
    lexweave("update", "--accept-changes")
    records = json.loads(Path("outputs/releases/0002/release.json").read_text())["guards"]
    results = {(record["guard"], record["subject"]): (record["passed"], record["measured"][:8]) for record in records}
    assert results["shrunken", "lists/eng-spa.tsv"] == results["pairs", "eng-fra"] == (False, "20 of 60")
    assert results["shrunken", "lists/spa-fra.tsv"] == (True, "0 of 60 ")
