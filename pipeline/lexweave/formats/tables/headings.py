"""What a column's heading says about it."""

import re
from typing import NamedTuple

from lexweave.dictionary.model import DETAIL_COLUMNS
from lexweave.text.languages import is_tag_in_use, language_code, language_named, language_tag
from lexweave.text.spelling import normalise


class Heading(NamedTuple):
    role: str  # "word", "pos", "lang", a detail's name, "other" (known, but of no use) or "" (not understood)
    side: str = ""  # "source" or "target"
    language: str = ""
    by_code: bool = False  # `cat` may be Catalan or an animal, where `Catalan` leaves no doubt
    tag: str = ""  # the language with its script and region
    sense: int = 1  # which of the headword's senses it is for
    qualified: bool = False  # it says more than was understood, as `Usage [en]` does


UNUSED = Heading("other")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SOURCE = _words("source src left")
_TARGET = _words("target tgt trg right")
_HEADWORD = _words(
    "word words headword lemma lexeme term form entry vernacular mot terme vocable palabra término palavra paraula "
    "parola termine wort begriff stichwort vokabel woord ord sana słowo hasło slovo szó cuvânt kelime sözcük kata neno "
    "слово дума λέξη كلمة الكلمة واژه מילה शब्द 单词 單詞 單字 词语 詞語 単語 단어 từ คำศัพท์"
)
_TRANSLATION = _words(
    "translation translations gloss glosses meaning equivalent traduction traducción tradução übersetzung "
    "signification significado traducció traduzione significato bedeutung vertaling betekenis översättning "
    "oversættelse oversettelse käännös tłumaczenie znaczenie překlad preklad prijevod prevod fordítás jelentés "
    "traducere çeviri anlam anlamı terjemahan arti tafsiri maana перевод значение переклад превод μετάφραση "
    "ترجمة الترجمة المعنى معنى ترجمه معنی תרגום अनुवाद अर्थ 翻译 翻譯 释义 釋義 意思 意味 "
    "訳 翻訳 번역 뜻 의미 nghĩa คำแปล"
)
_POS = re.compile(
    r"\b(u?pos( tag)?|p o s|ps|parts? ?of ?speech|word ?(class|type)|(grammatical|lexical) (category|info)|wortart"
    r"|catégorie grammaticale|categoría gramatical|classe gramatical|kelas kata|часть речи)\b"
)
_OF_SENSE = re.compile(r"s(?:ense)?[ _]?([1-9])[._ :-]+(.+)|(gloss|meaning|translation)[ _]?([1-9])")
_LANGUAGE = _words("lang language lg")
_OTHER = _words(
    "note notes comment comments remark remarks example examples sentence definition def ipa phonetic pronunciation "
    "plural gender tone label tag tags ref url key alt idx num nr row seq index page date frequency freq count audio "
    "description context status type subject domain usage"
)
TABLE_DETAILS = tuple(
    name for name in DETAIL_COLUMNS if not name.endswith(("weight", "script", "path", "place"))
)  # a table's `weight` is not Apertium's
_FIXED = {
    **{name: name for name in TABLE_DETAILS},
    **{"sense_number": "sense", "hm": "homonym", "examples": "example", "example_sentence": "example"},
    **dict.fromkeys(("confidence", "weight", "score", "probability"), "confidence"),
    **dict.fromkeys(("pronunciation", "phonetic", "ipa"), "pronunciation"),
}


def read_heading(cell: str) -> Heading:
    text = normalise(cell).lower().lstrip("# ").rstrip(":* ")
    if len(text) > 60:
        return Heading("")
    if text in _HEADWORD or text in _TRANSLATION:
        return Heading("word", "source" if text in _HEADWORD else "target")
    if numbered := _OF_SENSE.fullmatch(text):
        return read_heading(numbered[2] or numbered[3])._replace(sense=int(numbered[1] or numbered[4]))
    if role := _FIXED.get(text.replace(" ", "_")):
        return Heading(role)
    rest, is_pos = _POS.subn(" ", " ".join(re.findall(r"[^\W\d_]+(?:[-'’][^\W\d_]+)*", text)).replace("-of-", " of "))
    words = rest.split()
    if _OTHER.intersection(words):
        return Heading("other")
    side = "source" if _SOURCE.intersection(words) else "target" if _TARGET.intersection(words) else ""
    role = "pos" if is_pos else "lang" if _LANGUAGE.intersection(words) else "word"
    unknown = [word for word in words if word not in _SOURCE | _TARGET | _HEADWORD | _TRANSLATION | _LANGUAGE]
    if unknown:
        name, by_code = _language(text, unknown)
        role = "pos" if is_pos else "word"
        qualified = len(unknown) > 1 and text.endswith((f"({name})", f"[{name}]"))
        heading = Heading(role, side, language_code(name), by_code, language_tag(name), qualified=qualified)
        return heading if name else Heading("")
    if role == "word" and not side:
        side = "target" if _TRANSLATION.intersection(words) else "source"
    return Heading(role, side) if words or is_pos else Heading("")


def _language(text: str, words: list[str]) -> tuple[str, bool]:
    """Return what names the language in `pt_BR`, `gloss_en`, `Chinese Simplified` or `Kalaba (qaa)`, and if by code."""
    tag = re.sub(r"^(?:gloss|word|term|translation|bahasa)[ _:-]+|[ _-](?:gloss|word|term|translation)$", "", text)
    outside, _, inside = tag.rstrip(")]").replace("[", "(").partition("(")
    varieties = [f"{words[0]} ({' '.join(words[1:])})", " ".join(words[1:] + words[:1])]
    varieties += re.findall(r"(\w+ \(\w+\)),", re.sub(r" (\w+),", r" (\1),", tag))  # Chinese Traditional, Hong Kong
    parts = [part.strip() for part in (tag, " ".join(words), *varieties, outside, inside)]
    if len(inside.strip()) == 3:  # a code beside a name settles which language of that name is meant
        parts.insert(0, inside.strip())
    for part in filter(None, parts):
        # Underscores and hyphens join ordinary words too: `is_new` is not Icelandic, and `rel_type` has no script.
        if re.fullmatch(r"[a-z]{2,3}([-_][a-z]{4})?([-_][a-z]{2})?(-x-.+)?", part) and is_tag_in_use(part):
            return part, not inside
        if (len(part) > 2 or part >= "\u3400") and language_named(part):  # 英语 is a whole name
            return (part if len(part) > 3 else str(language_named(part))), False
    return "", False
