"""XDXF, in its old visual form and its logical one."""

from pathlib import Path

from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.formats.articles.markup import xdxf_lines
from lexweave.formats.articles.senses import ArticleCollector
from lexweave.formats.collect import Collector
from lexweave.formats.senses import licence_in
from lexweave.formats.xml.reading import LANG, Document, Element, all_text


def read(path: Path, options: SourceOptions) -> Reading:
    document = Document(path, options.encoding, roots=("xdxf",))
    stated = {side: document.attributes.get(f"lang_{side}", "") for side in ("from", "to")}
    articles = None

    def opened() -> ArticleCollector:
        title = stated.get("full_name") or stated.get("full_title") or stated.get("title", "")
        collector = Collector(path, options, "xdxf")
        return ArticleCollector(collector, (stated["from"], stated["to"]), title, document.allowance)

    for record in document.records("ar", "from", "to", "full_name", "full_title", "title", "description"):
        if record.tag == "ar":
            articles = articles or opened()
            lines = xdxf_lines(record, articles.roles, keeps_lines=record.find("def") is None)
            articles.add(record.sourceline, [word for key in record.iter("k") if (word := _headword(key))], lines)
        elif not stated.get(record.tag):
            stated[record.tag] = record.get(LANG, "") if record.tag in ("from", "to") else all_text(record)
    return (articles or opened()).finish(licence_in(stated.get("description", "")))


def _headword(key: Element) -> str:
    """Return a key without its optional parts, which are not searched for."""
    inner = ((all_text(child) if child.tag not in ("opt", "sup") else "") + (child.tail or "") for child in key)
    return " ".join(((key.text or "") + "".join(inner)).split())
