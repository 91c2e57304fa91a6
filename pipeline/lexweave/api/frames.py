"""Makes the data frames of a pair's candidates."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from pandas import DataFrame, concat

from lexweave.dictionary.entries import DROPPED, TRANSLATING, has_status
from lexweave.evidence.features import Features
from lexweave.text.columns import index_in, strings, take, to_numpy

_COLUMNS = ["source", "target", "source_pos", "target_pos", "confidence", "status", "basis", "sense_key"]


def candidate_frame(rows: pa.Table, features: Features) -> DataFrame:
    """Return the first of the entries' rows for each candidate, with its features."""
    frame = take(rows, to_numpy(rows["candidate"].is_valid())).select([*_COLUMNS, "candidate"]).to_pandas()
    frame = frame.drop_duplicates("candidate", ignore_index=True)
    scored = frame.pop("candidate").loc[lambda place: place < features.values.shape[1]]
    values = features.values.T[scored.to_numpy()] / np.float32(255)
    frame = concat([frame, DataFrame(values, scored.index, features.names)], axis=1)
    frame.attrs["kinds"] = dict(zip(features.names, features.kinds, strict=True))
    return frame


def top_frame(rows: pa.Table, words: Sequence[str], k: int) -> DataFrame:
    """Return each word's translations as its entry orders them, and then its other candidates by confidence."""
    place = index_in(rows["source"], strings(words))
    wanted = (place >= 0) & has_status(rows, *TRANSLATING, DROPPED)
    frame = take(rows, wanted).select(_COLUMNS).to_pandas()
    doubt = np.where(frame["status"] == DROPPED, 2 - frame["confidence"], 0)
    frame = frame.iloc[np.lexsort((doubt, place[wanted]))].drop_duplicates(["source", "target"])
    frame.insert(2, "rank", frame.groupby("source").cumcount() + 1)
    return frame[frame["rank"] <= k].reset_index(drop=True)
