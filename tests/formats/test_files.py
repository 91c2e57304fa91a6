"""Small files in the shapes of real ones. Beside each, `expected.pairs` lists all that its user expects."""

from pathlib import Path

import pytest

from lexweave.formats.folders import find_sources
from lexweave.formats.registry import read_source
from table_reading import rows

FOLDERS = sorted((Path(__file__).parent / "files").iterdir())


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_file_is_found_and_read_as_its_user_expects(folder):
    def pairs(table):
        return {frozenset([(a, b), (c.partition("-Han")[0], d)]) for a, b, c, d in table}

    expected = [line.split("\t") for line in (folder / "expected.pairs").read_text("utf-8").splitlines()[1:]]
    (source,) = find_sources([folder])
    assert pairs(rows(read_source(source), "source_lang", "source", "target_lang", "target")) == pairs(expected)
