"""Small graphs from rows of (word, part of speech, language, word, part of speech, language)."""

import numpy as np
import pyarrow as pa
from hypothesis import strategies as st

from lexweave.dictionary.model import CORE_COLUMNS, entry_table
from lexweave.graph.build import build_graph
from lexweave.graph.numbering import number_entries
from lexweave.graph.view import view_of

LANGUAGES = ("aaa", "bbb", "ccc", "ddd")
_word = st.text("abcé", min_size=1, max_size=3)
_pos = st.sampled_from(["", "noun", "verb"])


@st.composite
def _row(draw):
    first, second = draw(st.permutations(LANGUAGES))[:2]
    return draw(_word), draw(_pos), first, draw(_word), draw(_pos), second


# The fixed rows make sure that the first two languages exist.
random_rows = st.lists(_row(), max_size=60).map(
    lambda rows: [("a", "", "aaa", "a", "", "ccc"), ("a", "", "ccc", "b", "", "bbb"), *rows]
)


def graph_of(rows, trust=None):
    columns = {name: pa.array(cells) for name, cells in zip(CORE_COLUMNS, zip(*rows, strict=True), strict=True)}
    return build_graph(number_entries(entry_table(columns, len(rows)), trust))


def first_view(rows):
    return view_of(graph_of(rows), 0, 1)


def every_pair(view):
    source, target = np.meshgrid(view.present(view.source), view.present(view.target), indexing="ij")
    return source.ravel(), target.ravel()


def name_of(graph, word):
    return graph.languages[graph.words.language[word]], graph.spelling_of(word)


def leaves(record):
    """A record's values, with its arrays as lists."""
    if hasattr(record, "_fields"):
        return [leaves(part) for part in record]
    return record.tolist() if hasattr(record, "tolist") else record
