import gzip
import shutil
from pathlib import Path

import pytest

from lexweave.dictionary.verdicts import Verdict
from lexweave.evaluation.sample import sample_folder
from lexweave.project.verdicts import record_verdicts

SWAPPED = {"door": ("puerta", "siglo"), "century": ("siglo", "conquista"), "conquest": ("conquista", "puerta")}


@pytest.fixture
def planted(lexweave):
    """The line of each wrong entry. The last entry is right or wrong, but nothing else knows its words."""
    shutil.copytree(sample_folder(), "in")
    packed, numbers = Path("in/eng-spa.tsv.gz"), {}
    rows = [line.split("\t") for line in gzip.decompress(packed.read_bytes()).decode().splitlines()]
    for number, row in enumerate(rows, 1):
        if row[0] in SWAPPED and SWAPPED[row[0]][0] in row:
            row[row.index(SWAPPED[row[0]][0])], numbers[row[0]] = SWAPPED[row[0]][1], number
    last = rows[numbers["door"] - 1]
    rows.append([{"door": "zzyzx", "siglo": "quuxo"}.get(cell, cell) for cell in last])
    packed.unlink()
    Path("in/eng-spa.tsv").write_text("".join("\t".join(row) + "\n" for row in rows), "utf-8")
    assert numbers.keys() == SWAPPED.keys()
    return numbers


def test_wrong_entries_come_first_with_their_line_and_their_repair(lexweave, planted):
    found = lexweave("audit", "in", "--pair", "eng-spa", "--json").json
    first = {suspect["source"]: suspect for suspect in found["suspects"][:25]}
    for source, (right, wrong) in SWAPPED.items():
        assert (first[source]["target"], first[source]["better_target"]["word"]) == (wrong, right)
        assert first[source]["rows"] == [{"file": "in/eng-spa.tsv", "line": planted[source]}]
    assert "zzyzx" not in [suspect["source"] for suspect in found["suspects"]]
    assert found["contradicted"] == len(found["suspects"]) < found["entries"] / 20
    assert not Path("outputs").exists()

    lexweave("run", "in", "--pair", "eng-fra")
    assert lexweave("audit", "--pair", "eng-spa", "--json").json == found

    record_verdicts(Path("verdicts.tsv"), [Verdict("eng", "spa", "door", "siglo", True)])
    shown = lexweave("audit", "--pair", "spa-eng", "--limit", "25").out
    turned = [line.split() for line in shown.splitlines()]
    assert [row for row in turned if row[1:4] == ["conquista", "century", "conquest"] and "siglo" in row]
    assert not [row for row in turned if row[1:3] == ["siglo", "door"]]


@pytest.mark.parametrize(("pair", "said"), [("eng-fra", "nothing to audit"), ("eng-deu", "no dictionary has")])
def test_only_an_input_can_be_audited(lexweave, workspace, pair, said):
    shown = lexweave("audit", "--pair", pair, "--workspace", workspace.root, code=1)
    assert said in shown.err
