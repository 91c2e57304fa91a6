"""A translator that is a program, which reads lines and writes lines."""

import os
import re
import shlex
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

from lexweave.glosses.items import LABEL_MARKS, gloss_items
from lexweave.suggest.translator import Question, TranslatorError, plain_answers

BATCH = 500
MOST_OUTPUT = 64 << 20  # bytes, for one batch
_MARK = re.compile(r"(?<!\S)[*#@](?=\w)|(?<=\w)#(?= )")  # Apertium's, on a word that it could not translate or inflect
_LABELLED = re.compile(rf"[A-Z]{{2}}|^[123][.a-zA-Z]|\w\w[._]\w\w|^[{re.escape(LABEL_MARKS)}]\w")
_CAPITAL_NOUNS = ("deu", "ltz")


class Program:
    """The program is started once for each batch, without a shell."""

    def __init__(self, command: str, target_lang: str, timeout: float, batch: int | None = None) -> None:
        try:
            self.words = (
                [word.strip('"') for word in shlex.split(command, posix=False)]
                if os.name == "nt"
                else shlex.split(command)
            )
        except ValueError as error:
            raise TranslatorError(f"--command cannot be split into words: {str(error).lower()}") from None
        if not self.words:
            raise TranslatorError("--command is empty; name a program, as in --command 'apertium -u eng-spa'")
        self._name = Path(self.words[0]).name  # its arguments may hold a key
        self._target_lang, self._timeout, self.batch = target_lang, timeout, batch or BATCH
        self.destination = f"the program {self._name}"

    def translate(self, questions: Sequence[Question]) -> list[list[str] | None]:
        """Return each question's translations. A text is sent once, however many senses have it."""
        sent = {each.text: _without_labels(each.text) if each.sense else each.text for each in questions}
        texts = list(filter(None, dict.fromkeys(sent.values())))
        lines = dict(zip(texts, self._lines_for(texts) if texts else (), strict=True))
        starts = [word for text, line in lines.items() if text[0].islower() for word in line.split()[:1] if word[1:]]
        adds_capitals = 2 * sum(map(str.istitle, starts)) > len(starts)

        def answer(question: Question) -> list[str]:
            line = lines.get(sent[question.text], "").strip()
            if not _MARK.search(question.text):
                line = "" if all(word.startswith("*") for word in line.split()) else _MARK.sub("", line)
            keeps_capital = self._target_lang in _CAPITAL_NOUNS and question.pos in ("noun", "")
            answers = plain_answers([line], question)
            if adds_capitals and question.text[0].islower() and not keeps_capital:
                return list(dict.fromkeys(_without_capital(text, question.text) for text in answers))
            return answers

        return list(map(answer, questions))

    def _lines_for(self, texts: list[str]) -> list[str]:
        """Return a line for each text.

        Empty lines stand between the texts. Without them, a translator of running text would read `white` and `bird`
        as one phrase, and swap its words. A program may answer the empty lines or pass over them.
        """
        lines = re.split("\r?\n", self._run("\n\n".join(texts) + "\n"))
        lines, sent = lines if lines[-1] else lines[:-1], 2 * len(texts) - 1
        if len(lines) == sent:
            return lines[::2]
        if len(lines) == len(texts) and all(map(str.strip, lines)):
            return lines
        raise TranslatorError(
            f"{self._name} wrote {len(lines):,} lines for the {sent:,} that it was given ({len(texts):,} with text, "
            "and empty ones between them); it must write one line for each line, and nothing else"
        )

    def _run(self, text: str) -> str:
        with TemporaryFile() as given, TemporaryFile() as written, TemporaryFile() as complaints:
            given.write(text.encode())
            given.seek(0)
            try:
                process = subprocess.Popen(self.words, stdin=given, stdout=written, stderr=complaints)
            except OSError as error:
                raise TranslatorError(f"{self._name} cannot be started: {error.strerror}; check --command") from None
            try:
                self._wait(process, written.fileno(), complaints.fileno())
            finally:
                process.kill()
                process.wait()
            written.seek(0)
            complaints.seek(0)
            if process.returncode:
                said = (complaints.read() or written.read()).decode(errors="replace").strip()[-500:]
                raise TranslatorError(
                    f"{self._name} failed with exit code {process.returncode}" + f": {said}" * bool(said)
                )
            try:
                return written.read().decode("utf-8-sig")
            except UnicodeDecodeError:
                raise TranslatorError(f"{self._name} wrote text that is not UTF-8; make it write UTF-8") from None

    def _wait(self, process: "subprocess.Popen[bytes]", *outputs: int) -> None:
        end = time.monotonic() + self._timeout
        while process.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.05)
            if sum(os.fstat(output).st_size for output in outputs) > MOST_OUTPUT:
                raise TranslatorError(f"{self._name} wrote over {MOST_OUTPUT >> 20} MB for one batch of lines")
            if process.returncode is None and time.monotonic() > end:
                raise TranslatorError(
                    f"{self._name} timed out after {self._timeout:g} s; raise --timeout, or lower --batch"
                )


def _without_labels(gloss: str) -> str:
    """Return `go up` for `go.up.PST`, and nothing for `3SG`. An item with a label for its negation goes whole."""

    def plain(word: str) -> str:
        if not _LABELLED.search(word) or "(" in word or ")" in word:
            return word
        acronyms = [word] if word.isalpha() else []
        return " ".join(gloss_items(re.sub(r"^[123]\.(?=[^\W\d])", "", word), acronyms))

    items = (item for item in gloss.split("; ") if not re.search(r"(?<![A-Za-z])NEG(?![A-Za-z]|\S*: )", item))
    return "; ".join(filter(None, (" ".join(filter(None, map(plain, item.split()))) for item in items)))


def _without_capital(answer: str, asked: str) -> str:
    """Return an answer without the capital that a translator of sentences gives the first word that it translates."""
    copied = set(re.findall(r"\w+", asked))
    first = next((word for word in re.finditer(r"\w+", answer) if word[0] not in copied), None)
    if first and first[0].istitle() and first[0] != "I":
        return answer[: first.start()] + first[0].lower() + answer[first.end() :]
    return answer
