"""Why a pair of words is, or is not, in the inferred dictionary."""

from dataclasses import astuple, dataclass, field
from itertools import chain, pairwise

from lexweave.consistency.certificate import Proof
from lexweave.decision.decide import SUGGESTED
from lexweave.dictionary.entries import BLANK, REJECTED, TRANSLATING, Row
from lexweave.dictionary.verdicts import judged_pairs
from lexweave.entries.result import VerdictsByHeadword
from lexweave.entries.ruling import ruling_of
from lexweave.explain.grounds import Ground, grounds_of
from lexweave.explain.paths import FARTHEST, Connection, are_linked, connection_of
from lexweave.explain.terms import Term, Tied, facts_about, terms_of, tied_to
from lexweave.graph.words import Word, absence, word_at
from lexweave.workflow.citations import Citation
from lexweave.workflow.inference import Inference
from lexweave.workflow.outcome import AcceptedByPair, Outcome, status_of

PATHS = 8

PROOFS = {
    Proof.NONE: "This decision is not proven optimal.",
    Proof.CLAMPED: "The answer was fixed before solving, by a verdict, an existing entry or the one-to-one rule.",
    Proof.DOMINANCE: "Proven optimal: its own evidence outweighs all its rivals and allies together.",
    Proof.CERTIFICATE: "Proven optimal: its group of tied candidates has only one best set of decisions.",
    Proof.PARTIAL_CERTIFICATE: "Proven optimal: every set of decisions that differs here scores lower.",
    Proof.EXHAUSTION: "Proven optimal: every set of decisions on its group of tied candidates was tried.",
    Proof.ROOF_DUALITY: "Proven optimal: a flow along its ties shows that no best set of decisions differs here.",
}


@dataclass(frozen=True)
class Step:
    to: Word
    by: str  # "dictionary", or "spelling" between words that merely look the same
    rows: list[Citation]


@dataclass
class Explanation:
    source: Word
    target: Word
    status: str
    reasons: list[str] = field(default_factory=list)
    sense: int | None = None  # as in the output
    definition: str | None = None
    cue: str | None = None
    grounds: list[Ground] = field(default_factory=list)  # the evidence in plain words
    listed_in: list[Citation] = field(default_factory=list)
    rests_on: str | None = None  # "pivot", "longer paths", "distant paths", "spelling" or "suggestion"
    paths: list[list[Step]] = field(default_factory=list)  # each from the source word
    pivots: list[Word] = field(default_factory=list)
    three_link_paths: int = 0
    opposing_languages: list[str] = field(default_factory=list)
    # The rest is known only of a pair that was scored.
    confidence: float | None = None
    threshold: float | None = None
    log_odds: float | None = None
    evidence: list[Term] = field(default_factory=list)
    ties: list[Tied] = field(default_factory=list)
    proof: str | None = None
    certificate: str | None = None


def explain(
    inference: Inference,
    source: str,
    target: str,
    verdicts: VerdictsByHeadword,
    most_paths: int = PATHS,
    sense_key: str | None = None,
) -> Explanation:
    """Return why two normalised words are, or are not, a pair: in one sense, or else in that where they do best."""
    graph, outcome = inference.graph, inference.outcome
    rows = [row for row in inference.entry(source, verdicts).rows if row["target"] == target and row["status"] != BLANK]
    row = min(rows, key=lambda row: _precedence(row, sense_key), default=None)
    accepted = ruling_of(row) if row else None
    words = Word(inference.source_lang, source), Word(inference.target_lang, target)
    one, other = (graph.find(word.language, word.spelling) for word in words)
    if outcome and row and row["candidate"] is not None:
        one = int(outcome.words[0][row["candidate"]])
    elif one is not None and other is not None:
        one = max(graph.find_all(*astuple(words[0])), key=lambda word: are_linked(graph, word, other))
    if one is None or other is None:
        return _unknown(inference, words, accepted)
    place, listed = outcome.place(one, other) if outcome else None, are_linked(graph, one, other)
    explanation = Explanation(*words, status_of(outcome, place, listed, accepted))
    connection = connection_of(graph, one, other)
    _add_paths(explanation, inference, one, other, connection, most_paths)
    if outcome and place is not None and outcome.was_scored(place):
        explanation.evidence = terms_of(outcome, place, facts_about(inference, one, other, connection))
        explanation.ties = tied_to(outcome, place, _accepted_by_pair(inference, verdicts))
        explanation.confidence = float(outcome.confidence[place])
        explanation.threshold = float(outcome.thresholds[place])
        explanation.log_odds, proof = float(outcome.decided.log_odds[place]), Proof(outcome.decided.proof[place])
        explanation.proof, explanation.certificate = proof.name.lower().replace("_", " "), PROOFS[proof]
    if row and row["status"] in TRANSLATING and row["sense"]:
        explanation.sense, explanation.definition, explanation.cue = int(row["sense"]), row["definition"], row["cue"]
    explanation.rests_on = _rests_on(connection, proposed=bool(explanation.evidence), listed=listed)
    if outcome and place is not None and outcome.decided.basis[place] == SUGGESTED and not listed:
        explanation.rests_on = "suggestion"
    reasons = (
        _why_status(explanation, outcome),
        _pending_verdict(explanation, outcome, place),
        _why_basis(explanation, connection),
    )
    explanation.reasons = list(filter(None, reasons))
    explanation.grounds = grounds_of(graph, (one, other), connection, explanation.evidence, explanation.ties)
    return explanation


def _precedence(row: Row, sense_key: str | None) -> tuple[bool, bool, bool, float]:
    return (
        row["sense_key"] != sense_key and bool(sense_key),
        row["status"] not in TRANSLATING,
        row["status"] != REJECTED,
        -(row["confidence"] or 0),
    )


