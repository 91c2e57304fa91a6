"""Fetch dictionaries from Debian's FreeDict and Apertium packages.

    python scripts/debian_dictionaries.py OUT dict-freedict-eng-fin apertium-swe-dan
    python scripts/debian_dictionaries.py OUT wikdict

Needs Debian's apt-get and dpkg-deb, and lttoolbox's lt-print for Apertium. Nothing is installed.
FreeDict's dictd files are copied as they are. Apertium's transducers become OUT/xxx-yyy.tsv.gz, whose rows are:
word, part of speech, language, word, part of speech, language.
"""

import argparse
import gzip
import re
import shutil
import subprocess
import sys
import tempfile
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from lexweave.formats.registry import read_source

Row = tuple[str, str, str, str]  # word, part of speech, translation, part of speech
Dictionaries = dict[tuple[str, str], set[Row]]
Arcs = dict[int, list[tuple[int, str, str]]]  # state -> (next state, input symbol, output symbol)


def _named(prefix: str, pairs: str) -> list[str]:
    return [prefix + pair for pair in pairs.split()]


SETS = {
    "apertium": _named(
        "apertium-",
        "afr-nld bel-rus br-fr dan-nor fra-frp hbs-eng hbs-mkd hbs-slv isl-eng isl-swe mkd-bul mkd-eng nno-nob "
        "rus-ukr spa-ast swe-dan swe-nor",
    ),
    "wikdict": _named(
        "dict-freedict-",
        "deu-bul deu-ell deu-fin deu-ind deu-rus ell-bul ell-eng ell-fin ell-fra ell-ind ell-ita ell-jpn ell-lit "
        "ell-nld ell-nor ell-pol ell-por ell-rus ell-swe eng-bul eng-fin eng-ind eng-jpn eng-nor fin-bul fin-deu "
        "fin-ell fin-eng fin-fra fin-ita fin-jpn fin-lit fin-nld fin-nor fin-por fin-swe fra-ell fra-jpn fra-lit "
        "fra-rus fra-tur ita-ell ita-jpn ita-lit ita-nor ita-rus ita-tur nld-ell nld-lit nld-rus pol-ell pol-jpn "
        "pol-nor pol-rus pol-tur swe-bul swe-ell swe-fin swe-jpn swe-nor swe-rus swe-tur",
    ),
    "freedict": _named(
        "dict-freedict-",
        "afr-deu afr-eng deu-kur deu-nld deu-por deu-tur eng-afr eng-lat eng-nld eng-por eng-swe "
        "kur-deu kur-eng kur-tur lat-deu lat-eng nld-deu nld-eng por-deu por-eng swe-eng tur-deu tur-eng",
    ),
    # For checking only: neither the prior nor any setting may be fitted to these.
    "unseen": _named(
        "dict-freedict-",
        "eng-gle eng-pol fin-ind fra-bul fra-fin fra-nld gle-eng gle-pol ita-bul ita-fin ita-ind nld-bul "
        "nld-fin nld-ind nld-ita pol-bul pol-eng pol-fin pol-gle pol-ind",
    ),
}

# LexInfo's names for Apertium's first tags.
PARTS_OF_SPEECH = {
    tag: name
    for name, tags in {
        "noun": "n",
        "properNoun": "np",
        "verb": "vblex vbser vbhaver vbmod vaux vbdo vbloc",
        "adjective": "adj",
        "adverb": "adv preadv",
        "preposition": "pr",
        "postposition": "post",
        "pronoun": "prn rel",
        "determiner": "det predet",
        "conjunction": "cnjcoo cnjsub cnjadv",
        "interjection": "ij",
        "numeral": "num",
        "particle": "part",
    }.items()
    for tag in tags.split()
}

TWO_LETTER_CODES = {"br": "bre", "ca": "cat", "en": "eng", "eo": "epo", "es": "spa", "eu": "eus", "fr": "fra"}
TWO_LETTER_CODES |= {"gl": "glg", "oc": "oci", "pt": "por", "ro": "ron"}
LONGEST_LEMMA = 5  # words; anything longer is an explanation
CHARACTER_CLASS = 8  # this many arcs that copy a letter between the same two states come from a regular expression


def is_lemma(text: str) -> bool:
    """Return whether a text is letters and the punctuation inside words, without digits, affixes or markup."""
    inner = all(unicodedata.category(c)[0] in "LM" or c in " -'’·・" for c in text)
    return inner and text == text.strip("- ") and any(map(str.isalpha, text)) and text.count(" ") < LONGEST_LEMMA


