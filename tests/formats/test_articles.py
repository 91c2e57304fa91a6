"""StarDict, tabfiles, DSL, XDXF and Yomitan, whose articles hold more than translations."""

import gzip
import json
import struct
import zipfile

import pytest

from lexweave.dictionary.model import Dictionary, SourceOptions
from lexweave.errors import InputError
from lexweave.formats.folders import find_sources, passed_over
from lexweave.formats.registry import output_suffix, read_source, write_dictionary
from table_reading import languages, read, rows, skips
from xml_dictionaries import pair, table

HEADER = "##sourceLang\tEnglish\n##targetLang\tGerman\n"
NAIL = (
    '<div>/<font color="gray">neɪl</font>/<br>\\n<div><font class="grammar" color="green">noun, male</font></div><ol>'
    "<li>metal pin<ol><li><div>Nagel</div></li><li><div>Stift</div></li></ol></li>"
    "<li><ol><li>horn</li><li>claw</li></ol><div>Kralle</div></li></ol></div>"
)
NAILS = [("Nagel", "1", "metal pin"), ("Stift", "1", "metal pin"), ("Kralle", "2", "horn"), ("Kralle", "3", "claw")]


def stardict(folder, articles, settings="sametypesequence=m", synonyms=(), numbers=">II"):
    data, index = b"", b""
    for words, article in articles.items():
        index += b"".join(w.encode() + b"\0" + struct.pack(numbers, len(data), len(article)) for w in words.split("|"))
        data += article
    (folder / "a.idx.gz").write_bytes(gzip.compress(index))
    (folder / "a.dict.dz").write_bytes(gzip.compress(data))
    (folder / "a.syn").write_bytes(b"".join(word.encode() + b"\0" + struct.pack(">I", n) for word, n in synonyms))
    about = f"StarDict's dict ifo file\nbookname=English-German\nwordcount={len(articles)}\n{settings}\n"
    (folder / "a.ifo").write_text(about)
    return folder / "a.ifo"


