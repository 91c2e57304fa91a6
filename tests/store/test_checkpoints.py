import os

import pytest

from lexweave.store.checkpoints import Recipe, commit, look_up
from lexweave.store.records import load_record, save_record
from toy_graphs import graph_of, leaves

RECIPE = Recipe("1", {"threshold": 0.4, "pos": ("noun",)}, {"a.tsv": "x"})


def write(folder):
    (folder / "data").write_text("one")
    return {"rows": 1}


def test_a_checkpoint_is_found_by_its_recipe_and_otherwise_says_why_not(tmp_path):
    assert look_up(tmp_path, RECIPE) == "it has not been run"
    made = commit(tmp_path, RECIPE, write)
    assert look_up(tmp_path, RECIPE) == made
    assert "another version" in look_up(tmp_path, RECIPE._replace(version="2"))
    assert "threshold was 0.4 and is now 0.5" in look_up(tmp_path, RECIPE._replace(settings={"threshold": 0.5}))
    assert look_up(tmp_path, RECIPE._replace(inputs={"b.tsv": "x"})) == "a.tsv is gone; b.tsv is new"


@pytest.mark.parametrize("name", ["data", "manifest", "../current"])
def test_any_changed_byte_is_noticed_whatever_the_size_and_time(tmp_path, name):
    path = commit(tmp_path, RECIPE, write).folder / name
    whole, before = path.read_bytes(), path.stat()
    for place in (place for place, byte in enumerate(whole) if not chr(byte).isspace()):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert "damaged" in look_up(tmp_path, RECIPE)


def test_a_failed_write_leaves_the_last_checkpoint_and_a_good_one_replaces_it(tmp_path):
    made = commit(tmp_path, RECIPE, write)
    with pytest.raises(ZeroDivisionError):
        commit(tmp_path, RECIPE._replace(version="2"), lambda folder: write(folder) and 1 / 0)
    assert look_up(tmp_path, RECIPE) == made
    again = commit(tmp_path, RECIPE._replace(version="2"), write)
    assert again.digest == made.digest
    assert sorted(tmp_path.iterdir()) == sorted([again.folder, tmp_path / "current"])


def test_a_nested_record_comes_back_whole(tmp_path):
    graph = graph_of([("dog", "noun", "eng", "perro", "", "spa")])
    save_record(graph, tmp_path)
    assert leaves(load_record(type(graph), tmp_path)) == leaves(graph)
