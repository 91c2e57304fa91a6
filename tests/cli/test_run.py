import csv
import gzip
import random
import re
from pathlib import Path

import pytest

from clusters import cluster  # noqa: F401
from lexweave.evaluation.sample import sample_folder
from lexweave.project.settings import FIRST_CHOICE_THRESHOLD
from sample_rows import sample_rows, turned, write_rows
from small_projects import kept, pair, write_source, write_sources
from xml_dictionaries import dix

TRIANGLE = ("cat-eng", "cat-spa", "eng-spa", "fra-spa")  # large enough for the scorer to learn from


def entries(path="outputs/eng-fra.tsv"):
    with Path(path).open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def write_sample(*pairs):
    for name, rows in sample_rows(*pairs).items():
        write_rows(Path("lists", f"{name}.tsv"), rows)


def write_pairs(name, text):
    """`text` is like "bank/noun=banco/noun, river=río"."""
    rows = []
    for entry in text.split(", "):
        sides = zip(entry.split("="), name.split("-"), strict=True)
        rows.append([cell for side, language in sides for cell in (*side.partition("/")[::2], language)])
    return write_rows(Path("lists", f"{name}.tsv"), rows)


def stale(lexweave, *options):
    steps = lexweave("status", "--json", *options).json
    return {step["stage"]: step["stale_because"] for step in steps if step["stale_because"]}


def test_the_sample_gives_a_real_dictionary(lexweave):
    said = lexweave("run", sample_folder(), "--pair", "en-fr").out
    rows = entries("outputs/en-fr.tsv")
    assert list(rows[0])[:5] == ["source", "target", "source_pos", "target_pos", "confidence"]
    assert {("butterfly", "papillon")} == {(a, b) for a, b in kept("outputs/en-fr.tsv") if a == "butterfly"}
    assert len(rows) > 4000 and all(FIRST_CHOICE_THRESHOLD <= float(row["confidence"]) <= 1 for row in rows)
    assert "proven optimal" in said and f"{len(kept('outputs/en-fr.tsv')):,} new pairs" in said


def test_threads_names_order_direction_and_packing_change_no_byte(lexweave):
    write_sample(*TRIANGLE)
    lexweave("run", "lists", "--pair", "eng-fra", "--threads", 1)
    Path("others").mkdir()
    for number, rows in enumerate(sample_rows(*TRIANGLE[::-1]).values()):
        random.Random(0).shuffle(rows)
        text = "".join("\t".join(row) + "\n" for row in turned(rows))
        Path("others", f"{number}.tsv.gz").write_bytes(gzip.compress(text.encode()))
    lexweave("run", "others", "--pair", "eng-fra", "--threads", 3, "--workspace", "again")
    assert Path("again/eng-fra.tsv").read_bytes() == Path("outputs/eng-fra.tsv").read_bytes()


@pytest.mark.parametrize("pairs", ["eng-fra", "all"])
def test_a_cluster_that_loses_a_worker_gives_the_same_bytes(lexweave, cluster, monkeypatch, pairs):  # noqa: F811
    from lexweave.cluster.workers import _ClusterWorkers

    write_sample(*TRIANGLE)
    with Path("lists/cat-eng.tsv").open("a") as file:
        file.write("alone\n")
    command = "run", "lists", "--pair", pairs, "--format", "tei"
    local = lexweave(*command)
    submit, jobs = _ClusterWorkers._submit, []

    def submit_and_kill(workers, job, blocks):
        futures = submit(workers, job, blocks)
        jobs.append(job[0].__name__)
        if jobs[-1] == "_build_pair" or (pairs != "all" and len(jobs) == len(TRIANGLE) + 2):
            cluster.kill(cluster.workers[0])
        return futures

    monkeypatch.setattr(_ClusterWorkers, "_submit", submit_and_kill)
    remote = lexweave(*command, "--workspace", "remote", "--scheduler", cluster.address)
    assert cluster.workers[0].poll() is not None and jobs.count("_read_copy") == len(TRIANGLE)
    assert (jobs[-1] == "_build_pair") == (pairs == "all")
    assert re.findall("lists/.*", remote.err) == re.findall("lists/.*", local.err) != []
    outputs = [{path.name: path.read_bytes() for path in Path(name).glob("*-*")} for name in ("outputs", "remote")]
    assert outputs[0] == outputs[1]
    assert stale(lexweave, "--workspace", "remote") == {}


