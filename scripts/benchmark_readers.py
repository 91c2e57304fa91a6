"""How fast each reader is, and how much memory a large Wiktextract dump takes.

    python scripts/benchmark_readers.py [--entries 200000] [--megabytes 1000]

The files are made up, and written to a temporary folder. Each is read in a new process, after a small one of its
format, so that imports are not timed. The exit status is 1 if a reader misses its target.
"""

import argparse
import base64
import gc
import gzip
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

TABLE_TARGET, XML_TARGET, ARTICLE_TARGET = 100_000, 20_000, 5_000
ARTICLES = ("tabfile, HTML", "DSL", "XDXF")
MEMORY_TARGET = 1200  # megabytes, of which the definitions are a quarter
SYLLABLES = [consonant + vowel for consonant in "bcdfgjklmnñprstvz" for vowel in "aeiouaeioué"]
LANGUAGES = ["fr", "de", "es", "it", "pt", "nl", "sv", "fi", "pl", "ru", "tr", "ja"]
WARM_UP = "warm-up"
JMDICT_ENTRY = "<entry><k_ele><keb>{0}</keb></k_ele><sense><pos>{1}</pos><gloss>{2}</gloss></sense></entry>\n"
TBX_ENTRY = (
    '<termEntry><langSet xml:lang="en"><tig><term>{0}</term><termNote type="partOfSpeech">{1}</termNote></tig>'
    '</langSet><langSet xml:lang="es"><tig><term>{2}</term></tig></langSet></termEntry>\n'
)
HTML_ARTICLE = (
    '{0}\t<div>/<font color="gray">{0}</font>/<br><font class="grammar">{1}</font><br>a {0}'
    "<ol><li><div>{2}</div></li><li><div>{2}s</div></li></ol></div>\n"
)
TMX_UNIT = '<tu><tuv xml:lang="en"><seg>{0}</seg></tuv><tuv xml:lang="es"><seg>{2}</seg></tuv></tu>\n'


def word(chance: random.Random) -> str:
    return "".join(chance.choices(SYLLABLES, k=chance.randint(2, 5)))


def write_dictionaries(folder: Path, count: int) -> Iterator[tuple[str, Path, int]]:
    from openpyxl import Workbook

    from lexweave.dictionary.model import Dictionary
    from lexweave.formats.registry import read_source, write_dictionary

    chance = random.Random(1)
    rows = [(word(chance), chance.choice(["noun", "verb", "adjective"]), word(chance)) for _ in range(count)]
    uri = '"http://example.org/apertium/lexicon{}/entry"\t'
    uris = uri.format("EN") * 3 + uri.format("ES") * 2
    texts = {
        "TSV, six columns": ("six.tsv", "", "{0}\t{1}\teng\t{2}\t{1}\tspa\n"),
        "CSV": ("words.csv", "English,POS,Spanish\n", '{0},{1},"{2}"\n'),
        "MUSE": ("en-es.txt", "", "{0} {2}\n"),
        "TIAD": ("trans_EN-ES.tsv", "", '"{0}"\t' + uris + '"{2}"\t"{1}"\n'),
        "CLDF": (
            "forms.csv",
            "ID,Language_ID,Parameter_ID,Form\n",
            "a{3},eng,{3},{0}\nb{3},spa,{3},{2}\nc{3},fra,{3},{2}e\n",
        ),
    }
    others = {
        "Toolbox": ("eng-spa.sfm", "", "\\lx {0}\n\\ps {1}\n\\gn {2}\n\n", ""),
        "Ding": ("de-en.txt", "", "{0} {{m}} [ugs.] :: {2}; {2}s\n", ""),
        "dict.cc": ("cc.txt", "# DE-EN vocabulary database\n", "{0} {{m}}\t{2}\tnoun\t[bot.]\n", ""),
        "CC-CEDICT": ("cedict.u8", "", "{0} {0}e [a1] /{2}/{2}s (old)/\n", ""),
        "JMdict": ("JMdict.xml", "<JMdict>", JMDICT_ENTRY, "</JMdict>"),
        "TBX": ("terms.tbx", "<tbx>", TBX_ENTRY, "</tbx>"),
        "tabfile, HTML": ("articles.txt", "##name\tEnglish-Spanish\n", HTML_ARTICLE, ""),
        "DSL": ("eng-spa.dsl", "", "{0}\n\t[m1][p]{1}[/p] [trn]{2}, {2}s[/trn][/m]\n", ""),
        "XDXF": ("eng-spa.xdxf", "<xdxf>", "<ar><k>{0}</k><gr>{1}</gr> <dtrn>{2}, {2}s</dtrn></ar>\n", "</xdxf>"),
        "TMX": ("terms.tmx", "<tmx>", TMX_UNIT, "</tmx>"),
    }
    folder.mkdir()
    for label, (name, header, line, footer) in others.items():
        (folder / name).write_text(header + "".join(line.format(*row) for row in rows) + footer, encoding="utf-8")
        yield label, folder / name, ARTICLE_TARGET if label in ARTICLES else XML_TARGET
    yield "dictd", write_dictd(folder / "eng-spa.index", rows), TABLE_TARGET
    yield "CLDF Dictionary", write_cldf_dictionary(folder, rows), XML_TARGET
    for label, (name, header, line) in texts.items():
        (folder / name).write_text(
            header + "".join(line.format(*row, n) for n, row in enumerate(rows)), encoding="utf-8"
        )
        yield label, folder / name, TABLE_TARGET
    dictionary = Dictionary(read_source(folder / "six.tsv").entries, ())
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for row in [("English", "POS", "Spanish"), *rows]:
        sheet.append(row)
    workbook.save(folder / "words.xlsx")
    yield "XLSX, 3 columns", folder / "words.xlsx", TABLE_TARGET
    for format in ("dix", "tei", "lift"):
        write_dictionary(dictionary, path := folder / f"eng-spa.{format}")
        yield format.upper(), path, XML_TARGET
    for label, suffix in (("StarDict", "ifo"), ("Yomitan", "yomitan.zip"), ("Turtle", "ttl")):
        write_dictionary(dictionary, path := folder / f"book.{suffix}")
        yield label, path, ARTICLE_TARGET


