"""Translates text with a built Apertium pair, with another bidix in place of its own.

A mode file is a shell pipeline. It is never given to a shell: its programs are started one by one, and only
Apertium's own may be among them.
"""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from lexweave.errors import InputError, LexweaveError
from lexweave.formats.streams import open_binary
from lexweave.text.languages import language_code

_PROGRAMS = re.compile(r"(apertium|lt|cg|lrx|lsx|rtx|hfst)-[a-z0-9-]+|vislcg3")
_ARGUMENTS = {"$1": ["-g"], "$2": []}  # as `apertium` gives them, to mark unknown words
_PIPELINE_ONLY = re.compile(r"[();<>|&]+")


class Mode:
    def __init__(self, path: Path) -> None:
        self.path, self._folder = path, path.resolve().parent.parent
        lexer = shlex.shlex(self.path.read_text("utf-8", "replace"), posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        try:
            stages = [list(words) for is_pipe, words in groupby(lexer, "|".__eq__) if not is_pipe]
        except ValueError as error:
            raise InputError(self.path, f"it is not an Apertium mode ({error})") from None
        for stage in stages:
            if not _PROGRAMS.fullmatch(stage[0]) or any(map(_PIPELINE_ONLY.fullmatch, stage)):
                problem = f"only a plain pipeline of Apertium's programs can be tried, not {shlex.join(stage)[:80]!r}"
                raise InputError(self.path, problem)
        self._stages = [[each for word in stage for each in _ARGUMENTS.get(word, [word])] for stage in stages]
        self._bidix = self._find_bidix()
        for path in self.files():
            if not path.is_file():
                raise InputError(self.path, f"it needs {path}, which is not there; build the pair with `make`")

    def files(self) -> list[Path]:
        """Return the mode's file, and those that it names."""
        named = (word for stage in self._stages for word in stage[1:] if word[0] != "-" and re.search("[/.]", word))
        return [self.path, *(self._folder / word for word in dict.fromkeys(named))]

    def check_programs(self) -> None:
        for program in ("lt-comp", "lt-trim", "apertium-destxt", *(stage[0] for stage in self._stages)):
            if not shutil.which(program):
                raise LexweaveError(f"--try-with needs {program}; install Apertium with lttoolbox's development tools")

    def variant(self, names: Sequence[str]) -> str:
        """Return the one of a bidix's variants that the mode's name ends in, as in `es-pt_BR`, or else the first."""
        ending = self.path.stem.partition("_")[2].lower()
        return next((name for name in names if name.lower() == ending), names[0] if names else "")

    def translate(self, sentences: Sequence[str], bidix: Path, analyser: Path | None) -> tuple[list[str], list[str]]:
        """Return each sentence's analyses and its translation, by a compiled bidix and an analyser to trim to it."""
        first, *later = ([str(bidix) if word == self._bidix else word for word in stage] for stage in self._stages)
        if analyser and first[0] == "lt-proc":
            first[-1] = str(bidix.with_suffix(".automorf.bin"))
            run(["lt-trim", analyser, bidix, first[-1]])
        # An empty line ends a sentence. Control characters would end the stream.
        stream = "".join(re.sub(r"[\0-\x1f\uffff]", " ", sentence) + "\n\n" for sentence in sentences).encode()
        analyses = stream = run(first, run(["apertium-destxt"], stream), self._folder)
        for stage in (*later, ["apertium-retxt"]):
            stream = run(stage, stream, self._folder)
        analysed, translated = (each.decode(errors="replace").split("\n\n")[:-1] for each in (analyses, stream))
        if not len(analysed) == len(translated) == len(sentences):
            raise InputError(self.path, f"it gave {len(translated):,} translations for {len(sentences):,} sentences")
        return analysed, translated

    def _find_bidix(self) -> str:
        """Return the compiled bidix: what `lt-proc -b` reads first, or in an older pair the last file of transfer."""
        for program, *arguments in self._stages:
            bilingual = any(re.fullmatch(r"-\w*b\w*|--bilingual", word) for word in arguments)
            files = [word for word in arguments if word[0] != "-"]  # with -b or -n, transfer has only its rules' two
            if (program == "apertium-transfer" and len(files) > 2) or (program == "lt-proc" and bilingual):
                return arguments[-1]
        raise InputError(self.path, "it does not look words up in a bidix; name the mode that translates")


def compile_dix(source: Path, direction: str, binary: Path, options: Sequence[str] = ()) -> Path:
    """Compile a dictionary, which may be compressed, and return `binary`."""
    plain = binary.with_suffix(".source.dix")
    with open_binary(source) as stream, plain.open("wb") as copy:
        shutil.copyfileobj(stream, copy)
    run(["lt-comp", *options, direction, plain, binary])
    return binary


def run(command: Sequence[str | Path], given: bytes = b"", folder: Path | None = None) -> bytes:
    """Return a program's output."""
    environment = os.environ | {"LC_ALL": "C.UTF-8"}
    done = subprocess.run(command, input=given, cwd=folder, env=environment, capture_output=True, check=False)
    if done.returncode:
        raise LexweaveError(f"{command[0]} failed: {' '.join(done.stderr.decode(errors='replace').split())[-300:]}")
    return done.stdout


def find_mode(place: Path, languages: tuple[str, str]) -> Path | None:
    """Return the mode for `languages` that `place` stands for: a pair's folder, a file, or an installed mode's name."""
    program = Path(shutil.which("apertium") or "/usr/bin/apertium").resolve()
    installed = Path(os.environ.get("APERTIUM_DATADIR") or program.parents[1] / "share" / "apertium", "modes")
    modes = sorted((*place.glob("modes/*.mode"), *place.glob("*.mode")), key=lambda path: (len(path.name), path))
    modes += [] if place.is_dir() else [place, installed / f"{place.name}.mode"]
    return next((path for path in modes if path.is_file() and _languages_of(path) == languages), None)


def _languages_of(mode: Path) -> tuple[str, ...]:
    """Return the languages in a name such as `es-pt_BR.mode`. One that stops early, `swe-dan-tagger`, has three."""
    return tuple(language_code(name.partition("_")[0] or "-") for name in mode.stem.split("-"))
