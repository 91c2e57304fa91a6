"""How common words are, from wordfreq's lists of forms and simplemma's tables of their lemmas."""

import gzip
from collections import defaultdict
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from langcodes import Language, tag_is_valid
from numpy.typing import NDArray
from platformdirs import user_cache_path

from lexweave.text.columns import from_numpy, strings, to_numpy

RESOURCES = ("wordfreq", "simplemma")  # the packages whose data are read
PHRASE_COST = 1.5  # Zipf units: a phrase is far rarer than its rarest word
UNLISTED_COST = 0.7  # below the end of its language's list
LEMMATISED = 60_000  # of a language's commonest forms
OWN_SHARE = 0.05  # of a form's occurrences are left to it as a word of its own, if it is a form of another
TABLE_FORMAT = 1

# The languages whose list wordfreq keeps under another code. Its own matching would give Occitan the French list.
_LISTED_AS = {"no": "nb", "bs": "sh", "hr": "sh", "sr": "sh", "cnr": "sh", "tl": "fil", "prs": "fa"}
_SIMPLEMMA_CODES = {"sh": "hbs", "fil": "tl"}


def wordfreq_code(language: str) -> str | None:
    """Return the code of wordfreq's list for a language, or None if it has none."""
    from wordfreq import available_languages  # takes 0.15 s, which a run that scores nothing is spared

    code = Language.get(language).prefer_macrolanguage().language or "" if tag_is_valid(language) else ""
    code = _LISTED_AS.get(code, code)
    return code if code in available_languages() else None


@cache
def resource_versions() -> dict[str, str]:
    """Return the version of each package whose data the frequencies come from."""
    return {name: version(name) for name in RESOURCES}


def zipf_frequencies(spellings: list[str], language: str) -> NDArray[np.float32] | None:
    """Return each word's log10 of occurrences in a billion words, or None for a language without a list.

    Row 0 counts the word as it is spelt, and row 1 counts it as a lemma, in all its forms.
    """
    from wordfreq.tokens import simple_tokenize

    if not (code := wordfreq_code(language)) or not spellings:
        return None
    # A stop marks an abbreviation, which is no use of the word that its letters spell: "mer." is not "mer".
    keys = (k if k.isalpha() or k.endswith(".") else " ".join(simple_tokenize(k)) for k in _keys(spellings, code))
    words, table = pc.split_pattern(strings(list(keys)), " "), _table(code)
    distinct, start = words.values.dictionary_encode(), to_numpy(words.offsets)
    listed = np.stack([to_numpy(table["form"]), to_numpy(table["lemma"])])
    zipf = np.full((2, len(distinct.dictionary)), listed[0].min(), np.float32)
    place = pc.index_in(table["word"], distinct.dictionary)  # the list is usually the longer, so it is not hashed
    zipf[:, to_numpy(place.drop_null())] = listed[:, to_numpy(place.is_valid())]
    rarest = np.minimum.reduceat(zipf[:, to_numpy(distinct.indices)], start[:-1], axis=1)
    result: NDArray[np.float32] = np.maximum(rarest - PHRASE_COST * (np.diff(start) > 1), 0).astype(np.float32)
    return result


def _keys(spellings: list[str], code: str) -> list[str]:
    """Return the spellings as wordfreq's lists would write them."""
    from wordfreq.preprocess import preprocess_text

    text = preprocess_text("\n".join(spellings), Language.get("sr" if code == "sh" else code))
    text = text.replace("’", "'").replace("ʼ", "'")
    return (text.translate(_simplified_chinese()) if code == "zh" else text).split("\n")


@cache
def _simplified_chinese() -> dict[int, str]:
    """Return wordfreq's own table. The module that loads it there needs jieba, which nothing else here does."""
    import msgpack
    from wordfreq.util import data_path

    with gzip.open(data_path("_chinese_mapping.msgpack.gz")) as file:
        return dict(msgpack.load(file, strict_map_key=False))


def _table(code: str) -> pa.Table:
    """Return a language's words with their two frequencies. They take seconds to make, so they are cached."""
    versions = "-".join(resource_versions().values())
    path = user_cache_path("lexweave") / "frequencies" / f"{code}-{TABLE_FORMAT}-{versions}.arrow"
    with suppress(OSError, pa.ArrowInvalid):
        return pa.ipc.open_file(pa.memory_map(str(path))).read_all()
    table = _counted(code)
    with suppress(OSError):  # no folder can be written, so it is made in every process
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=path.parent) as folder:
            with pa.ipc.new_file(draft := Path(folder, path.name), table.schema) as file:
                file.write_table(table)
            draft.replace(path)
    return table


def _counted(code: str) -> pa.Table:
    """Return the table that `_table` caches."""
    from wordfreq import available_languages, read_cBpack

    centibels = read_cBpack(available_languages()[code])
    shares = np.repeat(10 ** (-np.arange(len(centibels)) / 100), list(map(len, centibels)))
    forms = dict(zip(chain.from_iterable(centibels), shares.tolist(), strict=True))
    lemmas = defaultdict(float, forms)
    for form, lemma in _lemmas(list(forms)[:LEMMATISED], code):
        lemmas[form] -= forms[form] * (1 - OWN_SHARE)
        lemmas[lemma] += forms[form] * (1 - OWN_SHARE)
    least = shares[-1] / 10**UNLISTED_COST
    words = [*lemmas, ""]  # which stands for every unlisted word
    form_zipf, lemma_zipf = (
        from_numpy((9 + np.log10([max(counts.get(word, 0), least) for word in words])).astype(np.float32))
        for counts in (forms, lemmas)
    )
    return pa.table({"word": strings(words), "form": form_zipf, "lemma": lemma_zipf})


def _lemmas(forms: list[str], code: str) -> list[tuple[str, str]]:
    """Return the forms that simplemma knows, each with its lemma. Both are in lower case, as wordfreq has them."""
    from simplemma.strategies.dictionaries import StreamDictionaryFactory

    try:
        lemma_of = StreamDictionaryFactory().get_dictionary(_SIMPLEMMA_CODES.get(code, code))
    except ValueError:  # it lacks the language
        return []
    found = {form: lemma for form in forms if (lemma := lemma_of.get(form) or lemma_of.get(form.capitalize()))}
    return list(zip(found, _keys(list(found.values()), code), strict=False))