def bare(text: str, language: str) -> str:
    """Spell a word without the stress and length marks that only dictionaries print."""
    text = " ".join(text.translate({0x2010: "-", 0x132: "IJ", 0x133: "ij"}).split())
    if language in ("bel", "bul", "rus", "ukr"):
        text = re.sub("[\u0300\u0301]", "", text)
    elif language == "lat":
        text = re.sub("[\u0304\u0306]", "", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", text)


def transducer_sections(path: Path) -> Iterator[Arcs]:
    listing = subprocess.run(["lt-print", "-H", path], capture_output=True, check=True).stdout.decode()
    escapes = {"@0@": "", "@_SPACE_@": " ", "#": ""}  # "#" marks where the fixed part of a phrase begins
    for section in listing.split("\n--\n"):
        arcs: Arcs = defaultdict(list)
        for fields in (line.split("\t") for line in section.split("\n")):
            if len(fields) >= 4:
                left, right = (escapes.get(symbol, symbol) for symbol in fields[2:4])
                arcs[int(fields[0])].append((int(fields[1]), left, right))
        yield without_patterns(arcs)


def without_patterns(arcs: Arcs) -> Arcs:
    """Cut out the regular expressions for numbers, initials and addresses, which share states with real words.

    A state inside one copies a class of characters to a further state, and may end the match as that state does.
    """
    kept: Arcs = {}
    for state, leaving in arcs.items():
        copies = Counter(to for to, left, right in leaving if left == right and len(left) == 1)
        classes = {to for to, count in copies.items() if count >= CHARACTER_CLASS or to == state}
        endings = {arc for to in classes for arc in arcs.get(to, ())}
        kept[state] = [arc for arc in leaving if not (arc[0] in classes or arc in endings or arc[1].isdigit())]
    return kept


def _extend(lemma: str, tag: str, symbol: str) -> tuple[str, str]:
    if tag:
        return lemma, tag
    return (lemma, symbol[1:-1]) if len(symbol) > 1 else (lemma + symbol, "")


def section_rows(arcs: Arcs) -> Iterator[Row]:
    """Follow every path as far as the first tag on each side."""
    stack: list[tuple[tuple[int, ...], str, str, str, str]] = [((0,), "", "", "", "")]
    while stack:
        path, word, tag, translation, other_tag = stack.pop()
        if tag and other_tag:
            if tag in PARTS_OF_SPEECH and other_tag in PARTS_OF_SPEECH:
                yield word, PARTS_OF_SPEECH[tag], translation, PARTS_OF_SPEECH[other_tag]
            continue
        for to, left, right in arcs.get(path[-1], ()):
            if to not in path:
                stack.append(((*path, to), *_extend(word, tag, left), *_extend(translation, other_tag, right)))


def apertium_languages(path: Path) -> tuple[str, str] | None:
    """Return a transducer's languages, or None for a regional variant and for "nor", which mixes two standards."""
    match = re.fullmatch(r"([a-z]{2,3})-([a-z]{2,3})\.autobil\.bin", path.name)
    if not match or "nor" in match.groups():
        return None
    return TWO_LETTER_CODES.get(match[1], match[1]), TWO_LETTER_CODES.get(match[2], match[2])


def cleaned(rows: Iterable[Row], source: str, target: str) -> set[Row]:
    spelt = ((bare(word, source), pos, bare(other, target), other_pos) for word, pos, other, other_pos in rows)
    return {row for row in spelt if is_lemma(row[0]) and is_lemma(row[2])}


def without_participles(rows: set[Row]) -> set[Row]:
    """Drop the adjectives that some pairs list for every verb, to stand for its participles. They are no lemmas."""
    return rows - {(word, "adjective", other, "adjective") for word, pos, other, _ in rows if pos == "verb"}


def unpacked_dictionaries(root: Path) -> Dictionaries:
    """Return a package's dictionaries. Apertium compiles each into a transducer each way, so those are joined."""
    found: Dictionaries = defaultdict(set)
    for index in sorted(root.rglob("freedict-*.index")):
        _, source, target = index.stem.split("-")
        rows = read_source(index).entries.to_pylist()
        found[source, target] = cleaned(
            ((row["source"], row["source_pos"], row["target"], "") for row in rows), source, target
        )
    for path in sorted(root.rglob("*.autobil.bin")):
        if languages := apertium_languages(path):
            source, target = languages
            rows = cleaned((row for arcs in transducer_sections(path) for row in section_rows(arcs)), source, target)
            rows = without_participles(rows)
            if source < target:
                found[source, target] |= rows
            else:
                found[target, source] |= {(*row[2:], *row[:2]) for row in rows}
    return found


@contextmanager
def unpacked(package: str) -> Iterator[Path]:
    """Download a package, given as NAME or NAME=VERSION."""
    with tempfile.TemporaryDirectory() as folder:
        download = subprocess.run(["apt-get", "download", "--", package], cwd=folder, capture_output=True, text=True)
        if download.returncode:
            sys.exit(f"apt-get could not download {package}:\n{download.stderr.strip()}")
        (archive,) = Path(folder).glob("*.deb")
        subprocess.run(["dpkg-deb", "--extract", archive, folder], check=True)
        yield Path(folder)


def read_package(package: str) -> Dictionaries:
    with unpacked(package) as folder:
        dictionaries = unpacked_dictionaries(folder)
    if not any(dictionaries.values()):
        sys.exit(f"{package} holds no bilingual dictionary that this script can read.")
    return dictionaries


def six_columns(rows: Iterable[Row], source: str, target: str) -> bytes:
    lines = (f"{a}\t{a_pos}\t{source}\t{b}\t{b_pos}\t{target}\n" for a, a_pos, b, b_pos in sorted(rows))
    return "".join(lines).encode()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("packages", nargs="+", help=f"Debian packages, or the sets {', '.join(SETS)}")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    written: Dictionaries = defaultdict(set)
    for package in (package for name in options.packages for package in SETS.get(name, [name])):
        if package.startswith("dict-freedict-"):
            with unpacked(package) as folder:
                shutil.copytree(folder / "usr/share/dictd", options.out, dirs_exist_ok=True)
            continue
        for (source, target), rows in read_package(package).items():
            written[source, target] |= rows
            path = options.out / f"{source}-{target}.tsv.gz"
            path.write_bytes(gzip.compress(six_columns(written[source, target], source, target), 6, mtime=0))
            print(f"{path}: {len(rows):,} rows from {package}", flush=True)


if __name__ == "__main__":
    main()