def test_the_stages_one_by_one_give_what_run_gives(lexweave):
    write_sample("cat-eng", "cat-fra")
    lexweave("ingest", "lists")
    lexweave("graph")
    for stage in ("propagate", "score", "decide", "export"):
        assert stage in stale(lexweave, "--pair", "eng-fra")
        assert not Path("outputs/eng-fra.tsv").exists()
        lexweave(stage, "--pair", "eng-fra")
    lexweave("run", "lists", "--pair", "eng-fra", "--workspace", "whole")
    assert Path("whole/eng-fra.tsv").read_bytes() == Path("outputs/eng-fra.tsv").read_bytes()


def test_only_what_is_stale_is_redone_and_status_says_why(lexweave):
    write_sources("eng-spa", "spa-fra")
    lexweave("run", "lists", "--pair", "eng-fra")
    assert stale(lexweave) == {} and lexweave("run").err == ""
    assert stale(lexweave, "--threshold", 0.7) == {
        "decide": "threshold was the default and is now 0.7",
        "entries": "it waits for decide",
        "export": "it waits for entries",
    }
    redone = lexweave("run", "--threshold", 0.7).err
    assert "Deciding" in redone and "Propagating" not in redone
    write_source("eng-spa", range(50))
    assert stale(lexweave)["ingest"] == "eng-spa.tsv has changed"
    lexweave("run")
    assert kept() == set(map(pair, range(50)))


def test_an_existing_dictionary_is_extended_with_only_what_it_lacks(lexweave):
    write_sources("eng-spa", "spa-fra")
    write_source("fra-eng", range(20))
    lexweave("run", "lists", "--pair", "eng-fra")
    assert kept() == set(map(pair, range(20, 60)))


def test_all_pairs_are_those_that_each_run_would_give(lexweave):
    write_sources("eng-spa", "spa-fra", "fra-ita")
    lexweave("run", "lists", "--pair", "all")
    assert sorted(path.name for path in Path("outputs").glob("*.tsv")) == ["eng-fra.tsv", "eng-ita.tsv", "ita-spa.tsv"]
    lexweave("run", "lists", "--pair", "ita-spa", "--workspace", "alone")
    assert Path("alone/ita-spa.tsv").read_bytes() == Path("outputs/ita-spa.tsv").read_bytes()


@pytest.mark.parametrize(
    "options", ["", "--method adsorption", "--method otic", "--method pivot", "--consistency two-stage", "--one-to-one"]
)
def test_every_method_finds_what_is_plain(lexweave, options):
    write_sources("eng-spa", "spa-fra")
    lexweave("run", "lists", "--pair", "eng-fra", *options.split())
    assert kept() == set(map(pair, range(60)))


def test_a_second_pivot_separates_the_senses_of_the_first(lexweave):
    write_pairs("eng-spa", "doll=muñeca, wrist=muñeca, dog=perro")
    write_pairs("spa-fra", "muñeca=poupée, muñeca=poignet, perro=chien")
    write_pairs("eng-deu", "doll=Puppe, wrist=Handgelenk, dog=Hund")
    write_pairs("deu-fra", "Puppe=poupée, Handgelenk=poignet, Hund=chien")
    lexweave("run", "lists", "--pair", "eng-fra")
    assert kept() == {("doll", "poupée"), ("wrist", "poignet"), ("dog", "chien")}


def test_a_pivot_that_is_a_noun_and_a_verb_does_not_mix_them(lexweave):
    write_pairs("eng-spa", "power/noun=poder/noun, can/verb=poder/verb, dog/noun=perro/noun")
    write_pairs("spa-deu", "poder/noun=Macht/noun, poder/verb=können/verb, perro/noun=Hund/noun")
    lexweave("run", "lists", "--pair", "eng-deu")
    rows = {(row["source"], row["target"], row["target_pos"]) for row in entries("outputs/eng-deu.tsv")}
    assert rows == {("power", "Macht", "noun"), ("can", "können", "verb"), ("dog", "Hund", "noun")}


