"""`lexweave demo`."""

import shlex

from lexweave.cli.terminal import say, say_table
from lexweave.evaluation.model import METHOD_NAMES

CREDIT = """\
The sample is cut from the dictionaries of Apertium's contributors (GPL 2 and 3), and from FreeDict's French-Italian,
by Wiktionary's contributors through DBnary and WikDict (CC BY-SA 3.0). data/README.md, which is installed with
lexweave's licences, gives the full credit."""


def demo() -> None:
    """Infer English-French from a small sample, and score a held-out pair. Needs no network and writes no output."""
    from lexweave.cli.bars import shown_progress
    from lexweave.evaluation.demo import HELD_OUT, INFERRED
    from lexweave.evaluation.demo import demo as run_demo
    from lexweave.evaluation.sample import sample_folder

    with shown_progress() as progress:
        shown = run_demo(progress)
    say(f"\n{shown.dictionaries} small dictionaries, none of them {INFERRED}, give {shown.pairs:,} new pairs.")
    say("Here are the surest of those that look unalike, and of those that no single pivot joins:\n")
    rows = [
        (
            example.source,
            example.target,
            example.pos,
            f"{example.confidence:.3f}",
            ", ".join(f"{word} ({language})" for language, word in example.pivots[:3]) or example.basis,
        )
        for example in shown.examples
    ]
    say_table(("English", "French", "part of speech", "confidence", "through"), rows)
    result = shown.evaluation
    say(f"\nHeld-out score: {HELD_OUT} ({result.gold_pairs:,} pairs) is hidden, and inferred from the others.\n")
    scores = [
        (METHOD_NAMES[system.method], *(f"{value:.3f}" for value in (system.precision, system.recall, system.f1)))
        for system in (result.scores, *result.baselines.values())
    ]
    say_table(("", "precision", "recall", "F1"), scores)
    say("\nEvery word of the sample has a Catalan translation, so recall is higher here than on whole dictionaries.")
    say(f"\n{CREDIT}\n")
    say(f"To write the whole dictionary: lexweave run {shlex.quote(str(sample_folder()))} --pair {INFERRED}")
