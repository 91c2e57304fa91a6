"""Opens plain and compressed files."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

import chardet

from lexweave.errors import InputError
from lexweave.formats.limits import MAX_EXPANSION_RATIO, MAX_TABLE_LINE, MEGABYTE, expansion_limit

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
    """The file's bytes, unpacked if they are gzip, bzip2, xz or zip. Read it forwards only; faults raise InputError."""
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
    with open_binary(path) as stream:
        start = stream.read(START // 16)
        if re.match(rb"[\s\0\xef\xbb\xbf\xfe\xff]*+(?:[<{#]|\Z)", start):  # markup or comments, which may be long
            start += stream.read(START - len(start))
    start = start.replace(b"\0", b"")  # without its zero bytes, UTF-16 markup is ASCII
    return start.lstrip(b"\xef\xbb\xbf\xfe\xff").replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def plain_name(path: Path) -> Path:
    """The file's name without its compression suffix."""
    return Path(path.stem if path.suffix.lower() in COMPRESSION_SUFFIXES else path.name)


def text_blocks(
    path: Path, encoding: str | None, guessed: Callable[[str], None], longest_line: int = MAX_TABLE_LINE
) -> Iterator[tuple[int, str]]:
    """The file's text in blocks of whole lines that end in a line feed, each with the number of its first line.

    `guessed` hears of a detected code page, which unlike a detected Unicode encoding may be the wrong one.
    """
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    line, rest = 1, ""
    try:
        for piece in _decoded(path, encoding, guessed):
            text = rest + newlines.decode(piece)
            cut = text.rfind("\n") + 1
            block, rest = text[:cut], text[cut:]
            if block:
                yield line, block.removeprefix("\ufeff")
            line += block.count("\n")
            if len(rest) > longest_line:
                raise InputError(path, f"the line is over the limit of {longest_line:,} characters", line)
    except UnicodeDecodeError as error:
        line += error.object.count(b"\n", 0, error.start)
        problem = f"is cut short or is not {error.encoding} text; name its encoding with --encoding"
        raise InputError(path, problem, line) from None
    except UnicodeError as error:
        raise InputError(path, f"is not {encoding} text ({error}); correct --encoding") from None
    if rest:
        yield line, rest.removeprefix("\ufeff") + "\n"


def _decoded(path: Path, encoding: str | None, guessed: Callable[[str], None]) -> Iterator[str]:
    decoder = _decoder(path, encoding or "ascii")
    line = 1
    with open_binary(path) as stream:
        while data := stream.read(BLOCK):
            if encoding in (None, "ascii"):  # a long file's first accent may lie in any block
                encoding = chardet.detect(data, max_bytes=BLOCK, prefer_superset=False)["encoding"]
                decoder = _decoder(path, encoding)
                if not str(encoding).lower().startswith(("utf", "ascii")):
                    _refuse_mixed(path, data, line)
                    guessed(str(encoding))
                line += data.count(b"\n")
            yield decoder.decode(data)
    yield decoder.decode(b"", final=True)


def _refuse_mixed(path: Path, data: bytes, first: int) -> None:
    """Lists joined from two programs have no one encoding, and any choice would garble some of their words."""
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


def _decoder(path: Path, encoding: str | None) -> codecs.IncrementalDecoder:
    if encoding is None:
        raise InputError(path, "is not a text file; if it is one, name its encoding with --encoding")
    try:
        "".encode(encoding)  # refuses codecs such as zlib, which are not text encodings
        return codecs.getincrementaldecoder(encoding)()
    except (LookupError, ValueError):
        raise InputError(path, f"{encoding!r} is not an encoding; use a name such as utf-8 or windows-1252") from None
