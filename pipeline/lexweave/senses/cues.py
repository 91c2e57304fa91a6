"""Tells apart the senses that no input defines, and joins those that nothing tells apart.

A pivot is a sense's own if it translates the headword and leads to that sense, and to no other of its part of speech.
The cue is a synonym of the headword that shares such a pivot and a translation with the sense, or else the pivot.
"""

import numpy as np
from scipy import sparse

from lexweave.arrays import numbered, pair_keys, run_starts
from lexweave.compiled import Array
from lexweave.graph.view import Pairs
from lexweave.senses.matrices import Matrices, Matrix, best_columns, members_of


def told_apart(matrices: Matrices, pairs: Pairs, weight: Array, group: Array, family: Array) -> Array:
    """Return the groups, after each that has no pivot of its own has joined the one with which it shares most.

    Groups are compared within a `family`. Pairs of the family -1 keep their groups.
    """
    group, open_pairs = group.copy(), np.flatnonzero(family >= 0)
    pivots = pivots_of(matrices, pairs)
    while len(open_pairs):
        names, local = numbered(group[open_pairs])
        members, kin = members_of(local), np.zeros(len(names), np.int64)
        kin[local] = family[open_pairs]
        reach, strength = (members @ pivots[open_pairs]).sign(), members @ weight[open_pairs]
        is_vague = (np.diff(_own(reach, kin).indptr) == 0) & (np.bincount(kin)[kin] > 1)
        order = np.flatnonzero(is_vague)[np.lexsort((strength[is_vague], kin[is_vague]))]
        weakest = order[run_starts(kin[order])]
        mover, host = (members_of(kin).T[weakest] @ members_of(kin)).tocoo().coords
        mover, host = weakest[mover][weakest[mover] != host], host[weakest[mover] != host]
        order = np.lexsort((-strength[host], -reach[mover].multiply(reach[host]).sum(1), mover))
        best = order[run_starts(mover[order])]
        names[mover[best]] = names[host[best]]
        group[open_pairs] = names[local]
        open_pairs = open_pairs[np.isin(family[open_pairs], kin[weakest])]
    return group


def cue_words(matrices: Matrices, pairs: Pairs, weight: Array, group: Array, wanted: Array) -> Array:
    """Return the word that is the cue of each `wanted` pair's group, and -1 for the others."""
    view, (source, target), cues = matrices.view, pairs, np.full(len(group), -1)
    if not wanted.any():
        return cues
    rivalled = np.flatnonzero(np.isin(source, source[wanted]))
    names, local = numbered(group[rivalled])
    members, headword = members_of(local), np.zeros(len(names), np.int64)
    headword[local] = source[rivalled]
    reach = members @ sparse.diags_array(weight[rivalled]) @ pivots_of(matrices, (source[rivalled], target[rivalled]))
    own = _own(reach, headword)
    # The words of the source language that have the group's translations, by how usual those are for both.
    size = len(view.degree)
    sharing = members @ sparse.csr_array(
        (weight[rivalled], (np.arange(len(local)), target[rivalled])), (len(local), size)
    )
    sharing = sharing @ sparse.csr_array((weight, (target, source)), (size, size))
    synonyms = _own(sharing, headword).multiply(own @ matrices.translations).tocoo()
    synonyms.data[~_is_telling(matrices, headword[synonyms.row], synonyms.col)] = 0
    synonyms.data *= np.log(2 + view.degree[synonyms.col])
    own.data *= np.log(2 + view.degree[own.indices])
    synonym, pivot = best_columns(synonyms), best_columns(own)
    cues[rivalled] = np.where(synonym >= 0, synonym, pivot)[local]
    return np.where(wanted, cues, -1)


def pivots_of(matrices: Matrices, pairs: Pairs) -> Matrix:
    """Return pairs by words: the translations that the two words share."""
    return matrices.translations[pairs[0]].multiply(matrices.translations[pairs[1]])


def _own(reach: Matrix, family: Array) -> Matrix:
    """Return the entries that no other row of the family has."""
    cells = reach.tocoo()
    _, key = numbered(pair_keys(family[cells.row], cells.col))
    alone = np.bincount(key)[key] == 1
    return sparse.csr_array((cells.data[alone], (cells.row[alone], cells.col[alone])), reach.shape)


def _is_telling(matrices: Matrices, headword: Array, synonym: Array) -> Array:
    """Say which synonyms are more than the headword in another spelling."""
    digest = matrices.view.graph.shapes.digest
    result: Array = digest[headword] != digest[synonym]
    return result
