"""A copy must keep its original's bytes."""

import pytest

from lexweave.errors import InputError
from lexweave.formats import streams
from lexweave.formats.streams import read_text, text_blocks
from lexweave.text.columns import strings
from lexweave.text.spelling import normalise_column

TEXT = "\\lx mañu\r\n\\ge bird\r\n"


@pytest.mark.parametrize(
    "data", [TEXT.encode("cp1252"), *(f"\ufeff{TEXT}".encode(name) for name in ("utf-8", "utf-16-be", "utf-16-le"))]
)
def test_an_edited_text_keeps_the_bytes_that_it_had(tmp_path, data):
    (tmp_path / "a").write_bytes(data)
    text = read_text(tmp_path / "a")
    assert text.encoded(text.content + "new").startswith(data)


def test_a_letter_that_a_guessed_code_page_lacks_needs_the_encoding_named(tmp_path):
    (tmp_path / "a").write_bytes(TEXT.encode("cp1252"))
    with pytest.raises(InputError, match="--encoding"):
        read_text(tmp_path / "a").encoded(TEXT[:5] + "鳥")
    assert read_text(tmp_path / "a", "cp1252").encoded(TEXT + "鳥").decode("utf-8-sig") == TEXT + "鳥"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "iso2022_jp"])
def test_an_encoding_whose_bytes_are_all_ascii_is_still_told_from_utf8(tmp_path, encoding):
    text = "bird\tあい\n" * 20
    (tmp_path / "a").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "a").content == text


@pytest.mark.parametrize("size", range(20, 30))
def test_lines_keep_their_numbers_wherever_a_block_ends(tmp_path, monkeypatch, size):
    monkeypatch.setattr(streams, "BLOCK", size)
    (tmp_path / "a").write_bytes("".join(f"{n} ñu\r\n{n + 1} 鳥\r{n + 2}\n" for n in range(1, 90, 3)).encode() + b"91")
    blocks = text_blocks(tmp_path / "a", None, pytest.fail)
    lines = [line for first, block in blocks for line in enumerate(block.splitlines(), first)]
    assert [(number, int(text.split()[0])) for number, text in lines] == [(n, n) for n in range(1, 92)]


def test_invisible_marks_are_no_part_of_a_word():
    words = ["moun\xadtain", "\u202bآب\u202c", "خانه\u200c", "کتاب\u200cها"]
    assert normalise_column(strings(words)).to_pylist() == ["mountain", "آب", "خانه", "کتاب\u200cها"]
