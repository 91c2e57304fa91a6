import gzip
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import networkx

from lexweave.evaluation.sample import sample_folder

PROJECT = Path(__file__).parents[1]


def rows_of(path):
    return [tuple(line.split("\t")) for line in gzip.decompress(path.read_bytes()).decode().splitlines()]


def word_graph(folder):
    return networkx.Graph((row[:3], row[3:]) for path in folder.iterdir() for row in rows_of(path))


def generate(out, *options):
    command = [sys.executable, PROJECT / "scripts/generate_corpus.py", sample_folder(), out, *options]
    subprocess.run(command, check=True)
    return word_graph(out)


def test_every_file_of_the_sample_is_credited_with_its_size():
    credited = re.findall(r"^\| `(\w+-\w+)` \| ([\d,]+) \|", (PROJECT / "data/README.md").read_text("utf-8"), re.M)
    found = {path.name.removesuffix(".tsv.gz"): f"{len(rows_of(path)):,}" for path in sample_folder().iterdir()}
    assert found == dict(credited)
    assert 0 < sum(path.stat().st_size for path in sample_folder().iterdir()) < 2_000_000


def test_every_file_of_the_demo_is_credited():
    credit, files = (PROJECT / "data/README.md").read_text("utf-8"), list(sample_folder("demo").rglob("*.gz"))
    assert all(f"`{path.name.removesuffix('.tsv.gz')}`" in credit.partition("## `sample/`")[0] for path in files)
    assert 0 < sum(path.stat().st_size for path in files) < 1_000_000


def test_generated_copies_are_interlinked_and_keep_every_degree(tmp_path):
    real, made = word_graph(sample_folder()), generate(tmp_path, "--times", "3")
    assert Counter(dict(made.degree).values()) == Counter(3 * list(dict(real.degree).values()))
    real_size, made_size = (max(map(len, networkx.connected_components(graph))) for graph in (real, made))
    assert made_size == 3 * real_size


def test_the_generator_adds_a_hub_and_small_languages(tmp_path):
    made = generate(tmp_path, "--hub", "2000", "--languages", "12")
    assert max(dict(made.degree).values()) == 2000
    assert len({language for _, _, language in made}) == 12
