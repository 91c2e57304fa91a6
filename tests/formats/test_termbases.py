"""TBX and TMX."""

import pytest

from lexweave.errors import InputError
from table_reading import read, rows, skips

TBX = """<tbx xmlns="urn:iso:std:iso:30042:ed-2" xmlns:min="urn:min"><text><body><conceptEntry>
<langSec xml:lang="en"><descripGrp><descrip type="definition">a display</descrip></descripGrp>
<termSec><term>screen</term><min:partOfSpeech>noun</min:partOfSpeech></termSec></langSec>
<langSec xml:lang="pt-BR"><ntig><termGrp><term>tela</term><termNote type="grammaticalGender">feminine</termNote>
</termGrp></ntig><termSec><term>vídeo</term><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote>
</termSec></langSec></conceptEntry></body></text></tbx>"""


def tmx(*units):
    variants = (
        "".join(f'<tuv xml:lang="{tag}"><seg>{text}</seg></tuv>' for tag, text in unit.items()) for unit in units
    )
    return "<tmx><body>" + "\n".join(f"<tu>{unit}</tu>" for unit in variants) + "</body></tmx>"


def test_a_termbase_of_2019(tmp_path):
    reading = read(tmp_path, "a.xml", TBX)
    assert rows(reading, "source", "source_pos", "definition", "target", "target_tags", "target_label") == [
        ("screen", "noun", "a display", "tela", "n.f", "BR")
    ]
    assert skips(reading) == [(5, "deprecated")]


def test_a_memory_gives_its_terms_in_one_direction(tmp_path):
    marked = "<bpt i='1'>&lt;b&gt;</bpt>seat <hi>belt</hi><ept i='1'>&lt;/b&gt;</ept>"
    units = {"en": marked, "it": "cintura"}, {"it": "ruota", "en": "wheel"}, {"en": "Fasten your belt.", "it": "Su"}
    reading = read(tmp_path, "a.tmx", tmx(*units, {"en": "alone"}).encode("utf-16"))
    assert rows(reading) == [("seat belt", "cintura"), ("wheel", "ruota")]
    assert skips(reading) == [(3, "sentence"), (4, "no-translation")]


def test_a_memory_of_sentences_is_refused(tmp_path):
    with pytest.raises(InputError, match="sentences is no dictionary"):
        read(tmp_path, "a.tmx", tmx({"en": "The wheel is flat.", "it": "La ruota è a terra."}))
