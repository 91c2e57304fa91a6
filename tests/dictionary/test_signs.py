import pytest

from lexweave.dictionary.signs import signs_of_misreading
from table_reading import read

GOOD = "".join(f"word{number}\tслово\n" for number in range(20)) + "It is so.\tЭто правда.\n" * 3


@pytest.mark.parametrize(
    ("word", "fault"),
    [
        ("дом~мой", "markup"),
        ("дерево.", "a full stop"),
        ("это " * 10 + "дом", "a very long text"),
        ("haʊs", "another script"),
    ],
)
def test_each_sign_is_seen_only_where_it_is_common(tmp_path, word, fault):
    def signs(count):
        rows = "".join(f"house{number}\t{word}\n" for number in range(count))
        return signs_of_misreading(read(tmp_path, "eng-rus.tsv", GOOD + rows))

    (sign,) = signs(3)
    assert (fault in sign.fault, sign.line, sign.example, signs(1)) == (True, 24, word, [])


def test_articles_that_gave_nothing(tmp_path):
    text = "##name\tEnglish-German\n" + "a\tb\nc\td\ne\tf\ng\th\n" + "x\tDas ist nur eine Beschreibung.\n" * 4
    (sign,) = signs_of_misreading(read(tmp_path, "a.txt", text))
    assert str(sign).startswith("50% of its articles gave no translation, such as 'x' on line 6")
