"""A copy must keep its original's bytes."""

import pytest

from lexweave.errors import InputError
from lexweave.formats.streams import read_text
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


def test_invisible_marks_are_no_part_of_a_word():
    words = ["moun\xadtain", "\u202bآب\u202c", "خانه\u200c", "کتاب\u200cها"]
    assert normalise_column(strings(words)).to_pylist() == ["mountain", "آب", "خانه", "کتاب\u200cها"]
