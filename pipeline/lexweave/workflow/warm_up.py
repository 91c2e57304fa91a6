"""Puts the kernels of a run in numba's cache, from the last stage backwards.

numba compiles on one thread at a time. So a first run starts this as a second process, and the two meet in the middle.
"""

import gc

import numpy as np

from lexweave.compiled import compile_backwards
from lexweave.consistency.partition import partition
from lexweave.consistency.recover import recover
from lexweave.dictionary.model import ENTRY_SCHEMA, Credit, Reading
from lexweave.project.pairs import named_pair
from lexweave.project.settings import Settings
from lexweave.text.columns import table_of_rows
from lexweave.workers import SERIAL
from lexweave.workflow.ingest import given_input
from lexweave.workflow.pipeline import Pipeline

WORDS = ("dog", "cat", "bank", "banks", "water", "shop")
NODES = 20


def small_run() -> None:
    """Score a pair of a few words, recover random signs that no shortcut can settle, and group two nodes."""
    rows = [
        {"source": word, "source_lang": language, "target": word, "target_lang": pivot}
        | {"source_pos": "noun", "target_pos": "noun"}
        for word in WORDS
        for language in ("qaa", "qab")
        for pivot in ("qac", "qad")
    ]
    reading = Reading(table_of_rows(ENTRY_SCHEMA, rows), "tsv", Credit("", ""), 0, [])
    Pipeline([given_input("", reading)], Settings(), workers=SERIAL).decide(named_pair("qaa-qab")).value()
    random = np.random.default_rng(0)
    upper = np.triu(random.choice([-1.0, 1.0], (NODES, NODES)), 1)
    recover(upper + upper.T, random.normal(0, 0.1, NODES))
    partition([[0, 1], [1, 0]])


if __name__ == "__main__":
    gc.disable()  # the compiler's objects live to the end
    compile_backwards(small_run)
