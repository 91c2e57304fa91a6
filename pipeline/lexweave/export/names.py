"""Completes the tags of two names, in the way in which the inputs tag the names of each language.

Languages differ most here: one has `Roma<np><loc>`, and another `Roma<np><top><f><sg>`.
"""

from collections import Counter

import pyarrow as pa
import pyarrow.compute as pc

from lexweave.dictionary.symbols import GENDERS, NUMBERS, SIMILAR_KINDS, split_tags
from lexweave.export.occurrences import SIDES
from lexweave.formats.apertium.inflection import gender_of, number_of
from lexweave.formats.apertium.strings import Tags
from lexweave.text.columns import string

_USUAL_SHARE = 0.1  # tags that are rarer than this among their rivals are taken for strays


class NameTags:
    """Holds what the inputs show of one language's names."""

    def __init__(self, inputs: pa.Table, language: str) -> None:
        rows = Counter[tuple[Tags, Tags]]()
        for side, other in SIDES:
            names = pc.and_(
                pc.equal(inputs[f"{side}_lang"], string(language)),
                pc.equal(inputs[f"{side}_pos"], string("properNoun")),
            )
            columns = inputs.select([f"{side}_tags", f"{other}_tags"]).filter(names).columns
            rows.update(zip(*(map(split_tags, column.to_pylist()) for column in columns), strict=True))
        self._kinds, self._gendered = Counter[str](), Counter[Tags]()
        lacking = Counter[object]()
        for (tags, partner), count in rows.items():
            self._kinds[_kind(tags)] += count
            if gender_of(tags):
                self._gendered[tags] += count
            for feature in (gender_of, number_of) if _kind(tags) else ():
                lacking[feature] += -count if feature(tags) else count * bool(feature(partner))
        self.lacks_gender, self.lacks_number = lacking[gender_of] > 0, lacking[number_of] > 0
        self._known = self.lacks_gender or self._kinds[""] < (1 - _USUAL_SHARE) * rows.total()

    def with_kind(self, tags: Tags, partner: Tags) -> Tags:
        """Return the tags with a kind: the partner's if none is stated, or the closest that this language has."""
        if len(tags) > 1 or not (self._known and (kind := _kind(partner))):
            return tags
        kinds = (kind, *SIMILAR_KINDS.get(kind, ()))
        least = _USUAL_SHARE * max(self._kinds[kind] for kind in kinds)
        return (*tags, next(kind for kind in kinds if self._kinds[kind] >= least))

    def with_agreement(self, tags: Tags, partner: Tags, other: "NameTags") -> Tags:
        """Add the gender and number that cannot be copied: the partner's if they are usual, or the commonest."""
        if self.lacks_gender or not _kind(tags) or number_of(tags):
            return tags
        if not (other.lacks_gender or other.lacks_number or len(partner) > len(tags)):
            return tags
        fuller = {option: count for option, count in self._gendered.items() if option[: len(tags)] == tags}
        borrowed = tags + partner[len(tags) :]
        least = _USUAL_SHARE * max(fuller.values(), default=0)
        usual = [option for option, count in fuller.items() if count >= least]
        return max(
            usual, key=lambda option: (option == borrowed, len(option), fuller[option], option), default=borrowed
        )


def complete_names(left: Tags, right: Tags, languages: tuple[NameTags, NameTags]) -> tuple[Tags, Tags]:
    first, second = languages
    left, right = first.with_kind(left, right), second.with_kind(right, left)
    left, right = first.with_agreement(left, right, second), second.with_agreement(right, left, first)
    return _without_lone_number(left, right, second), _without_lone_number(right, left, first)


def _without_lone_number(tags: Tags, partner: Tags, language: NameTags) -> Tags:
    """Drop a number that the partner has too but does not state, so that it is copied."""
    copied = tags[-1] in NUMBERS and _kind(partner) and not number_of(partner) and not language.lacks_number
    return tags[:-1] if copied else tags


def _kind(tags: Tags) -> str:
    return tags[1] if len(tags) > 1 and tags[1] not in GENDERS and tags[1] not in NUMBERS else ""
