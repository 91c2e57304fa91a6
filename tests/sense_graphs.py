"""Small graphs whose entries have senses."""

import numpy as np
import pyarrow as pa

from lexweave.dictionary.model import entry_table
from lexweave.graph.build import build_graph
from lexweave.graph.numbering import number_entries
from lexweave.graph.view import view_of


def graph_with_senses(dictionaries, column="definition"):
    """Each dictionary is a name such as "eng-spa", and lines of a word, its translation and perhaps a sense."""
    rows = [
        (*[*line.split(maxsplit=2), None][:3], *name.split("-"), number)
        for number, (name, lines) in enumerate(dictionaries.items())
        for line in lines.split("|")
    ]
    *texts, origin = zip(*rows, strict=True)
    names = "source", "target", column, "source_lang", "target_lang"
    columns = {name: pa.array(cells, pa.string()) for name, cells in zip(names, texts, strict=True)}
    columns["source_pos"] = columns["target_pos"] = pa.array(["noun"] * len(rows))
    return build_graph(number_entries(entry_table(columns, len(rows)), origin=np.array(origin)))


def view_between(graph, source, target):
    return view_of(graph, graph.languages.index(source), graph.languages.index(target))


def pairs_of(view, *pairs):
    """Sorted by source word, as candidates are, if the pairs share theirs."""
    source, target = (view.graph.languages[side.language] for side in (view.source, view.target))
    words = [(view.graph.find(source, a), view.graph.find(target, b)) for a, b in map(str.split, pairs)]
    return tuple(np.array(side, np.int32) for side in zip(*words, strict=True))