def test_finer_and_coarser_tags_agree_and_each_word_keeps_its_own(lexweave):
    write_pairs("eng-spa", "and/cnjcoo=y/cnjcoo, with/pr=con/pr")
    write_pairs("spa-fra", "y/conj=et/conj, con=avec")
    lexweave("run", "lists", "--pair", "eng-fra", "--method", "pivot", "--pos", "conjunction,adposition")
    assert [(row["target"], row["source_pos"], row["target_pos"]) for row in entries()] == [
        ("et", "coordinatingConjunction", "conjunction"),
        ("avec", "preposition", "preposition"),
    ]


def test_a_false_friend_loses_to_the_dictionaries(lexweave):
    write_pairs("eng-spa", "pain=dolor, bread=pan, chat=charla, cat=gato")
    write_pairs("spa-fra", "dolor=douleur, pan=pain, charla=causerie, gato=chat")
    lexweave("run", "lists", "--pair", "eng-fra")
    assert kept() == {("pain", "douleur"), ("bread", "pain"), ("chat", "causerie"), ("cat", "chat")}


def test_a_trusted_source_outweighs_a_doubted_one(lexweave):
    write_pairs("eng-spa", "dog=perro")
    write_pairs("spa-fra", "perro=chien").rename("one.tsv")
    write_pairs("spa-fra", "perro=chiot").rename("two.tsv")
    for weights, best in (((1, 0.2), "chien"), ((0.2, 1), "chiot")):
        sources = zip(("lists", "one.tsv", "two.tsv"), (1, *weights), strict=True)
        tables = "".join(f'[[source]]\npath = "{path}"\nweight = {weight}\n' for path, weight in sources)
        Path("lexweave.toml").write_text(f'format = 1\npairs = ["eng-fra"]\n{tables}')
        lexweave("run", "--threshold", 0.05)
        assert entries()[0]["target"] == best