def _accepted_by_pair(inference: Inference, verdicts: VerdictsByHeadword) -> AcceptedByPair:
    judged = judged_pairs((inference.source_lang, inference.target_lang), chain.from_iterable(verdicts.values()))
    return {words: verdict.accepted for words, verdict in judged.items()}


def _unknown(inference: Inference, words: tuple[Word, Word], accepted: bool | None) -> Explanation:
    reasons = [
        absence(inference.graph, word.language, word.spelling, partner.language)
        for word, partner in (words, words[::-1])
        if inference.graph.find(word.language, word.spelling) is None
    ]
    if accepted is None:
        return Explanation(*words, "unknown word", reasons)
    status = "accepted" if accepted else "rejected"
    return Explanation(*words, status, [f"You {status} it, and that holds whatever the inputs say.", *reasons])


def _add_paths(
    explanation: Explanation, inference: Inference, one: int, other: int, connection: Connection, most: int
) -> None:
    graph, paths = inference.graph, connection.best(one, other, most)
    links = {step for path in [(one, other), *paths] for step in pairwise(path) if are_linked(graph, *step)}
    rows = inference.citations.of(graph, links)

    def step(link: tuple[int, int]) -> Step:
        return Step(word_at(graph, link[1]), "dictionary" if link in links else "spelling", rows.get(link, []))

    explanation.listed_in = rows.get((one, other), [])
    explanation.paths = [[step(link) for link in pairwise(path)] for path in paths]
    explanation.pivots = [word_at(graph, pivot) for pivot in connection.pivots]
    explanation.three_link_paths = len(connection.detours)
    explanation.opposing_languages = [graph.languages[language] for language in connection.opposing]


def _rests_on(connection: Connection, proposed: bool, listed: bool) -> str | None:
    if len(connection.pivots):
        return "pivot"
    if len(connection.detours):
        return "longer paths"
    if connection.distant:
        return "distant paths"
    return "spelling" if (proposed or connection.by_spelling) and not listed else None


def _why_status(explanation: Explanation, outcome: Outcome | None) -> str:
    rows = ", ".join(map(str, explanation.listed_in)) or "an input"
    if explanation.status in ("accepted", "rejected"):
        listed = f" It is listed in {rows}, which a verdict does not change." if explanation.listed_in else ""
        return f"You {explanation.status} it, and that holds whatever the evidence says.{listed}"
    if explanation.status == "listed":
        return (
            f"It is already listed in {rows}, so it is no new entry. To judge it without itself, use `lexweave audit`."
        )
    if outcome is None:
        return "Nothing has been inferred for these two languages, so only the inputs can be shown."
    if explanation.confidence is None:
        return "It was never a candidate: neither word is among those that the other reaches best or looks most like."
    threshold = explanation.threshold or outcome.threshold
    reaches = explanation.confidence >= threshold
    below = "is just below" if round(explanation.confidence, 3) >= threshold else "is below"
    measure = f"confidence of {explanation.confidence:.3f} {'reaches' if reaches else below} the threshold of "
    measure += f"{threshold:g}" + " for the best candidate of a word or sense" * (threshold < outcome.threshold)
    if explanation.status == "filtered":
        return f"It was kept, but the filters leave it out of the output ({_filters(outcome)})."
    if (explanation.status == "kept") == reaches:
        return f"Its {measure}."
    if outcome.one_to_one:
        return f"Its {measure}, but each word may keep only one translation."
    return f"Its {measure}, but it was {explanation.status} with its rivals and allies, which are decided together."


def _filters(outcome: Outcome) -> str:
    filters = outcome.filters
    named = {
        f"only {', '.join(filters.pos)}": filters.pos,
        "no proper names": not filters.proper_names,
        "no multiwords": not filters.multiwords,
        f"a confidence of at least {filters.min_confidence:g}": filters.min_confidence,
    }
    return "; ".join(name for name, in_force in named.items() if in_force)


def _pending_verdict(explanation: Explanation, outcome: Outcome | None, place: int | None) -> str:
    """Return a remark if the output has yet to follow a verdict, or its withdrawal."""
    if outcome is None:
        return ""
    ruled = {"accepted": 1, "rejected": -1}.get(explanation.status, 0)
    clamp = 0 if place is None else int(outcome.decided.clamp[place])
    if ruled and ruled != (-1 if place is None else clamp):
        return "The verdict is newer than the output, which will follow it at the next update."
    if not ruled and clamp and explanation.status != "listed":
        return "A verdict on it has been withdrawn since the output was built. The next update decides afresh."
    return ""


def _why_basis(explanation: Explanation, connection: Connection) -> str:
    if explanation.rests_on == "suggestion":
        return "An outside table suggests it. The dictionaries alone would not keep it."
    if explanation.rests_on == "longer paths":
        return "The words share no translation. Paths of three links join them."
    if explanation.rests_on == "distant paths":
        spelling = next((term.log_odds for term in explanation.evidence if term.kind == "spelling"), 0)
        distance = f"the shortest dictionary path has {len(connection.distant[0]) - 1} links."
        if (connection.by_spelling or spelling > 0) and not explanation.listed_in:
            return f"It rests on spelling and on distant paths: {distance}"
        return f"The words are far apart: {distance}"
    nothing = f"dictionary path of up to {FARTHEST} links joins the words."
    if explanation.rests_on == "spelling":
        return f"It rests on spelling alone: no {nothing}"
    return "" if explanation.rests_on else f"No {'other ' if explanation.listed_in else ''}{nothing}"