def write_dictd(index: Path, rows: list[tuple[str, str, str]]) -> Path:
    def digits(number: int) -> str:
        return base64.b64encode(number.to_bytes(6)).decode()

    articles = [f"{source} /{source}/ <{pos}>\n{target}, {target}s\n".encode() for source, pos, target in rows]
    places = zip(rows, accumulate(map(len, articles), initial=0), articles, strict=False)
    lines = sorted(f"{row[0]}\t{digits(offset)}\t{digits(len(article))}\n" for row, offset, article in places)
    index.write_text("".join(lines), encoding="utf-8")
    index.with_suffix(".dict.dz").write_bytes(gzip.compress(b"".join(articles), 1))
    return index


def write_cldf_dictionary(folder: Path, rows: list[tuple[str, str, str]]) -> Path:
    from pycldf import Dictionary

    entries = "".join(f"{n},eng,{source},{pos}\n" for n, (source, pos, _) in enumerate(rows))
    senses = "".join(f"{n},{target},{n}\n" for n, (_, _, target) in enumerate(rows))
    (folder / "entries.csv").write_text("ID,Language_ID,Headword,Part_Of_Speech\n" + entries, encoding="utf-8")
    (folder / "senses.csv").write_text("ID,Description,Entry_ID\n" + senses, encoding="utf-8")
    dataset = Dictionary.in_dir(folder)
    dataset["SenseTable", "description"].lang = "es"
    return Path(dataset.write_metadata())


def write_dump(path: Path, megabytes: float) -> None:
    """Write a dump that is mostly translations, which is harder than any real one."""
    chance = random.Random(2)
    words = [word(chance) for _ in range(100_000)]
    with path.open("w", encoding="utf-8") as stream:
        number = 0
        while stream.tell() < megabytes * 1e6:
            number += 1
            senses = [" ".join(chance.choices(words, k=6)) for _ in range(2)]
            translations = [
                {
                    "lang": "Language",
                    "code": code,
                    "lang_code": code,
                    "sense": sense,
                    "word": word(chance),
                    "tags": ["masculine"],
                }
                for sense in senses
                for code in LANGUAGES
            ]
            entry = {"word": f"{word(chance)}{number}", "lang_code": "en", "pos": "noun", "translations": translations}
            stream.write(
                json.dumps(entry | {"senses": [{"glosses": [sense]} for sense in senses]}, ensure_ascii=False) + "\n"
            )


def read_and_report(path: Path) -> None:
    from lexweave.formats.registry import read_source

    read_source(path.parent.with_name(WARM_UP) / path.name)
    start = time.process_time()
    reading = read_source(path)
    seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(json.dumps([len(reading.entries) + reading.merged, seconds, peak]))


def measure(label: str, path: Path, speed: int = 0, memory: float = float("inf")) -> bool:
    entries, seconds, peak = json.loads(subprocess.check_output([sys.executable, __file__, "--read", path]))
    met = entries / seconds >= speed and peak <= memory
    size = path.stat().st_size / 1e6
    figures = f"{size:8.0f}{entries:12,}{seconds:8.2f}{entries / seconds:12,.0f}{peak:9.0f}"
    print(f"{label:18}{figures}{'' if met else '  MISSED'}", flush=True)
    return bool(met)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--entries", type=int, default=200_000, help="in each dictionary; 0 leaves them out")
    parser.add_argument("--megabytes", type=int, default=1000, help="of JSONL; 0 leaves it out")
    parser.add_argument("--read", type=Path, help=argparse.SUPPRESS)
    settings = parser.parse_args()
    if settings.read:
        gc.set_threshold(200_000)  # as the command does
        read_and_report(settings.read)
        return
    print(f"{'format':18}{'file MB':>8}{'entries':>12}{'CPU s':>8}{'entries/s':>12}{'peak MB':>9}")
    with tempfile.TemporaryDirectory() as name:
        small, large = Path(name, WARM_UP), Path(name, "timed")
        list(write_dictionaries(small, 20))
        met = []
        # The dump goes first: a child's peak memory starts at its parent's, which writing the others raises.
        if settings.megabytes:
            dump = Path(name, "dump", "words.jsonl")
            dump.parent.mkdir()
            write_dump(small / dump.name, 0.01)
            write_dump(dump, settings.megabytes)
            met.append(measure("Wiktextract", dump, memory=MEMORY_TARGET))
        if settings.entries:
            met += [measure(*dictionary) for dictionary in write_dictionaries(large, settings.entries)]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
