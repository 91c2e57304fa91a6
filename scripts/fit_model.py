"""Fit the scorer's built-in model. Run it after any change to the candidates or the features.

    python scripts/fit_model.py TRAINING WORDNETS TREEBANKS [--examples FILE]

TRAINING holds the sets apertium, wikdict and freedict of scripts/debian_dictionaries.py. WORDNETS is the folder `wns`
of omwn/omw-data, and TREEBANKS holds the .conllu files of the Parallel Universal Dependencies treebanks.
scripts/model_inputs.sha256 pins every file that is read, and docs/method.md says where each comes from.

Dictionaries and witnesses each judge only some candidates, and disagree. So teachers first learn from both. They then
label every candidate, and the model learns from those labels.
"""

import argparse
import pickle
import sys
from pathlib import Path

import numpy as np
from training_cases import DRAWS, Observed, Observer, feature_means
from witnesses import TREEBANKS, WORDNETS, wordnet_files

from lexweave.arrays import probability
from lexweave.compiled import Array
from lexweave.evidence.features import mirrored
from lexweave.evidence.paths import LIGHTEST
from lexweave.evidence.ties import LEAST_TIED, Ties, surprises
from lexweave.scorer.fitting import Examples, Fitted, fit_network
from lexweave.scorer.model import ANSWERS, BUILT_IN, Model, save_model
from lexweave.scorer.network import Labelled, Network, predict, untrained
from lexweave.scorer.regression import logistic_regression
from lexweave.store.files import file_digest

PINS = Path(__file__).with_name("model_inputs.sha256")
TEACHERS = 8
EPOCHS = 6  # for a teacher. The model has twice as many, since its labels have less noise to overfit
RATE = 0.005
# Dictionaries and wordnets disagree. The first lack loose synonyms, and the second lack rare words.
ONLY_LISTED, ONLY_ATTESTED = 0.55, 0.4  # how right a pair is that only one of the two has
UNWITNESSED = 0.7  # the weight of an example that only a dictionary judges
TRANSLATOR = 2  # the weight of a pair that translators used repeatedly
# What a right pair with a pivot counts for, against a wrong one, where one dictionary is all that is known of a
# language. A hidden dictionary lacks many right pairs, and there nothing else can confirm them.
WITH_ONLY_PIVOT = 2.8
FOR_SENSE = 1.15  # likewise for a lexicon's sense
POWERS = (1.8, 2.5, 1.8)  # of a link's weight, by which the odds of being right, usual and attested are multiplied
SURE = 2  # log-odds of being right, at which the witnesses alone say how sure a pair is
SENSE = 2  # the weight of an example from a lexicon, since those are few
VOTED = 0.8  # the weight of the witnesses' choice of the usual word, where one occurrence in a text has 1


def feature(part: Observed, name: str) -> Array:
    """Return one feature of each candidate, from 0 to 1."""
    return part.rows[:, part.names.index(name)] / 255


def pooled(*opinions: tuple[Array | float, Array]) -> tuple[Array, Array]:
    """Return the weighted mean of several (truth, weight), and the weights' sum."""
    total = sum(weight for _, weight in opinions)
    return sum(truth * weight for truth, weight in opinions) / np.maximum(total, 1e-9), total


def with_odds_times(factor: Array, truth: Array, weight: Array) -> tuple[Array, Array]:
    """Return the truth and weight from which a network learns odds that are greater by this factor."""
    scale = truth * factor + 1 - truth
    return truth * factor / scale, weight * scale


def right(part: Observed) -> tuple[Array, Array]:
    """Return how right each candidate is, and the weight of that answer."""
    is_judged, listed = ~np.isnan(part.listed), np.nan_to_num(part.listed)
    is_witnessed, attested = part.most_votes > 0, part.votes > 0
    both = np.where(attested, np.maximum(listed, ONLY_ATTESTED), listed * ONLY_LISTED)
    truth = np.select([is_judged & is_witnessed, is_judged], [both, listed], attested)
    truth = np.where(feature(part, "listed"), (1 + truth) / 2, truth)
    is_used = (part.used >= 0.1) & (part.used * part.occurrences > 1.5)
    is_isolated = feature(part, "source_isolated") + feature(part, "target_isolated") > 0
    factor = np.where(is_isolated & (feature(part, "pivots") > 0), WITH_ONLY_PIVOT, 1)
    factor = np.where(feature(part, "source_is_sense"), FOR_SENSE, factor)
    opinions = (truth, np.where(is_witnessed, 1, is_judged * UNWITNESSED)), (1, TRANSLATOR * is_used)
    return with_odds_times(factor, *pooled(*opinions))


def usual(part: Observed) -> tuple[Array, Array]:
    """Return how near each candidate comes to its word's most used or most attested translation, and the weight."""
    _, word = np.unique(part.word, return_inverse=True)
    most_used = np.zeros(len(word))
    np.maximum.at(most_used, word, part.used)
    occurrences = np.minimum(part.occurrences, 30) * (most_used[word] > 0.05)
    by_text = part.used / np.maximum(most_used[word], 0.1), occurrences**0.6
    by_votes = (part.votes > 1) * part.votes / np.maximum(part.most_votes, 1), VOTED * (part.most_votes > 0)
    return pooled(by_text, by_votes)


def attested(part: Observed) -> tuple[Array, Array]:
    """Return whether a witness lists each candidate, and whether its word has enough witnesses to say."""
    return 1.0 * (part.votes > 0), 1.0 * (part.most_votes > 0)


