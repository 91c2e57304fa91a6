"""Turns outside tables into suggestions on a pair's graph, each with the odds that it is right."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lexweave.compiled import Array
from lexweave.graph.model import pos_bit
from lexweave.graph.view import Pairs, View, view_of
from lexweave.outside.beliefs import Beliefs
from lexweave.outside.matching import Answers, Matcher
from lexweave.outside.table import OutsideTable, read_translations
from lexweave.outside.trust import STRONG, SURE, WEAK, trust_in
from lexweave.outside.words import NewWord, with_words

# An answer that the dictionaries did not find is the less likely, the surer they are of another partner for either of
# its words. Its odds are multiplied by their doubt in that partner, to these powers. They know only a gloss's words,
# where a translator has read all of it, so they say little against the answer for a lexicon's sense.
WORD_DOUBT, SENSE_DOUBT = 0.5, 0.1
LEAST_DOUBT = 0.01
LEADING_TRUST = 0.8  # below it, most answers that differ from one of which the dictionaries are sure are wrong
CLASHING = 0.1  # the factor for two words that have no part of speech in common


class Suggestions(NamedTuple):
    """The answers of one table that are trusted at all."""

    name: str
    source: Array
    target: Array
    rank: Array  # among the source word's answers, from 0
    trust: Array
    odds: Array  # that it is right although the dictionaries give no reason for it
    leads: Array  # if it is kept, it goes before the dictionaries' own answers


class Outside(NamedTuple):
    """What all the tables say about a pair, from its first language."""

    view: View  # with the new words
    moved: Array  # the number in it of each word of the scored graph
    new_words: tuple[NewWord, ...]
    tables: list[Suggestions]  # the most trusted first
    reports: tuple[str, ...]


def weigh_tables(
    tables: Sequence[OutsideTable], view: View, senses: pa.Table, candidates: Pairs, log_odds: Array
) -> Outside:
    """Read the tables and measure each against the scored candidates. `senses` describes the graph's own senses."""
    graph, beliefs = view.graph, Beliefs(candidates, log_odds, view.listed())
    matcher, found, reports = Matcher(view, senses, beliefs), list[Suggestions](), list[str]()
    for table in sorted(tables, key=lambda table: table.name):
        suggestions = _weigh(table, matcher, beliefs, view, reports.append)
        found += [suggestions] if suggestions else []
    size = len(graph.words.pos)
    used = {word for each in found for side in (each.source, each.target) for word in side[side >= size].tolist()}
    numbers = sorted(used, key=lambda word: matcher.new_words[word - size])
    new_words = tuple(matcher.new_words[word - size] for word in numbers)
    graph, moved = with_words(graph, new_words)
    number = np.append(moved[:size], np.zeros(len(matcher.new_words), np.int32))
    number[numbers] = moved[size:]
    found = [each._replace(source=number[each.source], target=number[each.target]) for each in found]
    found.sort(key=lambda each: -each.trust[each.rank == 0].sum() / max(np.count_nonzero(each.rank == 0), 1))
    view = view_of(graph, view.source.language, view.target.language)
    return Outside(view, moved[:size], new_words, found, tuple(reports))


def _weigh(
    table: OutsideTable, matcher: Matcher, beliefs: Beliefs, view: View, report: Callable[[str], None]
) -> Suggestions | None:
    """Return a table's trusted answers, with the matcher's numbers for new words, or None if it has none."""
    source, target = (view.graph.languages[side.language] for side in (view.source, view.target))
    rows = read_translations(table, (source, target), matcher)
    answers, lost = matcher.answers(rows)
    if lost:
        report(
            f"warning: {table.name}: rows whose sense is gone or changed are passed over ({len(lost):,}), first at "
            f"line {lost[0]}; `lexweave suggest` brings its own table up to date"
        )
    if not len(answers.source):
        report(f"{table.name} has no {source}-{target} translation, so it changes nothing.")
        return None
    trust, findings, mangles_verbs = trust_in(answers, beliefs, view)
    report(f"{table.name}: {findings}.")
    if mangles_verbs:  # a translator of sentences takes `run` for a noun or an order
        answers, _ = matcher.answers(rows, mends_verbs=True)
        trust = np.minimum(trust_in(answers, beliefs, view).rows, trust.max())
    columns = *answers[:3], trust, _odds(answers, trust, beliefs, view), _leads(answers, trust, beliefs, view)
    return Suggestions(table.name, *(column[trust >= WEAK] for column in columns)) if trust.max() >= WEAK else None


def _odds(answers: Answers, trust: Array, beliefs: Beliefs, view: View) -> Array:
    ends = answers.source, answers.target
    source, target = (np.maximum(1 - beliefs.best(words, side)[1], LEAST_DOUBT) for side, words in enumerate(ends))
    own, other = (_classes(view, words) for words in ends)
    clash = np.where((own != 0) & (other != 0) & (own & other == 0), CLASHING, 1)
    factor = np.where(answers.is_sense, source**SENSE_DOUBT, (source * target) ** WORD_DOUBT * clash)
    odds: Array = trust / (1 - trust) * factor
    return odds


def _classes(view: View, words: Array) -> Array:
    """Return the words' classes, and none for a new word."""
    classes: Array = np.append(view.pos, 0)[np.minimum(words, len(view.pos))]
    return classes


def _leads(answers: Answers, trust: Array, beliefs: Beliefs, view: View) -> Array:
    """Mark the strong answers that set the order, and the weak ones that translate what the dictionaries leave out."""
    completes = answers.is_partial & (answers.length > 2) & ~answers.is_copy & (answers.rank == 0)
    completes &= answers.is_verb | (_classes(view, answers.source) != pos_bit("verb"))
    overrules = (trust >= LEADING_TRUST) | answers.is_partial | (beliefs.best(answers.source)[1] < SURE)
    return np.where(trust >= STRONG, overrules, completes)
