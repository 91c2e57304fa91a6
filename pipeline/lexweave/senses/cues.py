"""Tells apart the senses that no input defines, and joins those that nothing tells apart.

A pivot language contrasts two senses if it has a translation of the headword for each, and none for both. One such
language may just have synonyms of its own. So it takes two, unless the senses' words share no translation at all in
three languages, or in as many as they have.
The cue is a synonym of the headword that shares a sense's own pivots and a translation, or else one of those pivots.
"""

import numpy as np
from scipy import sparse

from lexweave.arrays import numbered, pair_keys, run_starts
from lexweave.compiled import Array
from lexweave.graph.view import Pairs, View
from lexweave.senses.matrices import Matrices, Matrix, alike, best_columns, members_of, narrowed, overlap
from lexweave.text.columns import ordered_by

OPPOSING = 3  # languages
SYNONYM_PIVOTS = 2  # that a synonym must share with a sense, since a single one may be ambiguous itself


def told_apart(matrices: Matrices, pairs: Pairs, weight: Array, group: Array, classes: Array, is_open: Array) -> Array:
    """Return the groups, after each that nothing tells from a stronger one of its word class has joined it.

    A headword's pairs lie together. `classes` are their word classes. Only those marked as open may change groups.
    """
    group, places, headword = group.copy(), np.flatnonzero(is_open), numbered(pairs[0])[1]
    divided = headword[places[1:]][(np.diff(headword[places]) == 0) & (np.diff(group[places]) != 0)]
    places = places[np.isin(headword[places], divided)]
    pivots, pivot_words = narrowed(pivots_of(matrices, (pairs[0][places], pairs[1][places])))
    known, known_words = narrowed(matrices.translations[pairs[1][places]])
    pivot_languages, known_languages = matrices.languages[pivot_words], matrices.languages[known_words]
    while len(places):
        names, first, local = np.unique(group[places], return_index=True, return_inverse=True)
        members, headword, kind = members_of(local), numbered(pairs[0][places[first]])[1], classes[places[first]]
        rank = np.argsort(ordered_by(members @ weight[places], -first))
        mover, host = (members_of(headword).T @ members_of(headword)).tocoo().coords
        is_akin = (kind[mover] & kind[host] != 0) | (kind[mover] == 0) | (kind[host] == 0)
        mover, host = mover[is_akin & (rank[mover] < rank[host])], host[is_akin & (rank[mover] < rank[host])]
        contrasts, shared, _ = _compared(members @ pivots, pivot_languages, mover, host)
        opposing, _, spoken = _compared(members @ known, known_languages, mover, host)
        vague = np.flatnonzero(contrasts + (opposing >= np.minimum(spoken, OPPOSING)) < 2)
        # One group of a headword moves at a time: the one that shares most with its host.
        vague = vague[ordered_by(headword[mover[vague]], -shared[vague], rank[mover[vague]], -rank[host[vague]])]
        vague = vague[run_starts(headword[mover[vague]])]
        names[mover[vague]] = names[host[vague]]
        group[places] = names[local]
        changed = np.flatnonzero(np.isin(headword, headword[mover[vague]])[local])
        places, pivots, known = places[changed], pivots[changed], known[changed]
    return group


def _compared(words: Matrix, languages: Matrix, one: Array, other: Array) -> tuple[Array, Array, Array]:
    """Count the languages in which two rows have only different words, share a word, and have any word."""
    spoken, shared = (words @ languages).sign(), (words[one].multiply(words[other]) @ languages).sign().sum(1)
    both, count = overlap(spoken[one], spoken[other]), np.diff(spoken.indptr)
    return both - shared, shared, count[one] + count[other] - both


def cue_words(matrices: Matrices, pairs: Pairs, weight: Array, group: Array, wanted: Array) -> Array:
    """Return the word that is the cue of each `wanted` pair's group, and -1 for the others."""
    view, (source, target), cues = matrices.view, pairs, np.full(len(group), -1)
    if not wanted.any():
        return cues
    rivalled = np.flatnonzero(np.isin(source, source[wanted]))
    source, target, size = source[rivalled], target[rivalled], len(view.degree)
    _, first, local = np.unique(group[rivalled], return_index=True, return_inverse=True)
    members, headword = members_of(local), source[first]
    own = _own(members @ sparse.diags_array(weight[rivalled]) @ pivots_of(matrices, (source, target)), headword)
    support = own.sign() @ matrices.translations.sign()
    support.data *= support.data >= SYNONYM_PIVOTS
    # A synonym has the sense's first translation, and none of those of the headword's other senses.
    translated = sparse.csr_array((weight, (pairs[1], pairs[0])), (size, size))
    synonyms = _own(members @ translated[target], headword).sign().multiply(translated[target[first]])
    synonyms = synonyms.multiply(support).tocoo()
    synonyms.data *= _is_telling(matrices, headword[synonyms.row], synonyms.col) * _familiarity(view, synonyms.col)
    pivots = own.tocoo()
    pivots.data *= _familiarity(view, pivots.col) * (2 - alike(view, headword[pivots.row], pivots.col))
    synonym = best_columns(synonyms)
    cues[rivalled] = np.where(synonym >= 0, synonym, best_columns(pivots))[local]
    return np.where(wanted, cues, -1)


def _familiarity(view: View, words: Array) -> Array:
    """Return a weight that favours the words that many dictionaries have."""
    result: Array = np.log(2 + view.degree[words])
    return result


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
    """Say which synonyms are of the headword's word class, and more than the headword in another spelling."""
    digest, pos = matrices.view.graph.shapes.digest, matrices.view.pos
    is_akin = (pos[headword] & pos[synonym] != 0) | (pos[headword] == 0) | (pos[synonym] == 0)
    result: Array = is_akin & (digest[headword] != digest[synonym])
    return result
