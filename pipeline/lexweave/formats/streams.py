"""Opens plain and compressed files, and turns their bytes into text."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import pyarrow as pa

from lexweave.errors import InputError
from lexweave.formats.limits import MAX_EXPANSION_RATIO, MAX_TABLE_LINE, MEGABYTE, expansion_limit
from lexweave.text.columns import packed_strings

COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zip")
BLOCK = 4 * MEGABYTE
START = 1 << 18  # bytes, by which a file's kind is known
_UTF8_ACCENT = re.compile(rb"[a-z][\xc3-\xc5]|[\xc3-\xc5].[a-z]{2}")  # as in "cafÃ©", which no one types

# zipfile raises the last three for an encrypted member, an unknown method and a damaged name or offset.
UNPACKING_ERRORS = (
    OSError,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
    RuntimeError,
    NotImplementedError,
    ValueError,
)


def _open_zipped(packed: BinaryIO) -> Any:
    try:
        with zipfile.ZipFile(packed) as archive:
            names = [name for name in archive.namelist() if not name.startswith("__MACOSX/") and name[-1:] != "/"]
            names = [name for name in names if name.lower().endswith(".lift")] or names  # FLEx adds ranges and media
            if len(names) == 1:
                return archive.open(names[0])
        problem = f"is a zip file of {len(names)} files; unpack it, or if it is a workbook, name it .xlsx"
    except UNPACKING_ERRORS as error:
        problem = f"the zip file is truncated or damaged ({error}); get a new copy"
    packed.close()
    raise InputError(packed.name, problem)


_OPENERS: dict[tuple[bytes, ...], Callable[[BinaryIO], Any]] = {
    (b"\x1f\x8b",): gzip.open,
    tuple(b"BZh%d1AY&SY" % level for level in range(1, 10)): bz2.open,
    (b"\xfd7zXZ\x00",): lzma.open,
    (b"PK\x03\x04",): _open_zipped,
}


class _Unpacked(io.RawIOBase):
    def __init__(self, path: Path, packed: BinaryIO, stream: BinaryIO) -> None:
        self._path, self._packed, self._stream = path, packed, stream
        self._size = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._stream.read(len(buffer))
        except EOFError:
            raise InputError(self._path, "the compressed file is truncated; download or copy it again") from None
        except UNPACKING_ERRORS as error:
            raise InputError(self._path, f"the compressed file is damaged ({error}); get a new copy") from None
        self._size += len(data)
        if self._size > expansion_limit(self._packed.tell()):  # judged on the way, so that a bomb is met early
            raise InputError(
                self._path,
                f"it unpacks to over {MAX_EXPANSION_RATIO} times its size, the limit for compressed files; "
                "if it really is a dictionary, unpack it first",
            )
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self._stream.close()
        self._packed.close()
        super().close()


def open_binary(path: Path) -> BinaryIO:
    """Return a stream to read forwards, unpacked if the file is gzip, bzip2, xz or zip. Faults raise InputError."""
    try:
        with path.open("rb") as stream:
            start = stream.read(10)
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}") from None
    for signatures, opener in _OPENERS.items():
        if start.startswith(signatures):
            packed = path.open("rb")
            return io.BufferedReader(_Unpacked(path, packed, opener(packed)), 1 << 14)
    return path.open("rb")


def file_start(path: Path) -> bytes:
    """Return enough of a file's first bytes to tell its format, with line feeds for line ends."""
    with open_binary(path) as stream:
        start = stream.read(START // 16)
        if re.match(rb"[\s\0\xef\xbb\xbf\xfe\xff]*+(?:[<{#]|\Z)", start):  # markup or comments, which may be long
            start += stream.read(START - len(start))
    start = start.replace(b"\0", b"")  # without its zero bytes, UTF-16 markup is ASCII
    return start.lstrip(b"\xef\xbb\xbf\xfe\xff").replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def zip_members(path: Path) -> list[str]:
    """Return the names in a zip file, or none for any other file."""
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.namelist()
    except UNPACKING_ERRORS:
        return []


def plain_name(path: Path) -> Path:
    """Return the file's name without its compression suffix."""
    return Path(path.stem if path.suffix.lower() in COMPRESSION_SUFFIXES else path.name)


class Encoding(NamedTuple):
    """How a file's bytes stand for text. Decoding leaves a byte order mark in the text, so that a copy keeps it."""

    name: str
    guessed: bool  # a detected code page, which unlike a detected Unicode encoding may be the wrong one


def _blocks(path: Path) -> Iterator[bytes]:
    with open_binary(path) as stream:
        yield from iter(lambda: stream.read(BLOCK), b"")


def _encoded_blocks(path: Path, named: str | None) -> tuple[Encoding, Iterator[bytes]]:
    """Return the encoding that the user has named, or else the one detected, and the file's bytes in blocks."""
    blocks = _blocks(path)
    sample = first = next(blocks, b"")
    if not named and len(first) == BLOCK and first.isascii():  # a long file's first accent may lie in any block
        sample += next((block for block in _blocks(path) if not block.isascii()), b"")
    found = named or _detected(sample)
    if not found:
        raise InputError(path, "is not a text file; if it is one, name its encoding with --encoding")
    try:
        "".encode(found)  # refuses codecs such as zlib, which are not text encodings
        name = codecs.lookup(found).name
    except (LookupError, ValueError):
        raise InputError(path, f"{found!r} is not an encoding; use a name such as utf-8 or windows-1252") from None
    if name in ("utf-16", "utf-32"):
        name += "-be" if sample.startswith("\ufeff".encode(f"{name}-be")) else "-le"
    name = "utf-8" if name == "utf-8-sig" or (name == "ascii" and not named) else name
    return Encoding(name, guessed=not named and not name.startswith("utf")), chain(iter([first]), blocks)


def is_unicode(path: Path) -> bool:
    """Say whether a file's own bytes show that it is in no code page. Plain ASCII does not."""
    try:
        encoding, blocks = _encoded_blocks(path, None)
        return not encoding.guessed and not all(map(bytes.isascii, blocks))
    except InputError:
        return False


def _detected(sample: bytes) -> str | None:
    # The bytes of UTF-16, ISO 2022 and HZ can be valid UTF-8 too, but they hold these marks.
    if b"\0" not in sample and not (sample.isascii() and (b"\x1b" in sample or b"~{" in sample)):
        whole = sample.rfind(b"\n") + 1 if len(sample) >= BLOCK else 0  # a block may end inside a letter
        with suppress(pa.ArrowInvalid):
            packed_strings(sample, np.array([whole or len(sample)])).validate(full=True)
            return "utf-8"
    import chardet  # slow to import

    found = chardet.detect(sample, max_bytes=len(sample) or 1, prefer_superset=False, exclude_encodings=["utf-7"])
    return found["encoding"]


class Text(NamedTuple):
    """A file's whole text, with its byte order mark and its line ends, from which to make a copy."""

    path: Path
    content: str
    encoding: Encoding

    def encoded(self, content: str, xml: bool = False) -> bytes:
        """Return an edited text in the file's own encoding. XML can hold any letter, as a reference."""
        try:
            return content.encode(self.encoding.name, "xmlcharrefreplace" if xml else "strict")
        except UnicodeEncodeError as error:
            if not self.encoding.guessed:  # its letters are known, so they survive the change
                return content.encode("utf-8-sig")
            raise InputError(
                self.path,
                f"its encoding seems to be {self.encoding.name}, which lacks the new letter {content[error.start]!r}; "
                "name its encoding with --encoding (such as windows-1252), or save it as UTF-8",
            ) from None


def read_text(path: Path, named: str | None = None) -> Text:
    """Return the file's text exactly as it stands: `text.encoded(text.content)` is the file's bytes."""
    encoding, blocks = _encoded_blocks(path, named)
    return Text(path, "".join(_decoded(path, encoding, blocks)), encoding)


def text_blocks(
    path: Path, named: str | None, guessed: Callable[[str], None], longest_line: int = MAX_TABLE_LINE
) -> Iterator[tuple[int, str]]:
    """Yield the file's text in blocks of whole lines that end in a line feed, each with its first line's number.

    `named` is the encoding that the user gave, if any. `guessed` hears of a detected code page.
    """
    encoding, blocks = _encoded_blocks(path, named)
    if encoding.guessed:
        guessed(encoding.name)
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    line, block, rest = 1, "", ""
    for piece in _decoded(path, encoding, blocks):
        has_returns = "\r" in piece or newlines.getstate()[1]
        if not (text := rest + (newlines.decode(piece, final=not piece) if has_returns else piece)):
            continue
        line += block.count("\n")
        _refuse_long_lines(path, text, line, longest_line)
        cut = text.rfind("\n") + 1
        block, rest = text[:cut], text[cut:]
        if block:
            yield line, block.removeprefix("\ufeff")
    if rest:
        yield line, rest.removeprefix("\ufeff") + "\n"


def _refuse_long_lines(path: Path, text: str, first: int, longest: int) -> None:
    start = 0
    while len(text) - start > longest:
        end = text.rfind("\n", start, start + longest + 1)
        if end < 0:
            line = first + text.count("\n", 0, start)
            raise InputError(path, f"the line is over the limit of {longest:,} characters", line)
        start = end + 1


def _decoded(path: Path, encoding: Encoding, blocks: Iterator[bytes]) -> Iterator[str]:
    """Yield the text in pieces, of which the last is empty."""
    decoder, line, piece = codecs.getincrementaldecoder(encoding.name)(), 1, ""
    try:
        for data in blocks:
            line += piece.count("\n")
            if encoding.guessed:
                _refuse_mixed(path, data, line)
            if piece := decoder.decode(data):
                yield piece
        line += piece.count("\n") if decoder.getstate()[0] else 0  # only a letter that is cut short can still fail
        yield decoder.decode(b"", final=True)
    except UnicodeError as error:
        line += error.object.count(b"\n", 0, error.start) if isinstance(error, UnicodeDecodeError) else 0
        problem = f"is cut short or is not {encoding.name} text; name its encoding with --encoding"
        raise InputError(path, problem, line) from None


def _refuse_mixed(path: Path, data: bytes, first: int) -> None:
    """Refuse a list that was joined from two programs, since any one encoding would garble some of its words."""
    accented = {line: text for line, text in enumerate(data.splitlines(), first) if not text.isascii()}
    utf8 = [line for line, text in accented.items() if text.decode(errors="ignore").encode() == text]
    other = accented.keys() - utf8
    # A code page's short lines can be valid UTF-8 by chance, but not most of them.
    if other and (len(utf8) >= len(other) or any(_UTF8_ACCENT.search(accented[line]) for line in utf8)):
        raise InputError(
            path,
            f"the file mixes encodings: line {utf8[0]} is UTF-8 but this one is not; "
            "save all its lines as UTF-8, or if it has just one encoding, name that with --encoding",
            min(other),
        )
