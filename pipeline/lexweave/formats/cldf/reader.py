"""Reads a CLDF dataset of either kind."""

from dataclasses import replace
from pathlib import Path

from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.formats.cldf.dataset import Dataset, companions
from lexweave.formats.cldf.dictionary import read_dictionary
from lexweave.formats.cldf.wordlist import ADVICE, add_wordlist
from lexweave.formats.collect import Collector
from lexweave.formats.homonyms import with_homonym_numbers
from lexweave.formats.selection import Wanted
from lexweave.text.languages import is_major, language_code, language_named

__all__ = ["companions", "read"]


def read(path: Path, options: SourceOptions) -> Reading:
    collector = Collector(path, options, "cldf")
    dataset = Dataset(path, collector)
    codes, aliases = _languages(dataset)
    collector.options = replace(options, languages=tuple(aliases.get(n.casefold(), n) for n in options.languages))
    title, licence = (
        value if isinstance(value := dataset.schema.properties.get(key), str) else ""
        for key in ("dc:title", "dc:license")
    )
    title = title or path.resolve().parent.name
    if dataset.is_dictionary:
        return with_homonym_numbers(read_dictionary(dataset, codes).finish(title, licence))
    wanted = Wanted(collector.options.languages)
    add_wordlist(dataset, codes, wanted)
    return collector.finish(title, licence, wanted.advice() or ADVICE)


def _languages(dataset: Dataset) -> tuple[dict[str, str], dict[str, str]]:
    """Return the code for each local identifier, and for everything else by which the user may call a language."""
    codes: dict[str, str] = {}
    aliases: dict[str, str] = {}
    for _, (local, name, iso, glottocode) in dataset.rows("LanguageTable", "id", "name", "iso639P3code", "glottocode"):
        named = None if iso else language_named(name)
        # A village or a speaker can share its name with a distant language, so the name needs support.
        supported = named and (glottocode.startswith(name[:4].lower()) if glottocode else is_major(named))
        fallback = glottocode or f"lect.{local.replace('-', '_')}"  # never to be mistaken for a code or a name
        codes[local] = language_code(iso or (named if named and supported else fallback))
        aliases |= {alias.casefold(): codes[local] for alias in (name, glottocode, local) if alias}
    return codes, aliases | {code: code for code in codes.values()}
