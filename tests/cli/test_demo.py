import re
import socket

from typer.testing import CliRunner

from lexweave.cli.app import app
from sample_rows import sample_rows


def test_the_demo_shows_pairs_scores_and_credit_without_a_network_or_a_write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(socket, "socket", None)
    (tmp_path / "outputs").mkdir()
    (own := tmp_path / "outputs" / "eng-fra.tsv").write_text("mine")
    shown = CliRunner().invoke(app, ["demo"], catch_exceptions=False).stdout
    assert (sorted(tmp_path.rglob("*")), own.read_text()) == ([own.parent, own], "mine")

    rows = [re.split(r"  +", line) for line in shown.splitlines()]
    through_catalan = [row for row in rows if len(row) == 5 and " (cat)" in row[4]]
    english, french = ({(row[0], row[3]) for row in part} for part in sample_rows("cat-eng", "cat-fra").values())
    assert len(through_catalan) >= 5
    for source, target, _, _, pivots in through_catalan:
        pivot = pivots.partition(" (cat)")[0]
        assert (pivot, source) in english and (pivot, target) in french
    f1 = {row[0]: float(row[3]) for row in rows if row[0] in ("lexweave", "plain pivoting", "OTIC")}
    assert len(f1) == 3 and f1["lexweave"] > f1["OTIC"] > 0.5
    assert "Apertium" in shown and "CC BY-SA" in shown