def examples_of(part: Observed) -> Examples:
    """Return the candidates with a teacher's three answers. A light link lowers the odds of each."""
    link_weight = LIGHTEST ** (1 - feature(part, "link_weight"))
    answers = [
        with_odds_times(link_weight**power, *answer(part))
        for answer, power in zip((right, usual, attested), POWERS, strict=True)
    ]
    truth, weight = (np.column_stack(columns).astype(np.float32) for columns in zip(*answers, strict=True))
    weight *= np.where(feature(part, "source_is_sense"), SENSE, 1)[:, None]
    known = weight.any(1)
    return Examples(part.names, Labelled(part.rows[known], truth[known], weight[known]), part.word[known])


def taught(part: Observed, teachers: list[Network]) -> Examples:
    """Return the candidates with the teachers' two answers.

    Whether a pair is right is read from both its sides. The likelier it is, the more the witnesses count: they attest
    many a loose synonym that no lexicographer would give, but they best tell a sure pair from a likely one.
    """
    values, is_sense = np.ascontiguousarray(part.rows.T), feature(part, "source_is_sense") > 0
    (forward, is_usual, is_attested), (backward, _, _) = (
        np.mean([predict(teacher, part.names, rows) for teacher in teachers], 0)
        for rows in (values, values[mirrored(part.names)])
    )
    both = (forward + backward) / 2
    is_right = np.where(is_sense, forward, both + np.clip(both / SURE, 0, 1) * (is_attested - both))
    truth = probability(np.column_stack([is_right, is_usual]))
    return Examples(part.names, Labelled(part.rows, truth, np.ones_like(truth) * (1 + is_sense[:, None])), part.word)


def fitted_to(parts: list[Examples], epochs: int, seed: int = 0) -> Fitted:
    """Return a new network that has learnt these examples."""
    sample = np.concatenate([part.labelled.rows[::20] for part in parts])
    return fit_network(untrained(parts[0].names, sample, parts[0].labelled.truth.shape[1], seed), parts, epochs, RATE)


def tie_weights(network: Network, observed: list[Observed]) -> Array:
    """Return, for each kind of tie, what the truth about one candidate adds to the log-odds of another."""
    columns = []
    for part in observed:
        log_odds, judged = predict(network, part.names, part.rows.T)[0], ~np.isnan(part.listed)
        chance = probability(log_odds)
        live = judged & (chance >= LEAST_TIED)
        ties = Ties(*(column[live[part.ties.first] & live[part.ties.second]] for column in part.ties))
        surprise = surprises(ties, np.where(judged, part.listed - chance, 0))
        columns.append([column[surprise.any(1)] for column in (surprise, part.listed, log_odds)])
    surprise, truth, log_odds = map(np.concatenate, zip(*columns, strict=True))
    # The last input takes up the difference between being right and being listed.
    return logistic_regression(np.column_stack([surprise, np.ones(len(truth))]), truth, log_odds)[:-1]


def digests_of(training: Path, wordnets: Path, treebanks: Path) -> str:
    """Return a line for each input file, as sha256sum writes it."""
    files = [path for name in DRAWS for path in sorted((training / name).iterdir())]
    files += [path for kind in ("data", "wikt") for code in WORDNETS for path in wordnet_files(wordnets, kind, code)]
    files += [treebanks / f"{code}_pud-ud-test.conllu" for code in TREEBANKS.values()]
    return "".join(f"{file_digest(path)}  {path.name}\n" for path in files)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs=3, metavar="FOLDER")
    parser.add_argument(
        "--examples", type=Path, help="keep the features in this file, and take them from it if it exists"
    )
    parser.add_argument("--repin", action="store_true", help="accept other inputs than the pinned ones, and pin them")
    options = parser.parse_args()
    digests = digests_of(*options.folders)
    if options.repin:
        PINS.write_text(digests, "utf-8")
    if other := {line.split()[1] for line in set(digests.splitlines()) ^ set(PINS.read_text("utf-8").splitlines())}:
        sys.exit(f"These inputs are not the pinned ones: {', '.join(sorted(other))}. --repin accepts them.")
    if options.examples and options.examples.exists():
        observed = pickle.loads(options.examples.read_bytes())
    else:
        observed = [part for part in Observer(*options.folders) if len(part.rows)]
        if options.examples:
            options.examples.write_bytes(pickle.dumps(observed))
    parts = list(map(examples_of, observed))
    teachers = [fitted_to(parts, EPOCHS, seed) for seed in range(TEACHERS)]
    fitted = fitted_to([taught(part, [teacher.network for teacher in teachers]) for part in observed], 2 * EPOCHS)
    losses = {
        "teacher": dict(zip((*ANSWERS, "attested"), teachers[0].loss_after.round(4).tolist(), strict=True)),
        "model": dict(zip(ANSWERS, fitted.loss_after.round(4).tolist(), strict=True)),
    }
    provenance = {
        "script": "scripts/fit_model.py",
        "inputs": {PINS.name: file_digest(PINS)},
        "inferences": len(observed),
        "examples": fitted.examples,
        "validation_loss": losses,
        "feature_means": feature_means(),
    }
    save_model(BUILT_IN, Model(fitted.network, tie_weights(fitted.network, observed)), provenance)
    print(f"{fitted.examples:,} examples from {len(observed)} inferences. Validation loss: {losses}")


if __name__ == "__main__":
    main()
