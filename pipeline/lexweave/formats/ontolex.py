"""Reads OntoLex-lemon in Turtle: the translations of its vartrans module, of the older lemon, and of DBnary."""

import io
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyoxigraph

from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.dictionary.notes import NO_GRAMMAR, Grammar
from lexweave.dictionary.symbols import gender_symbol
from lexweave.errors import InputError
from lexweave.formats.collect import Collector
from lexweave.formats.language_tags import side_languages
from lexweave.formats.limits import MAX_JSON_LINE, Allowance
from lexweave.formats.printed import usual_sounds
from lexweave.formats.senses import Sense, SenseCollector, Translation, fitted_list
from lexweave.formats.streams import text_blocks
from lexweave.formats.values import confidence_in

Node = Any  # an IRI, a blank node or a literal

# The properties that are kept, by their local names, which the vocabularies and their versions share.
_KEPT = (
    "source target translatableAs isSenseOf sense canonicalForm lexicalForm otherForm writtenRep phoneticRep label "
    "language partOfSpeech termElement termType verbFormMood gender definition value confidence isTranslationOf "
    "writtenForm gloss license rights"
)
_PROPERTIES = {name: name for name in _KEPT.split()}
_PROPERTIES |= {"translationSource": "source", "translationTarget": "target", "translation": "translatableAs"}
_PROPERTIES |= {"translationConfidence": "confidence"}
_CATEGORIES = ("partOfSpeech", "termElement", "termType", "verbFormMood")
_ADVICE = "it needs both the translations and the entries that they join; if those are in several files, join them"


def read(path: Path, options: SourceOptions) -> Reading:
    senses = SenseCollector(Collector(path, options, "turtle"), numbered=False)
    graph = _Graph(senses.collector, senses.allowance)
    languages = side_languages(path, options) or ("", "")
    entries: dict[Node, dict[Node, list[Translation]]] = defaultdict(lambda: defaultdict(list))
    for line, (source, target, link) in enumerate(graph.translations(), 1):
        entry, other = graph.entry(source), graph.entry(target)
        words = graph.words(other, languages[1])
        if not (words and graph.words(entry, languages[0])):
            senses.collector.skip(line, "empty-word", f"no written form for {other if not words else entry}")
            continue
        grammar, confidence = graph.grammar(other), confidence_in(graph.text(link, "confidence"))
        sense = graph.first(link, "gloss") or source
        entries[entry][sense] += [(line, word, language, grammar, confidence) for word, language in words]
    for entry, found in entries.items():
        headwords = [(word, language, None) for word, language in graph.words(entry, languages[0])]
        sound = usual_sounds([graph.text(graph.first(entry, "canonicalForm"), "phoneticRep")])
        forms = fitted_list(graph.text(form, "writtenRep") for form in graph.all(entry, "otherForm"))
        whole = Sense(headwords, graph.grammar(entry), (), pronunciation=sound, inflections=forms)
        senses.add_entry([whole._replace(translations=words, definition=text) for text, words in _senses(graph, found)])
    return senses.finish(licence=graph.licence(), advice=senses.wanted.advice() or _ADVICE)


def _senses(graph: "_Graph", found: dict[Node, list[Translation]]) -> list[tuple[str, list[Translation]]]:
    """Return each sense's definition and translations.

    Converters make up a sense for each translation, so those with one word and no definition are pooled.
    """
    senses: dict[Node, tuple[str, list[Translation]]] = {}
    for sense, words in found.items():
        definition = graph.text(sense, "definition") or graph.text(sense, "value")
        senses.setdefault(sense if definition or len(words) > 1 else None, (definition, []))[1].extend(words)
    return list(senses.values())


