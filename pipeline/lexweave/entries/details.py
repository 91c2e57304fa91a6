"""Gives the translations what the inputs know of their words, and chooses each word's default."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.dictionary.directions import DIRECTIONS, defaults, direction_codes
from lexweave.dictionary.entries import ACCEPTED, KEPT, LISTED, has_status
from lexweave.dictionary.model import SIDES
from lexweave.dictionary.varieties import in_scripts, with_varieties
from lexweave.entries.order import priorities
from lexweave.export.carry import carry_details
from lexweave.export.restrictions import against_the_inputs
from lexweave.text.columns import (
    codes_of,
    from_numpy,
    index_in,
    lookup,
    named,
    numbers_in,
    single,
    string,
    take,
    to_numpy,
    with_columns,
)

HANDICAP = 0.25  # off its priority, for a default that would go against the inputs' one-way entries
_OF_HEADWORD = ("source_tags", "source_pronunciation", "source_inflections")


def with_details(rows: pa.Table, inputs: pa.Table, language_names: Iterable[str]) -> pa.Table:
    """Return the rows, in another order, with tags, labels, pronunciations and inflections for their translations."""
    is_new, is_listed = has_status(rows, KEPT, ACCEPTED), has_status(rows, LISTED)
    new = take(rows, is_new)
    varied = with_varieties(new, inputs)
    given = {name: pc.coalesce(new[name], varied[name]) for name in ("source_script", "source_label")}
    stated = pa.concat_tables([with_columns(varied, **given), take(rows, is_listed)])
    shown = carry_details(stated, inputs)
    for side in SIDES:
        shown = _with_known(shown, inputs, side, "pronunciation", SIDES)
    shown = _with_known(shown, inputs, "source", "inflections", ["source"])
    is_homonym = stated["homonym"].is_valid()  # what is known of its spelling may be true of another homonym
    shown = with_columns(shown, **{name: pc.if_else(is_homonym, stated[name], shown[name]) for name in _OF_HEADWORD})
    return in_scripts(pa.concat_tables([shown, take(rows, ~is_new & ~is_listed)]), language_names)


def _with_known(rows: pa.Table, inputs: pa.Table, side: str, detail: str, sides: Iterable[str]) -> pa.Table:
    """Fill in a detail of one side's words, from the inputs' rows with that part of speech if there are any."""
    parts = [
        inputs.select([own, f"{own}_pos", f"{own}_{detail}"])
        .filter(pc.and_(inputs[f"{own}_{detail}"].is_valid(), pc.equal(inputs[f"{own}_lang"], rows[f"{side}_lang"][0])))
        .rename_columns(["word", "pos", "value"])
        for own in sides
        if len(rows) and inputs[f"{own}_{detail}"].null_count < len(inputs)
    ]
    if not parts:
        return rows
    known = pa.concat_tables(parts).sort_by("value")  # so that the order of the inputs makes no difference
    keys = (
        pc.binary_join_element_wise(*columns, string("\t"))
        for columns in (rows.select([side, f"{side}_pos"]).columns, known.columns[:2])
    )
    place = index_in(*keys)
    if detail == "pronunciation":
        place = np.where(place < 0, index_in(rows[side], known["word"]), place)
    name = f"{side}_{detail}"
    return with_columns(rows, **{name: pc.coalesce(single(rows[name]), lookup(single(known["value"]), place))})


def with_directions(rows: pa.Table, inputs: pa.Table) -> pa.Table:
    """Make each word's first translation its default, unless the dictionary that is being extended translates it.

    The rows are in order. A verdict that names the usual translation holds even so.
    """
    is_new, is_listed = has_status(rows, KEPT, ACCEPTED), has_status(rows, LISTED)
    new, is_usual = take(rows, is_new), numbers_in(rows["usual"])[is_new] > 0
    ahead = np.where(to_numpy(new["lexicon"].is_valid()), -np.arange(len(new)), priorities(new))
    barred = against_the_inputs(new, inputs)
    taken = [index_in(new[side], take(rows[side], is_listed)) >= 0 for side in SIDES]
    forward, backward = (
        defaults(codes_of(new[side], new[f"{side}_pos"]), priority - HANDICAP * against, is_taken)
        for side, priority, against, is_taken in zip(
            SIDES, (ahead, numbers_in(new["reverse_priority"])), barred, (taken[0] & ~is_usual, taken[1]), strict=True
        )
    )
    directions = named(DIRECTIONS, direction_codes(forward, backward))
    return with_columns(rows, direction=pc.replace_with_mask(single(rows["direction"]), from_numpy(is_new), directions))
