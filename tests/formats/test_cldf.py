import json
import zipfile

import pytest

from lexweave.dictionary.model import SourceOptions
from lexweave.errors import InputError
from lexweave.formats.folders import find_sources
from lexweave.formats.registry import read_source, source_files
from table_reading import rows, skips

TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
EXPECTED = [("main", "fra", "lima", "haw"), ("main", "fra", "ka", "lect.en"), ("lima", "haw", "ka", "lect.en")]


def describe(url, component, **columns):
    schema = [{"name": name, "propertyUrl": TERMS + term} for name, term in columns.items()]
    return {"url": url, "dc:conformsTo": TERMS + component, "tableSchema": {"columns": schema}}


def dataset(folder, **changes):
    tables = [
        describe("words.csv", "FormTable", ID="id", Lect="languageReference", Idea="parameterReference", Word="form"),
        describe("lects.csv", "LanguageTable", ID="id", Name="name", ISO="iso639P3code", Glotto="glottocode"),
        describe("ideas.csv", "ParameterTable", ID="id", Name="name"),
    ]
    tables[0] |= changes
    metadata = {"dc:conformsTo": TERMS + "Wordlist", "dc:title": "Hands", "dc:license": "CC0", "tables": tables}
    (folder / "Wordlist-metadata.json").write_text(json.dumps(metadata))
    (folder / "words.csv").write_text(
        "ID,Lect,Idea,Word\n1,h,1,lima\n2,f,1,main\n3,en,1,ka\n4,f,2,pied\n5,h,2,\n6,x,2,a\n"
    )
    (folder / "lects.csv").write_text("ID,Name,ISO,Glotto\nf,Paris,fra,\nh,Hawaiian,,hawa1245\nen,Bali,,\n")
    (folder / "ideas.csv").write_text("ID,Name\n1,hand\n2,foot\n")
    return folder / "Wordlist-metadata.json"


def pairs(reading):
    return rows(reading, "source", "source_lang", "target", "target_lang")


def test_forms_of_one_concept_translate_each_other(tmp_path):
    reading = read_source(dataset(tmp_path))
    assert (pairs(reading), reading.credit) == (EXPECTED, ("Hands", "CC0"))
    assert skips(reading) == [(6, "empty-word"), (7, "no-language")]


def test_a_dataset_is_one_source_of_several_files(tmp_path):
    metadata = dataset(tmp_path)
    assert find_sources([tmp_path]) == [metadata]
    assert {path.name for path in source_files(metadata)} == {path.name for path in tmp_path.iterdir()}


def test_choosing_languages_and_reading_the_concepts_names(tmp_path):
    options = SourceOptions(languages=("Paris", "eng"), columns=("Name=eng",))
    assert rows(read_source(dataset(tmp_path), options)) == [("hand", "main"), ("foot", "pied")]


def test_a_zipped_table(tmp_path):
    metadata = dataset(tmp_path)
    with zipfile.ZipFile(tmp_path / "words.csv.zip", "w") as archive:
        archive.write(tmp_path / "words.csv", "words.csv")
    (tmp_path / "words.csv").unlink()
    assert pairs(read_source(metadata)) == EXPECTED


def test_a_wordlist_without_metadata(tmp_path):
    (tmp_path / "forms.csv").write_text("ID,Language_ID,Parameter_ID,Form\n1,en,1,hand\n2,fra,1,main\n")
    assert pairs(read_source(tmp_path / "forms.csv")) == [("hand", "eng", "main", "fra")]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"url": "../words.csv"}, "outside"),
        ({"tableSchema": "schema.json"}, "links are not followed"),
        ({"url": "gone.csv"}, "gone.csv"),
        ({"url": "ideas.csv"}, "header lacks"),
        ({"dc:conformsTo": TERMS + "ValueTable"}, "not a CLDF Wordlist"),
    ],
)
def test_unusable_datasets(tmp_path, changes, cause):
    with pytest.raises(InputError, match=cause):
        read_source(dataset(tmp_path, **changes))


def test_a_real_dictionary_s_places_homonyms_pronunciations_and_examples(test_data):
    reading = read_source(test_data / "samples/cldf/medialengua/cldf-metadata.json")
    senses = set(rows(reading, "sense_id", "place"))
    assert len(senses) == len(dict(senses)) == len({place for _, place in senses})
    assert len(set(rows(reading, "source", "homonym"))) == len(set(rows(reading, "source_id")))
    bee = ("abeja", "a'bexa", "Picangalla haypimary habin abeja. – There are bees over there; they might sting us.")
    assert bee in rows(reading, "source", "source_pronunciation", "example")
