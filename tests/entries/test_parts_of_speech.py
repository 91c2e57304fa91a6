from pathlib import Path

import pytest

from lexweave import infer


@pytest.mark.parametrize(("more", "expected"), [("", ""), ("perro\tnoun\tspa\tchien\tnoun\tfra\n", "noun")])
def test_the_tag_of_an_unrelated_entry_does_not_label_a_pair(tmp_path, more, expected):
    files = {
        "eng-spa": "dog\tperro\n",
        "spa-fra": "perro\tchien\n",
        "more": "dog\tverb\teng\tseguir\tverb\tspa\n" + more,
    }
    for name, text in files.items():
        Path(tmp_path, f"{name}.tsv").write_text(text)
    rows = infer(tmp_path, "eng-fra")
    assert rows[["source", "target", "source_pos", "target_pos"]].to_numpy().tolist() == [
        ["dog", "chien", expected, expected]
    ]
