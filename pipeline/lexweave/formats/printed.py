"""Finds the words in a list as dictionaries print it: `to read sth. <v> [lit.], peruse, etc.`"""

import re
from collections.abc import Sequence
from functools import lru_cache

from lexweave.dictionary.notes import NO_GRAMMAR, Grammar, combined, is_infinitive, read_notes, split_items
from lexweave.text.languages import language_code
from lexweave.text.pos import part_of_speech

SEPARATORS = ",;、，；،؛"
MOST_SOUNDS = 2
INFINITIVE_MARKS = {"eng": "to ", "ron": "a ", "swe": "att ", "dan": "at ", "nor": "å ", "nob": "å ", "nno": "å "}

_HAS_BRACKET = re.compile(r"[(\[{<（]").search
_HAS_LETTER = re.compile(rf"[^\s{SEPARATORS}.?~…*:•/\[\]()-]").search
_IS_MARKED = re.compile(r"[.~`]").search
_OBJECT = r"(?:jm?d[mns]?|etw|sb|sth)\.(?:/(?:jm?d[mns]?|etw|sb|sth)\.)*"
_OBJECTS = re.compile(rf"^(?:{_OBJECT}(?: |$)){{1,2}}|(?: {_OBJECT}){{1,2}}$")
_AFTER_PHRASE = re.compile(r"(?<=[.!?>\]]), ")
_TILDE_FOR_SPACE = re.compile(r" ?(?:(?<=[^\s~])~+|~+(?=[^\s~,])) ?")
_TILDE_FOR_WORD = re.compile(r"([^,~]+), ([^,~]* )?~( [^,~]*)?")
_AND_SO_ON = re.compile(r"(?<=\S),? (?:etc|usw|ecc|enz|и т\. ?[дп])\.?(?=$|[,;]| [(\[<])")
_ABBREVIATION = re.compile(r"(?:\.\w*|\b[A-Z]\w{3}|(?:^|[ /])\w{1,3})\.$")
# Words that send the reader to another article.
_SEE = re.compile(r"(?i)\W*(?:see(?: also)?:|(?:cf|vgl|см|bak|bkz|vid)\.|→)")


def split_translations(text: str, separators: str | None) -> list[str]:
    """Return the items of a list, or the text alone if it has none of the separators."""
    return split_items(text, separators) if separators and any(map(text.__contains__, separators)) else [text]


def split_phrases(text: str) -> list[str]:
    """Return the items of a list of phrases, in which a comma ends an item only after a sentence or a note."""
    return split_items(_AFTER_PHRASE.sub(";", text), ";")


def listed_words(text: str, separators: str | None, language: str, pos: str = "") -> list[tuple[str, Grammar]]:
    """Return the words in a list, each with what its notes tell. `pos` is that of the word that they translate."""
    words = [listed_word(item, language, pos) for item in split_translations(text, separators)]
    return [word for word in words if word[0]]


def listed_word(item: str, language: str, pos: str = "") -> tuple[str, Grammar]:
    """Return the word in one item of a list, or "" if it has none, and what its notes tell."""
    word, grammar = read_notes(item) if _HAS_BRACKET(item) else (item.strip(), NO_GRAMMAR)
    word, grammar = bare_word(word, grammar, language, pos)
    return word if _HAS_LETTER(word) else "", grammar


def bare_word(word: str, grammar: Grammar, language: str, pos: str = "") -> tuple[str, Grammar]:
    """Return a word without the mark of an infinitive, and without objects that stand for any word: `to read sth.`"""
    mark = infinitive_mark(language)
    if mark and word.startswith(mark):
        stated = _word_class(grammar.pos or pos)
        if stated == "verb":
            word = word[len(mark) :]
        elif stated in ("", "noun", "suffix") and mark == "to " and is_infinitive(word):
            word, grammar = word[len(mark) :], grammar._replace(pos="verb")
    if _IS_MARKED(word):
        word = _TILDE_FOR_SPACE.sub(" ", word).strip("~ ").replace("`", "'")
        if (bare := _OBJECTS.sub("", word)) != word:
            word, grammar = bare, combined(grammar, Grammar(label=word.replace(bare, "~", 1)))
    return word, grammar


def without_closing(text: str, headword: str) -> str:
    """Return a list without `etc.` and its final stop, unless it translates an abbreviation or a sentence."""
    if ("." not in text and "etc" not in text) or headword.rstrip().endswith("."):
        return text
    text = _AND_SO_ON.sub("", text.rstrip())
    return text[:-1].rstrip() if text.endswith(".") and not _ABBREVIATION.search(text[-20:]) else text


def uninverted(text: str) -> str:
    """Return a phrase that is filed under one of its words in its natural order: `steigern, sich im Wert ~`."""
    filed = _TILDE_FOR_WORD.fullmatch(text.strip()) if "~" in text else None
    return f"{filed[2] or ''}{filed[1]}{filed[3] or ''}" if filed else text


def usual_sounds(transcriptions: Sequence[str]) -> str:
    """Return the first few transcriptions without their slashes. Narrow ones, in brackets, count only if all are."""
    if not transcriptions:
        return ""
    typed = [text.strip("/\\ \t\n") for text in transcriptions if text and "<" not in text]
    broad = [text for text in typed if text[:1] != "["] or [text.strip("[]") for text in typed]
    return "; ".join(list(dict.fromkeys(filter(None, broad)))[:MOST_SOUNDS])


def is_reference(text: str) -> bool:
    """Return whether a line only sends the reader to another article."""
    return bool(_SEE.match(text))


@lru_cache(maxsize=1024)
def infinitive_mark(language: str) -> str:
    """Return the word that a language's dictionaries put before a verb, with its space, or ""."""
    return INFINITIVE_MARKS.get(language_code(language), "")


_word_class = lru_cache(maxsize=1024)(part_of_speech)
