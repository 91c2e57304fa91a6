"""An audit's findings in words, with the rows to correct."""

from dataclasses import dataclass

import numpy as np

from lexweave.audit.contradictions import Audited, Partners
from lexweave.workflow.citations import Citation
from lexweave.workflow.inference import Inference


@dataclass(frozen=True)
class Alternative:
    word: str
    confidence: float


@dataclass(frozen=True)
class Suspect:
    source: str
    target: str
    suspicion: float
    confidence: float  # with the entry left out
    better_target: Alternative | None
    better_source: Alternative | None
    rows: list[Citation]


@dataclass(frozen=True)
class Findings:
    entries: int
    supported: int
    contradicted: int  # of the others, the graph says too little
    suspects: list[Suspect]  # the contradicted entries, the most suspect first


def findings_of(inference: Inference, audited: Audited) -> Findings:
    graph = inference.graph
    order = np.argsort(-audited.suspicion, kind="stable")[: np.count_nonzero(audited.suspicion)]
    links = list(zip(audited.source[order].tolist(), audited.target[order].tolist(), strict=True))
    rows = inference.citations.of(graph, links)
    sides = audited.better_target, audited.better_source
    step = 1 if inference.source_lang < inference.target_lang else -1  # the audit works from the first in the alphabet

    def alternative(partners: Partners, entry: int) -> Alternative | None:
        word = partners.word[entry]
        return Alternative(graph.spelling_of(word), float(partners.confidence[entry])) if word >= 0 else None

    def suspect(entry: int, link: tuple[int, int]) -> Suspect:
        source, target = map(graph.spelling_of, link[::step])
        better_target, better_source = (alternative(partners, entry) for partners in sides[::step])
        suspicion, confidence = float(audited.suspicion[entry]), float(audited.confidence[entry])
        return Suspect(source, target, suspicion, confidence, better_target, better_source, rows[link])

    return Findings(len(audited.source), int(audited.supported.sum()), len(order), list(map(suspect, order, links)))
