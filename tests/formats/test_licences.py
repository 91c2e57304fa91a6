from itertools import combinations, permutations

import pytest

from lexweave.formats.licences import terms_of

WIKDICT = "Creative Commons Attribution-ShareAlike 3.0 Unported license"
FREEDICT = "GNU General Public License ver. 2.0 and any later version"


@pytest.mark.parametrize(
    ("stated", "licence"),
    [
        ([WIKDICT, "CC-BY-SA-3.0", "Creative Commons Attribution-Share Alike Licence (V3.0)"], "CC BY-SA 3.0"),
        ([WIKDICT, "CC BY-SA 4.0 or GFDL", "CC0-1.0"], "CC BY-SA 4.0"),
        ([WIKDICT, "Creative Commons Attribution 3.0 Unported License", "MIT"], "CC BY-SA 3.0"),
        ([WIKDICT, "https://creativecommons.org/licenses/by/4.0/"], "CC BY-SA 4.0"),
        ([FREEDICT, "GPL-2.0+", "public domain"], "GPL-2.0-or-later"),
        ([FREEDICT, "GNU General Public License ver. 3.0 or any later version"], "GPL-3.0-or-later"),
        ([FREEDICT, "GPL-2.0-only"], "GPL-2.0"),
        ([FREEDICT, "GPLv3"], "GPL-3.0"),
        ([FREEDICT, "CC BY-SA 4.0"], "GPL-3.0"),
        (["CC BY 4.0", "CC BY-NC 4.0"], "CC BY-NC 4.0"),
        (["Ask the village council"] * 2, "Ask the village council"),
    ],
)
def test_the_licence_that_every_source_allows(stated, licence):
    assert {terms_of(order).statement for order in permutations(stated)} == {f"Licence: {licence}"}


@pytest.mark.parametrize(
    "stated",
    [
        *combinations([WIKDICT, FREEDICT, "CC BY-NC-SA 4.0", "GFDL 1.3", "CC BY-ND 4.0"], 2),
        ("GPL-2.0-only", "GPL-3.0-or-later"),
        ("CC BY-SA 4.0", "CC BY-NC 4.0"),
        (WIKDICT, FREEDICT, ""),
    ],
)
def test_licences_that_do_not_combine(stated):
    terms = terms_of(stated)
    assert "do not combine" in terms.statement
    assert not terms.licence


@pytest.mark.parametrize("other", ["", "Ask first", "AGPL-3.0", "GNU Lesser General Public License 3", "GPL; CC0"])
def test_no_licence_is_claimed_beside_terms_that_are_unstated_or_not_understood(other):
    terms = terms_of([FREEDICT, other])
    assert (terms.licence, terms.forbidden) == ("", False)
    assert not terms_of([terms.statement]).url
