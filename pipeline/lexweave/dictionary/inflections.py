"""The forms under which a text shows a dictionary's headwords, for an e-reader's index.

They come from the inputs, from simplemma's tables, and by analogy. A table gives each form one lemma only, so that
French `votes` is the verb's and not the noun's, and it lacks the rarer words. So a headword also gets the endings that
are common among the headwords with its part of speech and last letters. A form that is no word does no harm: nobody
looks it up.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from platformdirs import user_cache_path
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from lexweave.store.files import replacing
from lexweave.text.columns import from_numpy, rows_holding, single, string, strings, take, to_numpy
from lexweave.text.lemmas import simplemma_code

ENDING_LENGTHS = (3, 2, 1)  # in letters. The longest that has enough models counts
FEWEST_MODELS, MOST_MODELS = 8, 24  # headwords with known forms, from which those that end alike take theirs
COMMON_SHARE = 0.3  # of the models, which must have an ending

# Dictionaries print stress marks and vowel points that books leave out.
_READING_AIDS = re.compile("(?<=[\u0400-\u04ff])[\u0300\u0301]|[\u05b0-\u05bd\u05bf\u05c1\u05c2\u064b-\u0652\u0670]")


class Lemma(NamedTuple):
    spelling: str
    pos: str
    inflections: Sequence[str] = ()  # as the inputs give them


class Forms(NamedTuple):
    """Forms with their lemmas, the better attested first. A pair may come twice, and a lemma be its own form."""

    forms: pa.Array
    lemmas: NDArray[np.int64]  # as indices


def inflected_forms(lemmas: Sequence[Lemma], language: str) -> Forms:
    """Return the forms of one language's lemmas. A spelling that has several parts of speech is several lemmas."""
    bare = [_READING_AIDS.sub("", lemma.spelling) for lemma in lemmas]
    stated = _listed([lemma.inflections for lemma in lemmas])
    if pc.match_substring_regex(stated.forms, r"\p{Mn}").true_count:
        stated = _joined(stated, _listed([[_READING_AIDS.sub("", form) for form in own.inflections] for own in lemmas]))
    known = _joined(stated, _from_simplemma(strings(bare), language))
    found = _joined(Forms(strings(bare), np.arange(len(bare))), known, _by_analogy(lemmas, bare, known))
    return _joined(found, *(_respelt(found, *change) for change in (("'", "’"), ("’", "'"), ("ё", "е"))))


def _listed(forms: Sequence[Sequence[str]]) -> Forms:
    counts = np.fromiter(map(len, forms), np.int64, len(forms))
    return Forms(strings(list(chain.from_iterable(forms))), np.repeat(np.arange(len(forms)), counts))


def _joined(*parts: Forms) -> Forms:
    return Forms(pa.concat_arrays([part.forms for part in parts]), np.concatenate([part.lemmas for part in parts]))


def _respelt(found: Forms, letter: str, other: str) -> Forms:
    rows = np.flatnonzero(rows_holding(found.forms, letter))
    return Forms(pc.replace_substring(take(found.forms, rows), letter, other), found.lemmas[rows])


def _from_simplemma(spellings: pa.Array, language: str) -> Forms:
    """Return the forms that simplemma has for the spellings, each under every lemma that is spelt so."""
    table = _simplemma_table(language)
    rows = pc.index_in(spellings, single(table["lemma"]))
    lists = single(table["forms"]).take(rows)
    return Forms(lists.flatten(), to_numpy(pc.list_parent_indices(lists)))


def _simplemma_table(language: str) -> pa.Table:
    """Return each lemma with a list of its forms. It is cached, since simplemma needs seconds to unpack Polish."""
    code = simplemma_code(language)
    path = user_cache_path("lexweave") / "forms" / f"simplemma-{version('simplemma')}-{code}.arrow"
    with suppress(OSError, pa.ArrowInvalid), pa.ipc.open_file(path) as cached:
        return cached.read_all()
    forms = defaultdict(list)
    for form, lemma in DefaultDictionaryFactory(cache_max_size=0).get_dictionary(code).items() if code else ():
        forms[lemma].append(form)
    ends = np.cumsum([0, *map(len, forms.values())], dtype=np.int32)
    lists = pa.ListArray.from_arrays(from_numpy(ends), strings(list(chain.from_iterable(forms.values()))))
    table = pa.table({"lemma": strings(list(forms)), "forms": lists})
    if forms:
        options = pa.ipc.IpcWriteOptions(compression="zstd")
        with suppress(OSError), replacing(path) as draft, pa.ipc.new_file(draft, table.schema, options=options) as file:
            file.write_table(table)
    return table


def _by_analogy(lemmas: Sequence[Lemma], spellings: list[str], known: Forms) -> Forms:
    order = np.argsort(known.lemmas, kind="stable")
    starts = np.searchsorted(known.lemmas[order], np.arange(len(lemmas) + 1)).tolist()
    forms = take(known.forms, order)
    stems = [""] * len(lemmas)
    endings: list[tuple[str, ...]] = [()] * len(lemmas)
    for length in ENDING_LENGTHS:
        alike = defaultdict(list)
        for index, (lemma, spelling) in enumerate(zip(lemmas, spellings, strict=True)):
            if len(spelling) > length + 1 and " " not in spelling:
                alike[lemma.pos, spelling[-length:]].append(index)
        for members in alike.values():
            waiting = [index for index in members if not stems[index]]
            models = [index for index in members if starts[index + 1] - starts[index] > 1]
            if waiting and len(models) >= FEWEST_MODELS:
                models = models[:: -(-len(models) // MOST_MODELS)]
                common = _common_endings(
                    [(spellings[i][:-length], forms[starts[i] : starts[i + 1]].to_pylist()) for i in models]
                )
                for index in waiting:
                    stems[index], endings[index] = spellings[index][:-length], common
    tails, owners = _listed(endings)
    return Forms(pc.binary_join_element_wise(take(strings(stems), owners), tails, string("")), owners)


def _common_endings(models: list[tuple[str, list[str]]]) -> tuple[str, ...]:
    """Return what often follows the stem, given each model's stem and forms."""
    counts = Counter(form[len(stem) :] for stem, forms in models for form in set(forms) if form.startswith(stem))
    return tuple(sorted(ending for ending, count in counts.items() if count >= COMMON_SHARE * len(models)))