class _Utf8(io.RawIOBase):
    """A file's text as the parser needs it, whatever its encoding and compression."""

    def __init__(self, collector: Collector, allowance: Allowance) -> None:
        self._blocks = text_blocks(collector.path, collector.options.encoding, collector.code_pages.add, MAX_JSON_LINE)
        self._allowance, self._block = allowance, io.BytesIO()

    def readinto(self, buffer: Any) -> int:
        while not (size := self._block.readinto(buffer)) and (block := next(self._blocks, None)):
            self._allowance.earn(len(block[1]))
            self._block = io.BytesIO(block[1].encode())
        return size


class _Graph:
    """The statements that bear on translations. They may come in any order, so all are read first."""

    def __init__(self, collector: Collector, allowance: Allowance) -> None:
        self._objects: dict[str, dict[Node, list[Node]]] = {name: {} for name in _PROPERTIES.values()}
        tables: dict[Node, dict[Node, list[Node]] | None] = {}
        stream: Any = _Utf8(collector, allowance)
        try:
            for triple in pyoxigraph.parse(stream, pyoxigraph.RdfFormat.TURTLE, base_iri="file:///", lenient=True):
                if (predicate := triple.predicate) not in tables:
                    tables[predicate] = self._objects.get(_PROPERTIES.get(_local_name(predicate), ""))
                if (table := tables[predicate]) is not None:
                    table.setdefault(triple.subject, []).append(triple.object)
        except SyntaxError as error:
            raise InputError(collector.path, f"it is not Turtle ({error.msg[:200]}); mend it", error.lineno) from None
        for entry, senses in self._objects.pop("sense").items():
            for sense in senses:
                self._objects["isSenseOf"].setdefault(sense, [entry])

    def all(self, subject: Node, name: str) -> list[Node]:
        return self._objects[name].get(subject, [])

    def first(self, subject: Node, name: str) -> Node:
        return self._objects[name].get(subject, (None,))[0]

    def text(self, subject: Node, name: str) -> str:
        """Return a property's literal, which may stand in a node of its own."""
        node = self.first(subject, name)
        node = node if isinstance(node, pyoxigraph.Literal) else self.first(node, "value")
        return node.value if isinstance(node, pyoxigraph.Literal) else ""

    def translations(self) -> Iterator[tuple[Node, Node, Node]]:
        """Yield the two ends of each translation, which are senses or entries, and its own node if it has one."""
        for link, targets in self._objects["target"].items():
            yield from ((source, target, link) for source in self.all(link, "source")[:1] for target in targets)
        for source, targets in self._objects["translatableAs"].items():
            yield from ((source, target, None) for target in targets)
        for link, sources in self._objects["isTranslationOf"].items():
            yield sources[0], link, link

    def entry(self, end: Node) -> Node:
        return self.first(end, "isSenseOf") or end

    def words(self, entry: Node, expected: str) -> list[tuple[str, str]]:
        """Return an entry's spellings, each with its language."""
        form = self.first(entry, "canonicalForm") or self.first(entry, "lexicalForm")
        written = self.all(form, "writtenRep") or self.all(entry, "writtenForm") or self.all(entry, "label")[:1]
        stated = self.first(entry, "language")
        language = _local_name(stated) if stated else expected
        return [(word.value, word.language or language) for word in written if isinstance(word, pyoxigraph.Literal)]

    def grammar(self, entry: Node) -> Grammar:
        pos = next(filter(None, (self.first(entry, name) for name in _CATEGORIES)), None)
        genders = " ".join(map(_local_name, self.all(entry, "gender"))).replace("Gender", "")
        return Grammar(_local_name(pos) if pos else "", gender_symbol(genders)) if pos or genders else NO_GRAMMAR

    def licence(self) -> str:
        named = (node for name in ("license", "rights") for nodes in self._objects[name].values() for node in nodes)
        texts = dict.fromkeys(
            str(node.value) for node in named if isinstance(node, pyoxigraph.NamedNode | pyoxigraph.Literal)
        )
        return "; ".join(text for text in texts if text != "not stated")[:300]


def _local_name(node: Node) -> str:
    return str(getattr(node, "value", "")).rpartition("#")[2].rpartition("/")[2]
