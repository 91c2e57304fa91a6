import pytest

from lexweave.errors import LexweaveError
from lexweave.project.freedict.catalogue import Offer
from lexweave.project.freedict.choice import choose
from lexweave.project.pairs import named_pair

CATALOGUE = {
    "eng-fra": 80, "fra-eng": 80,
    "eng-deu": 900, "deu-eng": 900, "deu-fra": 500,
    "eng-swe": 500, "swe-fra": 300,
    "eng-pol": 300, "fra-pol": 300,
    "eng-lat": 30, "lat-fra": 30,
    "eng-hin": 5000,
    "kha-hin": 10,
    "fin-est": 10,
}  # fmt: skip


def chosen(pair, own=()):
    offers = [Offer(name, headwords, "", 0, "") for name, headwords in CATALOGUE.items()]
    sizes = {frozenset(name.split("-")): size for name, size in dict(own).items()}
    choice = choose(named_pair(pair), offers, sizes)
    return ["-".join(route) for route in choice.routes], {offer.name for offer in choice.offers}


def test_the_direct_dictionaries_and_the_three_largest_pivots_are_chosen():
    routes, names = chosen("en-fr")
    assert routes == ["deu", "swe", "pol"]
    assert names == CATALOGUE.keys() - {"eng-lat", "lat-fra", "eng-hin", "kha-hin", "fin-est"}


def test_a_lexicon_with_one_gloss_language_also_gets_longer_routes():
    assert chosen("gyr-fra", {"gyr-eng": 20})[0] == ["eng", "eng-deu", "eng-swe"]
    assert chosen("fra-gyr", {"gyr-eng": 20})[0] == ["eng", "deu-eng", "swe-eng"]


def test_a_dictionary_of_the_users_is_put_to_work_and_not_fetched_again():
    routes, names = chosen("eng-fra", {"eng-lat": 40})
    assert routes == ["lat", "deu", "swe"] and "lat-fra" in names and "eng-lat" not in names


def test_a_distant_language_is_reached_through_two_pivots():
    assert chosen("kha-fra")[0][0] == "hin-eng"


@pytest.mark.parametrize(
    ("pair", "advice"), [("gyr-fra", "gyr-deu"), ("fra-est", "est-deu"), ("gyr-mue", "both codes")]
)
def test_a_pair_that_nothing_connects_is_told_what_would(pair, advice):
    with pytest.raises(LexweaveError, match=advice):
        chosen(pair)
