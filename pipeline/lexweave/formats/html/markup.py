"""The HTML that the page and StarDict's articles share. It reads well without a style sheet."""

from functools import cache

from lexweave.formats.books import Part, Sense, Side, mark
from lexweave.formats.xml.writing import escape


def language_attributes(side: Side) -> str:
    return f' lang="{side.tag}"' + ' dir="rtl"' * (side.direction == "rtl")


def translations(sense: Sense, element: str, side: Side) -> str:
    """Return the sense's translations, each word in an `element`, or the original gloss if it has none."""
    if not sense.translations:
        return f'<i class="gloss">[{escape(sense.gloss or "no translation")}]</i>'
    start = f"<{element}{language_attributes(side)}>"
    text = side.comma.join(
        [
            f"{start}{escape(word)}</{element}>{_notes(notes) if notes else ''}{confidence(percent)}"
            for word, notes, percent in sense.translations.values()
        ]
    )
    return f'<span dir="rtl">{text}</span>' if side.direction == "rtl" else text


def grammar(part: Part) -> str:
    """Return the part's pronunciation and grammar, each after a space."""
    text = f' <i class="pos">{escape(part.grammar)}</i>' if part.grammar else ""
    return (
        f' <span class="pronunciation" dir="ltr">{escape(part.pronunciation)}</span>{text}'
        if part.pronunciation
        else text
    )


@cache
def confidence(percent: int | None) -> str:
    text = mark(percent)
    return text and f'\xa0<small class="{"doubt" if "?" in text else "confidence"}">{text}</small>'


def _notes(notes: tuple[tuple[str, str], ...]) -> str:
    return "".join([f' <small class="{kind}">{escape(text)}</small>' for kind, text in notes])
