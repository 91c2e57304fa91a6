"""Made-up dictionaries in which word(language, n) means n, for the tests of updates. Paths are relative."""

import random
from pathlib import Path

SIZE = 60


def word(language, meaning):
    return "".join(random.Random(f"{language}{meaning}").choices("abdefgiklmnoprstu", k=8))


def pair(meaning):
    return word("eng", meaning), word("fra", meaning)


def write_source(name, meanings=range(SIZE), wrong=()):
    """The `wrong` meanings get the target of the next one."""
    source, target = name.split("-")
    shifted = dict(zip(wrong, [*wrong[1:], *wrong[:1]], strict=True))
    rows = [f"{word(source, meaning)}\t{word(target, shifted.get(meaning, meaning))}\n" for meaning in meanings]
    path = Path("lists", f"{name}.tsv")
    path.parent.mkdir(exist_ok=True)
    path.write_text("source\ttarget\n" + "".join(rows))
    return path


def write_sources(*names, size=SIZE):
    for name in names:
        write_source(name, range(size))


def kept(path="outputs/eng-fra.tsv"):
    return {tuple(line.split("\t")[:2]) for line in Path(path).read_text().splitlines()[1:]}


def edit_project(old, new):
    text = Path("lexweave.toml").read_text()
    assert old in text
    Path("lexweave.toml").write_text(text.replace(old, new))


def published():
    """The outputs and the pointer, as a reader of the workspace sees them."""
    paths = [*Path("outputs").glob("[!.]*.*"), Path("outputs/releases/current")]
    return {path.name: path.read_bytes() for path in paths if path.is_file()}
