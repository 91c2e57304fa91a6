"""A CLDF Dictionary, as Dictionaria publishes them: a table of entries, and one of their senses."""

import re

from lexweave.dictionary.notes import NO_GRAMMAR, Grammar, bare_pronunciation
from lexweave.errors import InputError
from lexweave.formats.cldf.dataset import Dataset
from lexweave.formats.homonyms import entry_rank
from lexweave.formats.printed import split_translations
from lexweave.formats.selection import Wanted
from lexweave.formats.senses import Sense, SenseCollector
from lexweave.text.languages import language_code, language_tag

_PRONUNCIATION = re.compile("pronunciation|phonetic|phonemic|phonological_rep|ipa$", re.IGNORECASE)


def read_dictionary(dataset: Dataset, codes: dict[str, str]) -> SenseCollector:
    collector, senses = dataset.collector, SenseCollector(dataset.collector)
    terms = ("id", "languageReference", "headword", "partOfSpeech", _pronunciation_column(dataset))
    examples = _examples(dataset)
    entries = {key: (*entry, entry_rank(line)) for line, (key, *entry) in dataset.rows("EntryTable", *terms)}
    senses.allowance.earn(sum(len(key) + len("".join(entry)) for key, entry in entries.items()))
    senses.allowance.earn(sum(map(len, examples.values())))
    glosses = _gloss_columns(dataset, set(codes.values()))
    if len(senses.wanted.languages) > 1:  # a column that the user named is wanted too
        senses.wanted = Wanted(
            [*collector.options.languages, *(c.rpartition("=")[2] for c in collector.options.columns)]
        )
    separators = ";" if collector.options.split_on is None else collector.options.split_on
    for line, (sense_id, key, *texts) in dataset.rows("SenseTable", "id", "entryReference", *glosses):
        senses.allowance.earn(sum(map(len, [sense_id, key, *texts])))
        translations = [
            (line, word, language, NO_GRAMMAR, None)
            for text, language in zip(texts, glosses.values(), strict=True)
            for word in split_translations(text, separators)
            if text
        ]
        if key not in entries:
            collector.skip(line, "empty-word", f"{key!r} is not in the table of entries")
        elif not translations:
            collector.skip(line, "no-translation", entries[key][1])
        else:
            local, headword, pos, spoken, rank = entries[key]
            language = codes.get(local, "") if codes else local
            sense = Sense([(headword, language, key)], Grammar(pos), translations, "", sense_id, homonym=rank)
            example, spoken = examples.get(sense_id), bare_pronunciation(spoken)
            senses.add_entry([sense._replace(pronunciation=spoken, example=example, place=str(line))])
    return senses


def _pronunciation_column(dataset: Dataset) -> str:
    """Return the heading of the entries' pronunciations. CLDF has no property for them."""
    headings = (column.header for column in dataset.schema["EntryTable"].tableSchema.columns)
    return next(filter(_PRONUNCIATION.match, headings), "Pronunciation")


def _examples(dataset: Dataset) -> dict[str, str]:
    """Return the first example of each sense, by its identifier. A dataset may be copied without them."""
    examples: dict[str, str] = {}
    if dataset.has_file("ExampleTable") and (column := dataset.schema.get(("ExampleTable", "Sense_IDs"))):
        separator = column.inherit("separator") or ";"
        for _, (senses, *texts) in dataset.rows("ExampleTable", "Sense_IDs", "primaryText", "translatedText"):
            for sense in senses.split(separator.strip() or separator) if texts[0] else ():
                examples.setdefault(sense.strip(), " – ".join(filter(None, texts)))
    return examples


def _gloss_columns(dataset: Dataset, own: set[str]) -> dict[str, str]:
    """Return the language of each column of translations: as the user, the column or else the metadata says."""
    options, described = dataset.collector.options, dataset.schema["SenseTable", "description"]
    columns = dataset.schema["SenseTable"].tableSchema.columns
    glosses = {column.header: column.lang for column in columns if column.lang not in (None, "und")}
    for setting in options.columns:
        heading, _, language = setting.rpartition("=")
        if not (heading and (column := dataset.schema.get(("SenseTable", heading)))):
            raise InputError(dataset.path, f"--columns {setting!r} must name a column of its senses: Description=eng")
        glosses[column.header] = language
    if described.header not in glosses:
        context = dataset.schema.tablegroup.at_props.get("context")
        stated = (
            [part.get("@language") for part in context if isinstance(part, dict)] if isinstance(context, list) else []
        )
        given = [
            name
            for name in options.languages
            if language_code(name) not in {*own, *map(language_code, glosses.values())}
        ]
        if not (language := next(filter(None, [*given, *stated]), "")):
            raise InputError(
                dataset.path, f"the language of its senses is not stated; use --columns {described.header}=CODE"
            )
        glosses = {described.header: str(language), **glosses}
        if not given:
            dataset.collector.note(
                f"like its metadata, its senses are read as {language}; or use --columns {described.header}=CODE"
            )
    if unread := [
        column.header for column in columns if "translation" in column.header and column.header not in glosses
    ]:
        dataset.collector.note(f"not read: {', '.join(unread)}; name their languages with --columns {unread[0]}=CODE")
    return {heading: language_tag(str(language)) for heading, language in glosses.items() if language != "-"}
