from table_reading import read, rows


def test_entries_that_share_their_markup_keep_their_own_words(tmp_path):
    paradigm = '<pardef n="1"><e><p><l><s n="n"/></l><r>¹<s n="n"/></r></p></e></pardef>'
    plain = '<e><p><l>{0}<s n="n"/></l><r>{0}<s n="n"/></r></p></e>'
    entries = [plain.format(word) for word in ("a", "b<b/>c", "groot:1", "d&amp;e")]
    entries += [f'<e><p><l>{word}</l><r>{word}</r></p><par n="1"/></e>' for word in "fg"]
    text = f"<dictionary><pardefs>{paradigm}</pardefs><section>{''.join(entries)}</section></dictionary>"
    assert rows(read(tmp_path, "eng-spa.dix", text), "target", "target_form") == [
        *(("a", None), ("b c", None), ("groot", "groot:1"), ("d&e", None), ("f", "f¹"), ("g", "g¹"))
    ]


def test_entries_with_one_word_for_both_sides_keep_their_own(tmp_path):
    entries = [f'<e><i>{word}<s n="np"/></i></e>' for word in ("La<b/>Paz", "Lima", "Quito:1", "San<b/>José")]
    entries.append('<e><p><l>Rome<s n="np"/></l><r>Roma<s n="np"/></r></p></e>')
    text = f"<dictionary><section>{''.join(entries)}</section></dictionary>"
    expected = [*((word, word) for word in ("La Paz", "Lima", "Quito", "San José")), ("Rome", "Roma")]
    assert rows(read(tmp_path, "eng-spa.dix", text), "source", "target") == expected
