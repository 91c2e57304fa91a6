"""Digests of what a pair's entries are made from, which can be had without loading any stage."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from itertools import product
from pathlib import Path

from lexweave.dictionary.verdicts import Verdict, verdicts_on
from lexweave.project.pairs import Pair
from lexweave.project.settings import Settings
from lexweave.store.checkpoints import json_digest
from lexweave.store.files import file_digest
from lexweave.text.languages import FORMER_CODES
from lexweave.workflow.ingest import Input


def verdict_digest(verdicts: Sequence[Verdict], pair: Pair) -> str:
    """Return the digest of the verdicts that bear on a pair."""
    codes = [{code, FORMER_CODES.get(code, code)} for code in (pair.source, pair.target)]
    return json_digest(sorted(verdict for a, b in product(*codes) for verdict in verdicts_on((a, b), verdicts)))


def request_digest(
    inputs: Iterable[Input], settings: Settings, verdicts: Sequence[Verdict], files: Iterable[Path], pair: Pair
) -> str:
    """Return one digest of the inputs, which have been read, and all else. `files` are the model and evidence."""
    read = [(source.name, source.weight, source.step.checkpoint().digest) for source in inputs if source.step.slot]
    return json_digest([read, asdict(settings), verdict_digest(verdicts, pair), list(map(file_digest, files))])
