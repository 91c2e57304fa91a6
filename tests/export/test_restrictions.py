import pytest

from lexweave.export.restrictions import against_the_inputs
from xml_dictionaries import pair, table


@pytest.mark.parametrize("second", [{"direction": "LR"}, {"direction": "both", "weight": "1.5"}])
def test_a_pair_goes_against_an_entry_that_is_one_way_or_outweighed(second):
    inputs = table(
        pair("house", "casa"),
        pair("maison", "casa", languages=("fra", "spa"), direction="both"),
        pair("case", "casa", languages=("fra", "spa"), **second),
    )
    pairs = table(*(pair("house", word, languages=("eng", "fra")) for word in ("maison", "case")))
    forward, backward = against_the_inputs(pairs, inputs)
    assert (forward.tolist(), backward.tolist()) == ([False, True], [False, False])