def yomitan(folder, *terms):
    with zipfile.ZipFile(folder / "words.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("index.json", json.dumps({"title": "A", "sourceLanguage": "ja", "targetLanguage": "en"}))
        archive.writestr("term_bank_1.json", json.dumps(terms))
    return folder / "words.zip"


def test_wikdicts_article_reads_the_same_in_a_tabfile_and_in_stardict(tmp_path):
    html = NAIL.replace("\\n", "\n").encode()
    quoted = '"' + html.decode().replace('"', '""') + '"'
    for reading in (
        read(tmp_path, "a.txt", f"{HEADER}nail|nails\t{NAIL}\n"),
        read(tmp_path, "a.txt", f"My\tdictionary\n\n{HEADER}nail|nails\t{quoted}\n"),
        read(tmp_path, "eng-deu.csv", f'"#name","A"\n"nail|nails",{quoted}\n', format="tabfile"),
        read_source(stardict(tmp_path, {"nail": html}, "sametypesequence=h", [("nails", 0)])),
    ):
        assert rows(reading, "target", "sense", "definition") == NAILS
        details = rows(reading, "source", "source_tags", "source_pronunciation", "source_inflections")
        assert (set(details), languages(reading)) == ({("nail", "n.m", "neɪl", "nails")}, {("eng", "deu")})


@pytest.mark.parametrize(
    ("article", "words"),
    [
        (r"house /haʊs/\nnoun\n1. Haus; Heim, etc. 2. Kammer.", ["Haus", "Heim", "Kammer"]),
        (r"[haʊs] n. Haus\nthe ~ is big\na big house — ein großes Haus", ["Haus"]),
        (r"Haus, ein Gebäude, in dem Menschen wohnen oder auch arbeiten\nEtymology: alt\nsee: home", ["Haus"]),
        (r"Name\nArtikel", ["Name", "Artikel"]),
        ("house", ["house"]),
        ('<b>house</b><br><i>n</i> Haus <i>n</i><br><a href="bword://home">home</a>', ["Haus"]),
        ('<p>Gebäude</p><span class="trn">Haus</span><span class="trn">Heim</span>', ["Haus", "Heim"]),
        ('<p>Haus &amp; Hof</p><p class="example">Mein Haus</p><script>x</script>', ["Haus & Hof"]),
    ],
)
def test_only_translations_become_words(tmp_path, article, words):
    assert [word for (word,) in rows(read(tmp_path, "a.txt", f"{HEADER}house\t{article}\n"), "target")] == words


def test_descriptions_are_refused_until_the_translations_are_named(tmp_path):
    text = HEADER + "house\t<p>A building in which people live with <u>Haus</u></p>\n"
    with pytest.raises(InputError, match=r"describe their word.*--columns b=target"):
        read(tmp_path, "a.txt", text)
    assert rows(read(tmp_path, "a.txt", text, columns=("u=target",))) == [("house", "Haus")]


def test_stardicts_fields_each_have_a_type(tmp_path):
    sound = b"W" + struct.pack(">I", 3) + b"a\0b"
    articles = {"grey|gray": b"tgreI\0" + sound + b"mgrau\0", "sea": b"x<k>sea</k><tr>si</tr> <dtrn>Meer</dtrn>\0"}
    path = stardict(tmp_path, articles, "idxoffsetbits=64", numbers=">QI")
    assert rows(read_source(path), "source", "source_pronunciation", "target") == [
        *(("grey", "greI", "grau"), ("gray", "greI", "grau"), ("sea", "si", "Meer"))
    ]
    assert (find_sources([tmp_path]), passed_over([tmp_path])) == ([path], [])


@pytest.mark.parametrize(("part", "message"), [("a.idx.gz", "truncated"), ("a.dict.dz", "does not fit")])
def test_a_stardict_with_a_part_cut_short_or_missing_is_refused(tmp_path, part, message):
    path, file = stardict(tmp_path, {"sea": b"Meer"}), tmp_path / part
    file.write_bytes(gzip.compress(gzip.decompress(file.read_bytes())[:-1]))
    with pytest.raises(InputError, match=message):
        read_source(path)
    file.unlink()
    with pytest.raises(InputError, match="missing"):
        read_source(path)


def test_dsl(tmp_path):
    text = (
        '#NAME "A"\n#INDEX_LANGUAGE "Russian"\n#CONTENTS_LANGUAGE "GermanNewSpelling"\n{{a\ncomment}}\n'
        "д{[']}о{[/']}м(ик)\n\t[m1][p]м[/p] \\[[t]dom[/t]\\][/m]\n"
        "\t[m1]1) [p][trn]архит.[/p] Haus [i]n[/i], Heim[/trn][/m]\n\t[m2][*][ex]мой ~ — mein\n\tHaus[/ex][/*][/m]\n"
        "\t@ ~ отдыха\n\t[trn]Ferienheim[/trn]\n\t@\n"
        "изба\n\t[p]см.[/p] <<дом>>\n"
    )
    (tmp_path / "a.dsl.dz").write_bytes(gzip.compress(text.encode("utf-16")))
    reading = read_source(tmp_path / "a.dsl.dz")
    assert rows(reading) == [
        *(("дом", "Haus"), ("дом", "Heim"), ("домик", "Haus"), ("домик", "Heim")),
        *(("дом отдыха", "Ferienheim"), ("домик отдыха", "Ferienheim")),
    ]
    assert rows(reading, "source_tags", "source_label", "source_pronunciation")[0] == ("n.m", "архит.", "dom")
    assert (languages(reading), skips(reading)) == ({("rus", "deu")}, [(14, "only-reference")])


def test_logical_xdxf_may_have_several_languages(tmp_path):
    text = (
        '<xdxf><meta_info><languages><from xml:lang="en"/><to xml:lang="es"/></languages></meta_info><lexicon>'
        "<ar><k><opt>the </opt>sea</k><def><gr>noun</gr><def><deftext>mar\nabierto</deftext><ex>at sea</ex></def>"
        '<def xml:lang="eo"><deftext>maro</deftext></def><sr><kref>ocean</kref></sr></def></ar></lexicon></xdxf>'
    )
    assert rows(read(tmp_path, "a.xml", text), "source", "source_pos", "target", "target_lang") == [
        *(("sea", "noun", "mar abierto", "spa"), ("sea", "noun", "maro", "epo"))
    ]


def test_yomitan(tmp_path):
    def node(tag, name, content):
        return {"tag": tag, "data": {"content": name}, "content": content}

    glossary = node("ul", "glossary", [{"tag": "li", "content": word} for word in ("road", "way")])
    content = [node("span", "part-of-speech-info", "noun"), glossary, node("div", "example-sentence", "a long road")]
    path = yomitan(
        tmp_path,
        ["食べる", "たべる", "v1 vt", "v1", 0, ["to eat", {"type": "text", "text": "to live on"}], 1, ""],
        ["道", "みち", None, "", 0, [{"type": "structured-content", "content": content}], 2, ""],
        ["食べた", "", "", "", 0, [["食べる", ["past"]]], 0, ""],
        "no term",
    )
    reading = read_source(path)
    assert rows(reading, "source", "source_pos", "source_pronunciation", "target", "sense") == [
        *(("食べる", "verb", "たべる", word, None) for word in ("eat", "live on")),
        *(("道", "noun", "みち", word, None) for word in ("road", "way")),
    ]
    assert skips(reading) == [(4, "malformed-row")]


def test_a_yomitan_file_that_unpacks_past_the_limit_is_refused(tmp_path):
    with pytest.raises(InputError, match="limit"):
        read_source(yomitan(tmp_path, " " * 9_000_000))


@pytest.mark.parametrize("format", ["stardict", "yomitan", "turtle"])
def test_what_is_written_comes_back(tmp_path, format):
    entries = table(
        pair("saw", "sierra", "noun", sense="1", definition="a tool (with teeth)", target_tags="n.f"),
        pair("saw", "serrucho", "noun", sense="1", definition="a tool (with teeth)", target_tags="n.m"),
        pair("see", "ver", "verb", source_inflections="saw; seen"),
    )
    path = tmp_path / f"out{output_suffix(format)}"
    write_dictionary(Dictionary(entries, ()), path)
    assert sorted(
        rows(read_source(path, SourceOptions()), "source", "source_pos", "target", "target_tags", "definition")
    ) == [
        ("saw", "noun", "serrucho", "n.m", "a tool (with teeth)"),
        ("saw", "noun", "sierra", "n.f", "a tool (with teeth)"),
        ("see", "verb", "ver", None, None),
    ]


@pytest.mark.parametrize(
    ("name", "start"),
    [("de-en.ding", "a :: "), ("tet-eng.sfm", "\\lx a\n\\ge "), ("a.txt", HEADER), ("a.dsl", "a\n\t")],
)
def test_a_line_past_the_limit_is_refused_wherever_it_stands(tmp_path, name, start):
    with pytest.raises(InputError, match=f"line {start.count(chr(10)) + 1}: the line is over the limit"):
        read(tmp_path, name, start + "b; " * 700_000 + "\nc\n", languages=("deu", "eng"))


@pytest.mark.parametrize(
    ("article", "words"),
    [
        ("Irene, female first name", ["Irene"]),
        ("clematis, type of climbing plant", ["clematis"]),
        ("agent noun of fahren; driver", ["driver"]),
        ("Austria, Republic of", ["Austria"]),
        ("A female cousin.\naunt", ["aunt"]),
        ("Expressing habituality. [weak verb]\nbe wont", ["be wont"]),
        ("because of; kind of", ["because of", "kind of"]),
    ],
)
def test_a_short_description_is_no_translation(tmp_path, article, words):
    assert read_source(stardict(tmp_path, {"word": article.encode()})).entries["target"].to_pylist() == words
