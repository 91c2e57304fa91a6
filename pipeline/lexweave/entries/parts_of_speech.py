"""Gives each pair of words its parts of speech."""

import numpy as np
import pyarrow as pa

from lexweave.compiled import Array
from lexweave.graph.model import with_kinds
from lexweave.graph.view import Side, View
from lexweave.text.columns import named
from lexweave.text.pos import PARTS_OF_SPEECH


def _borrowed(classes: Array, partner: Array) -> Array:
    """Return the partner's classes for an untagged word, unless those of its other translations rule them out."""
    fitting = np.where(classes, with_kinds(classes) & partner, partner)
    return np.where(fitting, fitting, classes)


def _tags(view: View, side: Side, words: Array, confirmed: Array) -> tuple[Array, Array]:
    """Return the words' tags and classes. Where some of a word's links have none, the others' need confirming."""
    links = view.graph.links
    first, stop = links.indptr[[side.start, side.stop]]
    untagged = np.append(0, np.cumsum(links.pos[first:stop] == 0))
    allowed = np.where(untagged[links.indptr[words + 1] - first] > untagged[links.indptr[words] - first], confirmed, -1)
    return view.graph.words.pos[words] & with_kinds(allowed), view.pos[words] & allowed


def pos_rows(view: View, source: Array, target: Array, shared: Array) -> tuple[Array, pa.Array, pa.Array]:
    """Return each row's pair, in order, and its source and target parts of speech.

    A pair has a row for each part of speech in which its words meet at a pivot, or else one with their likeliest.
    """
    confirmed = shared | view.pos[source] & view.pos[target]
    known = _tags(view, view.source, source, confirmed), _tags(view, view.target, target, confirmed)
    tags, classes = zip(*known, strict=True)
    own = np.where(tags[0], tags[0], _borrowed(np.where(classes[0], classes[0], shared), tags[1]))
    other = np.where(tags[1], tags[1], _borrowed(np.where(classes[1], classes[1], shared), tags[0]))
    common: Array = own & other
    met: Array = with_kinds(shared) & common
    bits: Array = np.where(met, met, common & -common)
    pairs, sides = [np.flatnonzero(bits == 0)], [np.stack([own, other])[:, bits == 0]]
    while len(left := np.flatnonzero(bits)):
        pairs.append(left)
        sides.append(np.tile(bits[left], (2, 1)))
        bits &= bits - 1
    order = np.argsort(np.concatenate(pairs), kind="stable")
    bits = np.hstack(sides)[:, order]
    return np.concatenate(pairs)[order], first_pos(bits[0]), first_pos(bits[1])


def first_pos(bits: Array) -> pa.Array:
    """Return the name of the first part of speech in each set, or ""."""
    return named((*PARTS_OF_SPEECH, ""), np.where(bits, np.bitwise_count((bits & -bits) - 1), len(PARTS_OF_SPEECH)))
