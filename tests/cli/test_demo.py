import re
import socket
from collections import defaultdict

from typer.testing import CliRunner

import lexweave
from lexweave.cli.app import app
from lexweave.evaluation.sample import sample_folder


def test_the_demo_shows_senses_mistakes_scores_and_credit_without_a_network_or_a_write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(socket, "socket", None)
    (tmp_path / "outputs").mkdir()
    (own := tmp_path / "outputs" / "eng-fra.tsv").write_text("mine")
    shown = CliRunner().invoke(app, ["demo"], catch_exceptions=False).stdout
    assert (sorted(tmp_path.rglob("*")), own.read_text()) == ([own.parent, own], "mine")

    entries, linked = lexweave.read(sample_folder("demo") / "dictionaries"), defaultdict(set)
    assert not any({*pair} == {"eng", "fra"} for pair in zip(entries.source_lang, entries.target_lang, strict=True))
    for source, target in zip(entries.source, entries.target, strict=True):
        linked[source].add(target)
        linked[target].add(source)
    words = re.findall(r"^(\w+)\n((?:  \d\. .*\n)+)  Plain pivoting adds (.*)", shown, re.MULTILINE)
    assert len(words) == 5 and sum("2. " in senses for _, senses, _ in words) >= 3
    for word, senses, added in words:
        assert any(
            definition in senses for definition in entries.definition[entries.source == word].dropna() if definition
        )
        mistakes = re.findall(r"(?:such as|,) ([^,]+?) \(via (.+?)\)", added.replace(", such", " such"))
        assert mistakes and all({word, target} <= linked[pivot] for target, pivot in mistakes)
    table = [re.split(r"  +", line) for line in shown.partition("Held-out score")[2].splitlines()]
    rows_right = {row[0]: float(row[2]) for row in table if row[0] in ("lexweave", "plain pivoting", "OTIC")}
    assert rows_right["lexweave"] > rows_right["OTIC"] > rows_right["plain pivoting"]
    assert "Wiktionary" in shown and "CC BY-SA" in shown
