"""Sources that say which pairs of words are translations, and which are usual, for fitting the built-in model."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import pyarrow as pa

from lexweave.dictionary.filters import select_pair
from lexweave.text.spelling import normalise

Translations = dict[str, set[str]]

WORDNETS = "bul dan ell fra hrv ind isl ita lit nld nno nob pol por slv swe".split()  # noqa: SIM905
TREEBANKS = {"deu": "de", "eng": "en", "fin": "fi", "ind": "id", "isl": "is", "rus": "ru", "swe": "sv", "tur": "tr"}
CONTENT_WORDS = {"NOUN", "VERB", "ADJ", "ADV"}
_FILED_UNDER = {("data", "hbs"): "hrv", ("data", "nor"): "nob", ("wikt", "nor"): "nob"}


def wordnet_files(folder: Path, kind: str, language: str) -> list[Path]:
    """Return a language's files in omw-data's `wns`. `kind` is "data" for a wordnet, or "wikt" for Wiktionary."""
    code = _FILED_UNDER.get((kind, language), language)
    return sorted(folder.glob(f"*/wn-{kind}-{code}.tab")) if kind == "wikt" or code in WORDNETS else []


@cache
def _synsets(folder: Path, kind: str, language: str) -> tuple[Translations, Translations]:
    """Return each word's synsets, and each synset's words."""
    synsets, words = defaultdict(set), defaultdict(set)
    for path in wordnet_files(folder, kind, language):
        for fields in (line.split("\t") for line in path.read_text("utf-8").splitlines()):
            if len(fields) == 3 and fields[1].endswith("lemma"):
                synset, word = (
                    fields[0].replace("-s", "-a"),
                    normalise(fields[2].replace("_", " ").replace("\u0301", "")),
                )
                synsets[word].add(synset)
                words[synset].add(word)
    return dict(synsets), dict(words)


def listed_in(tables: Iterable[pa.Table], source: str, target: str) -> Translations:
    """Return the translations that these dictionaries give each source word."""
    found = defaultdict(set)
    for entries in (select_pair(table, source, target) for table in tables):
        for word, translation in zip(entries["source"].to_pylist(), entries["target"].to_pylist(), strict=True):
            found[word].add(translation)
    return dict(found)


def votes(word: str, languages: tuple[str, str], wordnets: Path, listed: Sequence[Translations]) -> Counter[str]:
    """Return how many witnesses give each translation of a word, or nothing unless two of them translate it."""
    given = [dictionary.get(word, set()) for dictionary in listed]
    for kind in ("data", "wikt"):
        (synsets, _), (_, words) = (_synsets(wordnets, kind, language) for language in languages)
        given.append({other for synset in synsets.get(word, ()) for other in words.get(synset, ())})
    return Counter(other for words in given for other in words) if sum(map(bool, given)) > 1 else Counter()


@cache
def treebank(folder: Path, language: str) -> tuple[dict[str, list[str]], Translations]:
    """Return the sentence of each occurrence of each content lemma, and the sentences that have each form or lemma."""
    occurrences, sentences, sentence = defaultdict(list), defaultdict(set), ""
    for line in (folder / f"{TREEBANKS[language]}_pud-ud-test.conllu").read_text("utf-8").splitlines():
        if line.startswith("# sent_id"):
            sentence = line.split()[-1]
        elif line[:1].isdigit():
            form, lemma, pos = (normalise(field.replace("#", "")) for field in line.split("\t")[1:4])
            sentences[form.casefold()].add(sentence)
            sentences[lemma.casefold()].add(sentence)
            if pos in CONTENT_WORDS:
                occurrences[lemma].append(sentence)
    return dict(occurrences), dict(sentences)


def share_used(word: str, translation: str, languages: tuple[str, str], treebanks: Path) -> float:
    """Return the share of a word's occurrences that the translator rendered so, beyond what chance would give."""
    occurrences, sentences = treebank(treebanks, languages[0])[0][word], treebank(treebanks, languages[1])[1]
    having = set.intersection(*(sentences.get(part, set()) for part in translation.casefold().split()))
    share, chance = sum(sentence in having for sentence in occurrences) / len(occurrences), len(having) / 1001
    return max(share - chance, 0) / (1 - chance)