def test_a_dix_a_tei_and_an_untagged_workbook_make_one_graph(lexweave):
    sample = sample_rows("cat-eng", "cat-spa", "fra-spa")
    Path("mixed").mkdir()
    lexweave("convert", write_rows(Path("a.tsv"), sample["cat-eng"]), "mixed/apertium-ca-en.ca-en.dix")
    lexweave("convert", write_rows(Path("b.tsv"), sample["cat-spa"]), "mixed/cat-spa.tei")
    untagged = [("French", "Spanish"), *((row[0], row[3]) for row in sample["fra-spa"])]
    lexweave("convert", write_rows(Path("c.tsv"), untagged), "mixed/school.xlsx")
    lexweave("run", "mixed", "--pair", "eng-fra")
    rows = {(row["source"], row["target"], row["target_pos"], row["basis"]) for row in entries()}
    assert ("butterfly", "papillon", "noun", "longer paths") in rows and len(rows) > 2000


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("lists --pair eng-deu", "no dictionary has the language 'deu'"),
        ("lists --pair eng-fin", "there is no path from eng to fin"),
        ("lists --pair engfra", "eng-fra"),
        ("lists", "say which pair"),
        ("lists empty.tsv --pair eng-fra", "empty.tsv: the file is empty"),
        ("lists absent --pair eng-fra", "absent: there is no such file or folder"),
        ("lists --pair eng-fra --threshold 40", "above 0 and below 1"),
        ("lists --pair eng-fra --method best", "choose from mad"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(lexweave, arguments, cause):
    write_sources("eng-spa", "spa-fra", "fin-swe")
    Path("empty.tsv").touch()
    assert cause in lexweave("run", *arguments.split(), code=1).err
    assert not list(Path("outputs").glob("*.tsv"))


def test_dictionaries_without_a_common_word_are_an_error_not_an_empty_output(lexweave):
    write_pairs("eng-spa", "dog=perro")
    write_pairs("spa-fra", "mesa=table")
    assert "no word in common" in lexweave("run", "lists", "--pair", "eng-fra", code=1).err


def test_a_malformed_row_is_reported_with_its_line_on_every_run(lexweave):
    write_sources("eng-spa", "spa-fra")
    with Path("lists/eng-spa.tsv").open("a") as file:
        file.write("alone\n")
    for _ in range(2):
        assert "eng-spa.tsv: 1 skipped, first at line 62" in lexweave("run", "lists", "--pair", "eng-fra").err


def test_languages_for_a_whole_folder_cannot_relabel_its_files(lexweave):
    write_sources("eng-spa", "spa-fra")
    for command in (["check"], ["run", "--pair", "eng-fra"], ["init", "--pair", "eng-fra"]):
        assert "its name says" in lexweave(*command, "lists", "--languages", "eng,fra", code=1).err


def test_the_monolingual_files_of_an_apertium_pair_are_passed_over(lexweave):
    write_sources("eng-spa", "spa-fra")
    for name in ("apertium-en-es.es.dix", "apertium-en-es.post-es.dix"):
        Path("lists", name).write_text("<dictionary/>")
    assert "2 sources" in lexweave("run", "lists", "--pair", "eng-fra").out
    assert "apertium-en-es.es.dix" in lexweave("check", "lists").out


@pytest.mark.parametrize("command", [["run", "lists", "--pair", "eng-fra"], ["update"]])
def test_a_format_that_is_no_longer_asked_for_does_not_stay_behind_out_of_date(lexweave, command):
    write_sources("eng-spa", "spa-fra")
    lexweave("init", "lists", "--pair", "eng-fra")
    lexweave("run", "--format", "dix")
    lexweave("run", "--format", "tei")
    Path("outputs/eng-fra.notes").write_text("mine")
    assert Path("outputs/eng-fra.dix").exists()
    lexweave("reject", "eng-fra", *pair(0))
    assert "eng-fra.dix is out of date" in lexweave(*command).err
    assert {path.suffix for path in Path("outputs").glob("eng-fra.*")} == {".notes", ".tsv"}


@pytest.mark.parametrize(("restricted", "default"), [("zubo", "zeki"), ("zeki", "zubo")])
def test_the_default_follows_the_restrictions_of_the_inputs(lexweave, restricted, default):
    write_pairs("eng-spa", "house=casa")
    one_way = f'<e r="LR"><p><l>{restricted}</l><r>casa</r></p></e><e><p><l>{default}</l><r>casa</r></p></e>'
    Path("lists/fra-spa.dix").write_text(dix(one_way))
    lexweave("run", "lists", "--pair", "eng-fra")
    assert {row["target"]: row["direction"] for row in entries()} == {default: "both", restricted: "RL"}


def test_a_verdict_that_cannot_do_what_was_meant_gets_a_warning(lexweave):
    write_pairs("eng-spa", "dog=perro")
    write_pairs("spa-fra", "perro=chien")
    lexweave("run", "lists", "--pair", "eng-fra")
    assert "Are the words swapped?" in lexweave("accept", "eng-fra", "chien", "dog").err
    assert "correct the source" in lexweave("reject", "eng-spa", "dog", "perro").err
    assert lexweave("reject", "eng-fra", "dog", "chien").err == ""


def test_an_empty_output_has_the_usual_columns(lexweave):
    write_sources("eng-spa", "spa-fra")
    lexweave("run", "lists", "--pair", "eng-fra")
    header = Path("outputs/eng-fra.tsv").read_text().splitlines()[0]
    assert "is empty" in lexweave("run", "--pos", "verb").err
    assert Path("outputs/eng-fra.tsv").read_text() == f"{header}\n"


@pytest.mark.parametrize("others", [0, 5])
def test_a_pivot_that_is_too_crowded_to_use_is_named(lexweave, others):
    for name, row in (("eng-spa", "big{}\tgrande\n"), ("spa-fra", "grande\tgros{}\n")):
        with write_source(name, range(others)).open("a") as file:
            file.writelines(map(row.format, range(100)))
    ended = lexweave("run", "lists", "--pair", "eng-fra", code=0 if others else 1)
    assert "the pivot 'grande' (spa) joins 200 words" in ended.err and "no word in common" not in ended.err
