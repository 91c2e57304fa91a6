"""Asks the questions that a table of answers lacks, and keeps that table up to date."""

import csv
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

from lexweave.errors import InputError
from lexweave.outside.table import outside_file, read_translations
from lexweave.progress import Progress
from lexweave.project.pairs import Pair
from lexweave.store.writing import move_aside
from lexweave.suggest.translator import Question, Translator, TranslatorError
from lexweave.text.spreadsheets import protected

COLUMNS = ("source", "target", "sense", "source_pos", "asked", "source_lang", "target_lang")
SAVING_SHARE = 0.1  # of the time, at most, goes to saving the table after batches
_Key = tuple[str, str, str, str]  # source, part of speech, sense and text: a question is new if any of them is


class Tally(NamedTuple):
    """What became of the questions."""

    earlier: int  # the table had their answers already
    translated: int
    unknown: int  # the translator has no translation
    failed: int  # they got no usable answer, and will be asked again


def ask(
    questions: Sequence[Question],
    with_hints: Callable[[list[Question]], list[Question]],
    translator: Translator,
    pair: Pair,
    output: Path,
    writing: Callable[[], AbstractContextManager[Path]],
    progress: Progress,
) -> Tally:
    """Bring the table at `output` up to date. `writing` gives a draft that replaces it.

    The table is all the state that there is. It keeps the user's corrections, and whatever was answered before a stop.
    `with_hints` completes the questions that are due, which may take an inference.
    """
    earlier = _answers_in(output, pair, progress)
    answers = {key: earlier[key] for key in map(_key, questions) if key in earlier}
    due, kept = [question for question in questions if _key(question) not in answers], len(answers)
    outdated = len(earlier) - kept

    def save() -> None:
        nonlocal outdated
        if outdated > kept:  # more likely the wrong dictionary than so many edits
            progress.note(f"most of {output} is about other senses, so it is kept as {move_aside(output)}")
        outdated = 0
        with writing() as draft:
            _write(draft, questions, answers, pair)

    if due:
        due = with_hints(due)
        parts = [due[start : start + translator.batch] for start in range(0, len(due), translator.batch)]
        progress.note(f"Sending {_counted(due)} to {translator.destination}.")
        saved, next_save = kept, 0.0
        try:
            for _ in _answering(parts, translator, answers, progress):
                if (start := time.monotonic()) >= next_save:
                    save()
                    saved, next_save = len(answers), start + (time.monotonic() - start) / SAVING_SHARE
        except TranslatorError as error:
            resuming = (
                f". {output} has {len(answers):,} of {len(questions):,} answers; the same command goes on from there"
            )
            raise TranslatorError(f"{error}{resuming if answers else ''}") from None
        finally:
            if len(answers) > saved:
                save()
    elif outdated:
        save()
    new = [answers.get(_key(question)) for question in due]
    return Tally(kept, sum(map(bool, new)), new.count([]), new.count(None))


def _answering(
    batches: list[list[Question]], translator: Translator, answers: dict[_Key, list[str]], progress: Progress
) -> Iterator[None]:
    """Add each batch's answers, and yield after it. Stop at the second batch in a row without a usable one."""
    failures, before, noted = 0, len(answers), time.monotonic()
    with progress.task("Translating", len(batches)) as advance:
        for done, batch in enumerate(batches, 1):
            replies = zip(map(_key, batch), translator.translate(batch), strict=True)
            usable = {key: reply for key, reply in replies if reply is not None}
            answers |= usable
            failures = 0 if usable else failures + 1
            if failures == 2 or (done == len(batches) and len(answers) == before):
                raise TranslatorError(
                    "the answers were malformed; check --url, or try a lower --batch or a larger model"
                )
            advance()
            if time.monotonic() > noted + 30:  # a log has no bar
                progress.note(f"{done:,} of {len(batches):,} batches are done")
                noted = time.monotonic()
            if usable:
                yield


def _key(question: Question) -> _Key:
    return question.source, question.pos, question.sense, question.text


def _counted(questions: Sequence[Question]) -> str:
    kind = "glosses" if any(question.text != question.source for question in questions) else "headwords"
    return f"{len(questions):,} {kind} in {', '.join(sorted({question.language for question in questions}))}"


def _answers_in(path: Path, pair: Pair, progress: Progress) -> dict[_Key, list[str]]:
    if not path.exists() or not path.stat().st_size:
        return {}
    rows = read_translations(outside_file(path, progress), (pair.source, pair.target))
    answers: dict[_Key, list[str]] = defaultdict(list)
    for row in rows.select(COLUMNS).to_pylist():
        answers[row["source"], row["source_pos"], row["sense"], row["asked"]] += filter(None, [row["target"]])
    if not any(text for *_, text in answers):
        raise InputError(path, f"it is not a table of {pair.name} answers from `suggest`; choose another --output")
    return dict(answers)


def _write(path: Path, questions: Sequence[Question], answers: dict[_Key, list[str]], pair: Pair) -> None:
    """Write a row for each translation, and one without a target for a question that has none."""
    rows = [COLUMNS] + [
        (*map(protected, (question.source, target, question.sense, question.pos, question.text)), *pair[1:])
        for question in questions
        if _key(question) in answers
        for target in answers[_key(question)] or [""]
    ]
    if path.suffix.lower() == ".csv":
        with path.open("w", encoding="utf-8-sig", newline="") as stream:
            csv.writer(stream).writerows(rows)
    else:
        path.write_text("".join("\t".join(row) + "\n" for row in rows), "utf-8", newline="\n")
