import pytest

from lexweave.errors import LexweaveError
from lexweave.project.catalogues.choice import choose
from lexweave.project.catalogues.offers import Offer, under_codes
from lexweave.project.pairs import named_pair

CATALOGUE = {  # headwords and megabytes
    "eng-fra": (8_000, 0.2), "fra-eng": (8_000, 0.2),
    "eng-deu": (460_000, 20), "deu-eng": (500_000, 21), "deu-fra": (44_000, 3),
    "eng-swe": (50_000, 2), "swe-fra": (30_000, 1),
    "eng-pol": (16_000, 0.6), "fra-pol": (17_000, 0.6),
    "eng-lat": (300, 0.1), "lat-fra": (300, 0.1),
    "swh-eng": (2_600, 0.1), "swh-pol": (1_300, 0.1),
    "eng-hin": (25_000, 1),
    "kha-hin": (1_000, 0.1),
    "fin-est": (1_000, 0.1),
}  # fmt: skip


def chosen(pair, own=(), **changed):
    listed = CATALOGUE | {name.replace("_", "-"): figures for name, figures in changed.items()}
    offers = [Offer(name, name, headwords, "", int(size * 1e6), "0") for name, (headwords, size) in listed.items()]
    sizes = {frozenset(name.split("-")): size for name, size in dict(own).items()}
    choice = choose(named_pair(pair), under_codes(offers, named_pair(pair).languages), sizes)
    return {"-".join(route) for route in choice.routes}, {offer.name for offer in choice.offers}


def test_the_direct_dictionaries_and_the_useful_pivots_are_chosen():
    routes, names = chosen("en-fr")
    assert {"swe", "pol"} <= routes and {"eng-fra", "fra-eng"} <= names
    assert not names & {"eng-lat", "lat-fra", "eng-hin", "kha-hin", "fin-est"}


def test_a_poor_route_is_not_worth_many_megabytes():
    routes, names = chosen("sw-fr")
    assert {"eng", "pol"} <= routes and not names & {"eng-deu", "deu-eng"}


def test_a_large_download_is_worth_it_where_it_is_the_only_route():
    assert len(chosen("hin-deu", deu_fra=(1, 3))[1] & {"eng-deu", "deu-eng"}) == 1


def test_of_two_equal_dictionaries_the_smaller_download_is_chosen():
    for small, large in (("eng_deu", "deu_eng"), ("deu_eng", "eng_deu")):
        names = chosen("hin-deu", **{small: (400_000, 10), large: (400_000, 90)})[1]
        assert names & {"eng-deu", "deu-eng"} == {small.replace("_", "-")}


def test_a_lexicon_with_one_gloss_language_also_gets_longer_routes():
    assert {"eng", "eng-swe"} <= chosen("gyr-fra", {"gyr-eng": 2000})[0]
    assert {"eng", "swe-eng"} <= chosen("fra-gyr", {"gyr-eng": 2000})[0]


def test_a_dictionary_of_the_users_is_put_to_work_and_not_fetched_again():
    routes, names = chosen("eng-fra", {"eng-lat": 40_000}, lat_fra=(20_000, 1))
    assert "lat" in routes and "lat-fra" in names and "eng-lat" not in names


def test_a_distant_language_is_reached_through_two_pivots():
    assert "hin-eng" in chosen("kha-fra")[0]


@pytest.mark.parametrize(
    ("pair", "advice"), [("gyr-fra", "gyr-deu"), ("fra-est", "est-deu"), ("gyr-mue", "both codes")]
)
def test_a_pair_that_nothing_connects_is_told_what_would(pair, advice):
    with pytest.raises(LexweaveError, match=advice):
        chosen(pair)
