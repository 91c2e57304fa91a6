import pytest

import lexweave
from lexweave.evaluation import quick
from lexweave.evaluation.quick import quick_score
from lexweave.evaluation.sample import sample_folder
from lexweave.project.plan import Plan, sources_under
from lexweave.project.settings import Settings
from lexweave.workflow.run import pipeline_for
from sample_rows import write_rows

# With one of three dictionaries hidden, none is left to learn from, so an evaluation uses the built-in scorer too.
FILES = [sample_folder() / f"{name}.tsv.gz" for name in ("cat-eng", "cat-spa", "eng-spa")]


def scored(files, **settings):
    return quick_score(pipeline_for(Plan(sources_under(files), settings=Settings(**settings))), "eng", "spa")


@pytest.mark.parametrize("settings", [{}, {"one_to_one": True, "threshold": 0.7}, {"method": "otic"}])
def test_a_sample_estimates_the_f1_of_a_full_evaluation(settings, monkeypatch):
    monkeypatch.setattr(quick, "HEADWORDS", 1500)
    sampled, full = scored(FILES, **settings), lexweave.evaluate(FILES, "eng-spa", **settings)
    assert sampled.headwords == 1500 and sampled.interval[0] < sampled.f1 < sampled.interval[1]
    assert sampled.pivoting_f1 == pytest.approx(full.baselines["pivot"].f1, abs=0.04)
    assert sampled.f1 == pytest.approx(full.scores.f1, abs=0.05)  # the full evaluation also adapts the scorer


@pytest.mark.parametrize("method", ["mad", "pivot"])
def test_dictionaries_without_a_word_in_common_have_no_score(tmp_path, method):
    for name, row in {"eng-cat": ("dog", "gos"), "cat-spa": ("ca", "perro"), "eng-spa": ("dog", "perro")}.items():
        write_rows(tmp_path / f"{name}.tsv", [row])
    assert scored([tmp_path], method=method) is None
