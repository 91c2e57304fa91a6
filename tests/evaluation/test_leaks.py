"""Whatever the hidden rows say, the graph and the predictions keep their bytes."""

import hashlib
import random

import numpy as np
import pytest

import lexweave
from lexweave.evaluation.split import in_share
from lexweave.project.pairs import named_pair
from lexweave.workflow.pipeline import Pipeline
from sample_rows import sample_rows, turned, write_rows

HIDES = {"pair": lambda word: True, "share": lambda word: in_share(word, 0.3), "gold": lambda word: word < "g"}


def digest(value):
    if isinstance(value, np.ndarray):
        return hashlib.sha256(value.tobytes()).hexdigest()
    return [digest(part) for part in value] if isinstance(value, tuple) else value


def scramble(rows, hides):
    """Other translations and parts of speech, and some words that exist nowhere else."""
    chance = random.Random(0)
    return [
        [row[0], "adverb", "eng", chance.choice(rows)[3] + "x" * (chance.random() < 0.1), "verb", "spa"]
        if hides(row[0])
        else row
        for row in rows
    ]


def evaluated(folder, split, rows, monkeypatch):
    """The hidden pair lies in both directions, inside other dictionaries, under names that do not give it away."""
    others = sample_rows("cat-eng", "cat-spa", "cat-fra", "fra-spa")
    write_rows(folder / "in" / "one.tsv", others["cat-eng"] + rows[::2] + others["cat-fra"])
    write_rows(folder / "in" / "two.tsv", turned(rows[1::2]) + others["cat-spa"] + others["fra-spa"])
    gold = write_rows(folder / "gold.tsv", turned([row for row in rows if HIDES["gold"](row[0])]))
    pipelines = []

    def watched(self, *arguments):
        pipelines.append(self)
        return dictionary(self, *arguments)

    options = {"pair": {}, "share": {"share": 0.3}, "gold": {"gold": gold}}[split]
    dictionary = Pipeline.dictionary
    with monkeypatch.context() as patch:
        patch.setattr(Pipeline, "dictionary", watched)
        result = lexweave.evaluate(folder / "in", "eng-spa", **options)
    (main, *baselines), pair = pipelines, named_pair("eng-spa")
    assert len(baselines) == 2 and all(other.graph is main.graph for other in baselines)
    made = {"graph": main.graph, "scores": main.score(pair), "decisions": main.decide(pair)}
    entries = [pipeline.dictionary(pair).entries for pipeline in (main, *baselines)]
    return result, {name: digest(step.value()) for name, step in made.items()} | {"entries": entries}


@pytest.mark.parametrize("split", HIDES)
def test_scrambling_the_hidden_rows_changes_nothing_but_the_score(split, tmp_path, monkeypatch):
    rows = sample_rows("eng-spa")["eng-spa"]
    true, made = evaluated(tmp_path / "true", split, rows, monkeypatch)
    false, made_again = evaluated(tmp_path / "false", split, scramble(rows, HIDES[split]), monkeypatch)
    assert made == made_again
    assert true.hidden_entries == sum(HIDES[split](row[0]) for row in rows)
    assert true.scores.f1 > 0.7 and false.scores.f1 < 0.05


def test_scrambling_visible_rows_would_be_noticed(tmp_path, monkeypatch):
    rows = sample_rows("eng-spa")["eng-spa"]
    _, made = evaluated(tmp_path / "true", "share", rows, monkeypatch)
    _, other = evaluated(tmp_path / "false", "share", scramble(rows, lambda w: not in_share(w, 0.9)), monkeypatch)
    assert all(made[name] != other[name] for name in made)
