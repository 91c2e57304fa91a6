"""The ways in which FreeDict's dictionaries lay out an article: a line of headwords, then the lines of its senses."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from lexweave.dictionary.notes import NO_GRAMMAR, Grammar, described_class, grammar_in, read_notes
from lexweave.formats.printed import is_reference, split_translations, uninverted, usual_sounds, without_closing

_SOUND = re.compile(r" /+([^/\s][^/]*)/+(?=[ ,)]|$)")
_FORMS = re.compile(r"(?<=[/>]) +\((?:\w+: )?((?:[^()]|\(\w+\))*)\)")
_GRAMMAR = re.compile(r" <([^<>]*)>(?=$| [(\[])")
_VARIANTS = re.compile(r"\w+, \w+\t|(\w\w)\w*(?:, \1\w*)+\t?")
_CONTEXT = re.compile(r"(?: +\([^()]*\))*? +\(([^()]*?)\b(\w)\.([^()]*)\) +(\w[^\t]*)\t?")  # `(sans c.) cheveu`
_NOTES = re.compile(r"\[[^\[\]]*\]|\([^()]*\)")
_WIKDICT_SOUNDS = re.compile(r" /(?! \w)| / (?=\S+/$)| ,|  ")  # as Wiktionary's editors typed them

_HOMOGRAPH = re.compile(r"[IVX]+\.(?: +|$)(?:<([^<>]*)>(?:(\w[^/<]*?)(?: /[^/]+/|  |$))? *)?")
_NUMBER = re.compile(r" *(?:\d{1,3}\.(?: +|$))?(?:[a-z]\. +)?")
_INNER_NUMBER = re.compile(r" [2-9]\. (?=[a-z])")
_REFERENCES = re.compile(r"^ \w+ of:? \{[^{}]*\}:?| See also:.*")
_BARE_GRAMMAR = re.compile(r"(?<=\w) (adj\.|adv\.|n(?:\.? [mf]\.?)?)(?=,|$| [(\[])(?![^<>]*>)")
_EXPLANATION = re.compile(r" (?!\w+ of:? \{)[^\s\d\[](?!\.)")
_PATTERN = re.compile(r"[(\[ ]:\w")  # as in `in public (:in :public)`
# Ding's abbreviations follow their word without a space. If no note or capital shows where, the word is lost too.
_ABBREVIATIONS = r"(?:[^,<>\[\]]{0,80},  /[^/]*/ ?)+"
_GLUED = re.compile(rf"(?:(?<=[>\]])|(?<=[a-z]{{2}})(?=[A-Z])){_ABBREVIATIONS}")
_GLUED_WITH_WORD = re.compile(rf"(?:^|(?<=, )){_ABBREVIATIONS}")
_FORMS_OF_TRANSLATION = re.compile(r" \([^()/]* /(?:[^()]|\(\w+\))*\)")

_BARE_LABEL = re.compile(r"^(?:(?:\w{1,4}\.)+,|(?:\w\.){2,}) *")
_SENTENCE_END = re.compile(r"\([^()]*\)|(?P<stop>(?<!\bv[bs])(?<!\.\w)\.(?=[ ,]|$)|:|(?<=[!?]) )")

# JMdict's notes on usage, each of which runs straight into the translation that follows it.
_USAGE = re.compile(
    r" +Note: (word usually written using kana alone|abbreviation|archaism|colloquialism|derogatory|proverb|rare"
    r"|sensitive|yojijukugo|(?:manga )?slang|(?:obscure|obsolete|poetical|jocular, humorous) term|idiomatic expression"
    r"|onomatopoeic or mimetic word|vulgar expression or word|rude or X-rated term \([^()]*\)"
    r"|(?:honorific|polite|humble|familiar|children's|female|male)[^:]{0,30}?language)?"
)
_CROSS_REFERENCES = re.compile(r"^(?:\{[^{}]*\}(?:, )?)+")
_BRACKETED_NUMBER = re.compile(r"(?:^|,? )\(\d+\) ")


class Head(NamedTuple):
    words: list[tuple[str, str]]  # each with its pronunciations
    grammar: str = ""  # the note in angle brackets
    inflections: str = ""


class Part(NamedTuple):
    """One sense of an article."""

    translations: str
    grammar: Grammar = NO_GRAMMAR  # where it is not that of the headwords
    headword: str = ""  # a phrase that takes the place of the headwords


class Layout(NamedTuple):
    head: Callable[[str], Head]
    parts: Callable[[str, list[str]], Iterator[Part]]  # from the first headword and the lines below the head
    # RE2. An article whose only line does not match it needs no `parts`: that line is its list of translations.
    irregular: str
    asides: str  # RE2, for the lines that are left out


def _head(text: str) -> Head:
    forms = _FORMS.search(text)
    text = _FORMS.sub("", text, 1)
    grammar = _GRAMMAR.search(text)
    sounds = _SOUND.findall(text)
    text = _SOUND.sub("\t", _GRAMMAR.sub("", text, 1))
    if (context := _CONTEXT.fullmatch(text)) and context[2].lower() == context[4][0].lower():
        text, sounds = context[1] + context[4] + context[3], []
    elif text.startswith(" (") and not _NOTES.sub("", text).strip(" ,\t"):  # each variant is in brackets
        text = re.sub(r"[()]", "", text)
    words = split_translations(uninverted(text), "," if len(sounds) > 1 or _VARIANTS.fullmatch(text) else None)
    if len(words) != len(sounds):
        sounds = [usual_sounds(sounds) if len(words) == 1 else ""] * len(words)
    spellings = [" ".join(word.split()) for word in words]
    return Head(list(zip(spellings, sounds, strict=True)), grammar[1] if grammar else "", _inflections(forms))


def _inflections(forms: re.Match[str] | None) -> str:
    """Return the forms in the brackets after a headword, but for abbreviations and bare endings."""
    listed = re.sub(r"<[^<>]*>|[{}]", "", _SOUND.sub("", forms[1])).split(",") if forms else ()
    return "; ".join(form for form in map(str.strip, listed) if re.fullmatch(r"[^\W\d][^.A-Z]*", form))


def wikdict_head(text: str) -> Head:
    """Return the head of one of WikDict's articles, whose word is a page's title, and so has no notes."""
    grammar = _GRAMMAR.search(text)
    text = _GRAMMAR.sub("", text, 1)
    word = _WIKDICT_SOUNDS.split(text)[0]
    return Head([(word, usual_sounds(_SOUND.findall(text[len(word) :])))], grammar[1] if grammar else "")


def _jmdict_head(text: str) -> Head:
    """Return the spellings and readings. Their brackets hold only codes and restrictions, and their IPA is a guess."""
    return Head([(word.strip(), "") for word in _NOTES.sub("", _NOTES.sub("", _SOUND.sub("", text))).split(", ")])


def _listed_parts(headword: str, lines: list[str]) -> Iterator[Part]:
    """Yield a sense for each line. Roman numerals start another part of speech, or a phrasal verb."""
    grammar, phrase, translated = NO_GRAMMAR, "", False
    for text, following in pairwise([*lines, ""]):
        if homograph := _HOMOGRAPH.match(text):
            grammar = grammar_in(homograph[1], "<") if homograph[1] else NO_GRAMMAR
            phrase, text = homograph[2] or "", text[homograph.end() :]
        elif translated and _EXPLANATION.match(text):  # an explanation of the line above
            continue
        if following.startswith(" - ") or text.startswith(" - ") or _PATTERN.search(text):  # a phrase or its meaning
            continue
        text = _BARE_GRAMMAR.sub(r" <\1>", _REFERENCES.sub("", text))
        text = text[len(_NUMBER.findall(text)[0]) :]
        if " /" in text:
            text = _FORMS_OF_TRANSLATION.sub("", _GLUED_WITH_WORD.sub("", _GLUED.sub("", text)))
        translated = bool(text) and not _SOUND.search(text) and not is_reference(text)
        if translated:
            form, gap, rest = text.partition("  ")  # a form with a sense of its own: `dealings  interesy`
            form, text = (form, rest) if gap and form.startswith(headword) and rest[:1].isalpha() else (phrase, text)
            yield Part(without_closing(uninverted(_INNER_NUMBER.sub("; ", text)), headword), grammar, form)
            if text[0] in "(<" and not (notes := read_notes(text))[0]:  # the part of speech of the lines below
                pos = described_class(text) or notes[1].pos
                grammar, translated = Grammar(pos) if pos and not grammar.pos else grammar, False
            translated = translated and not text.endswith(",")


def _prose_parts(headword: str, lines: list[str]) -> Iterator[Part]:
    """Yield the senses up to the first full stop. What follows it, even if numbered, belongs to run-on subentries."""
    stem = headword.partition(" ")[0].lower().rstrip("ey")
    for text, grammar, phrase in _listed_parts(".", lines):
        text = _BARE_LABEL.sub("", text)
        end = next((mark for mark in _SENTENCE_END.finditer(text) if mark["stop"]), None)
        words = text[: end.start() if end else None].split(" ")
        run_on = next(  # one that lacks its stop: a word like the headword, in the middle of an item
            (
                place
                for place, (before, word) in enumerate(pairwise(words), 1)
                if len(stem) > 3 and before[-1:].isalpha() and word.replace("'", "").lower().startswith(stem)
            ),
            None,
        )
        yield Part(" ".join(words[:run_on]), grammar, phrase)
        if run_on or (end and end[0] != ":" and text[end.end() :].strip()):
            return


def _jmdict_parts(headword: str, lines: list[str]) -> Iterator[Part]:
    """Yield the senses of a dictionary made from JMdict. A part of speech holds until another is named."""
    pos, named, labels = "", False, []
    for text in lines:
        text = _CROSS_REFERENCES.sub("", re.sub(r"^\d+\.(?: |$)", "", text))
        if usage := _USAGE.match(text):
            labels += [usage[1]] if usage[1] and "kana" not in usage[1] else []
            text = text[usage.end() :] if usage[1] else ""
        if not text:
            continue
        if text.lstrip()[0] in "([" and not read_notes(text)[0]:
            if not (named or usage) and (found := described_class(text)):
                pos, named = found, True
            continue
        grammar, named, labels = Grammar(pos, "", "; ".join(labels)), False, []
        for sense in dict.fromkeys(_BRACKETED_NUMBER.split(text.replace("(n) ", "{n} "))):  # German's neuter
            yield Part(without_closing(sense, headword), grammar)


_ASIDES = r'^(?:\s+(?:"|(?:[Ss]ee(?: also)?|Synonyms?|Antonyms?%s):)%s)'
LISTS = Layout(
    _head,
    _listed_parts,
    r"^ *(?:\w+\.|[(<-])|\.$|[~:]| /| [2-9]\. |etc|(?:usw|ecc|enz|т|ad[jv])\.| of \{|\w n\b|\pL  \pL",
    _ASIDES % ("|Note", r"|\s{6}"),
)
PROSE = LISTS._replace(parts=_prose_parts, irregular="")
JMDICT = Layout(_jmdict_head, _jmdict_parts, "", _ASIDES % ("", ""))
