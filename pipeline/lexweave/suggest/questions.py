"""Makes the questions for a translator: one for each sense of a lexicon, or else for each headword."""

import re
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace

import pyarrow as pa

from lexweave.dictionary.entries import ACCEPTED, DROPPED, KEPT, has_status
from lexweave.dictionary.filters import select_pair
from lexweave.dictionary.model import SIDES
from lexweave.errors import LexweaveError
from lexweave.lexicons.senses import OwnSenses
from lexweave.project.pairs import Pair
from lexweave.project.plan import Plan
from lexweave.suggest.translator import Question
from lexweave.text.columns import take
from lexweave.text.languages import is_major, language_code
from lexweave.text.noise import is_noise
from lexweave.workflow.pipeline import Pipeline

MOST_HINTS = 5  # candidates for a sense, or translations into another language
PLAUSIBLE = 0.1  # the confidence from which a candidate is worth naming


def as_lexicons(plan: Plan, pipeline: Pipeline, pair: Pair, language: str) -> Plan | None:
    """Return a plan that reads each row of the lexicons as a sense, as --write-back does, or None if there are none.

    A plain list of words is a lexicon too if the translator takes another `language` than its headwords', or if no
    translator is likely to know theirs.
    """
    summaries = zip(plan.sources, pipeline.ingest(), strict=True)
    having = {source.name for source, summary in summaries if pair.source in summary["languages"]}
    if not having:
        raise LexweaveError(f"no dictionary has the language {pair.language_names[pair.source]!r}; correct --pair")
    names = set(pipeline.own_senses(pair).senses["lexicon"].to_pylist())
    if language == pair.source or (is_major(pair.source) and not (language or names)):
        return None
    sources = (
        replace(source, options=replace(source.options, lexicon=True)) if source.name in (names or having) else source
        for source in plan.sources
    )
    return replace(plan, sources=tuple(sources), passed_over=())


def language_in(command: str, pair: Pair) -> str:
    """Return the language from which a command such as `apertium eng-spa` says that it translates, or ""."""
    for source, target in re.findall(r"(?<![\w-])([a-z]{2,3})-([a-z]{2,3})(?![a-z-])", command):
        if language_code(target) == pair.target:
            return language_code(source)
    return ""


def questions_for(pipeline: Pipeline, pair: Pair, language: str, for_model: bool) -> list[Question]:
    """Return the questions in one `language`, by default that of most glosses.

    A language model also gets the other glosses, and is asked about a sense that has only those.
    """
    own = pipeline.own_senses(pair)
    counts = Counter(code for code in own.glosses["target_lang"].to_pylist() if code != pair.target)
    if language == pair.source or not (counts or language):
        return _headwords(pipeline, pair, for_model)
    if language and language not in counts:
        choices = ", ".join([*sorted(counts), pair.source])
        raise LexweaveError(f"the {pair.source} headwords have no glosses in {language}; --from takes {choices}")
    language = language or counts.most_common(1)[0][0]
    questions, left = [], 0
    for row, glosses in zip(
        own.senses.select(["source", "source_pos", "sense_key"]).to_pylist(), _glosses(own), strict=True
    ):
        texts = {code: text for code, text in glosses.items() if code != pair.target and re.search(r"\w", text)}
        asked = language if language in texts else next(iter(texts), "") if for_model else ""
        if asked:
            text = texts.pop(asked)
            questions.append(
                Question(row["source"], row["source_pos"], row["sense_key"], text, asked, (*texts.items(),))
            )
        else:
            left += pair.target not in glosses
    if left:
        pipeline.progress.note(f"{left:,} senses have no gloss in {language}, and are not asked about")
    return questions


def with_candidates(questions: list[Question], pipeline: Pipeline, pair: Pair) -> list[Question]:
    """Return the questions with lexweave's own candidates, where the dictionaries lead to any."""
    found: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    with suppress(LexweaveError):  # the dictionaries do not join the languages
        pipeline.pairs([pair.name])
        rows = pipeline.entries_of(pair).value().rows
        rows = take(rows, has_status(rows, KEPT, DROPPED, ACCEPTED))
        for row in rows.select(["source", "sense_key", "target", "confidence"]).to_pylist():
            for sense in ("", row["sense_key"]) if row["confidence"] >= PLAUSIBLE else ():
                found[row["source"], sense][row["target"]] = None
    return [
        each._replace(candidates=tuple(found.get((each.source, each.sense), ()))[:MOST_HINTS]) for each in questions
    ]


def _glosses(own: OwnSenses) -> list[dict[str, str]]:
    """Return each sense's glosses by language, as one text for each."""
    found: list[dict[str, dict[str, None]]] = [defaultdict(dict) for _ in range(len(own.senses))]
    for row in own.glosses.select(["number", "target_lang", "target"]).to_pylist():
        found[row["number"]][row["target_lang"]][row["target"]] = None
    return [{code: "; ".join(texts) for code, texts in glosses.items()} for glosses in found]


def _headwords(pipeline: Pipeline, pair: Pair, for_model: bool) -> list[Question]:
    """Return a question for each headword. A language model also gets its parts of speech and other translations."""
    entries = pa.concat_tables(source.step.value().entries for source in pipeline.inputs)
    languages = {code for side in SIDES for code in entries[f"{side}_lang"].unique().to_pylist()} - {pair.source}
    glosses: dict[str, dict[str, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
    classes: dict[str, set[str]] = defaultdict(set)
    for code in sorted(languages):
        rows = select_pair(entries, pair.source, code).select(["source", "source_pos", "target"])
        for word, pos, gloss in zip(
            *(c.to_pylist() for c in take(rows, ~is_noise(rows["source"])).columns), strict=True
        ):
            classes[word].add(pos)
            if for_model and code != pair.target:
                glosses[word][code][gloss] = None
    return [
        Question(
            word,
            min(named) if len(named := classes[word] - {""}) == 1 else "",
            "",
            word,
            pair.source,
            tuple(
                (code, "; ".join(list(texts)[:MOST_HINTS])) for code, texts in list(glosses[word].items())[:MOST_HINTS]
            ),
        )
        for word in sorted(classes)
    ]
