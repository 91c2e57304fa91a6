"""`lexweave demo`."""

from lexweave.cli.bars import shown_progress
from lexweave.cli.terminal import command, say, say_table
from lexweave.evaluation import demo as showing
from lexweave.evaluation.model import METHOD_NAMES
from lexweave.evaluation.sample import sample_folder

INTRODUCTION = """
lexweave has just inferred English-French from {dictionaries} dictionaries that join the two languages to Bulgarian,
Finnish, Greek, Japanese and Polish. None of them is English-French.

The obvious way, plain pivoting, pairs any two words that share a translation. It goes wrong when the shared word has
several meanings. Here are some common nouns as lexweave writes them: sense by sense, the usual translation first."""

SCORE = """
Held-out score on {words} common nouns, against FreeDict's English-French dictionary, which no method saw. It lists only
the main translations, so many right rows count as wrong. Pivoting's first answer is just the first in the alphabet.
OTIC is the classic improvement on pivoting.
"""

CREDIT = """
The dictionaries are by Wiktionary's contributors, through DBnary and WikDict (CC BY-SA 3.0), and FreeDict's (GPL 2+).
data/README.md, which is installed with lexweave's licences, has the full credit and the rules that chose these words.
"""

MEASURES = {"first_right": "first answer right", "rows_right": "rows right", "recall": "translations found"}


def demo() -> None:
    """Infer English-French from a small sample, beside plain pivoting. Needs no network and writes no output."""
    with shown_progress() as progress:
        shown = showing.demo(progress)
    say(INTRODUCTION.format(dictionaries=shown.dictionaries))
    for word in shown.words:
        say(f"\n{word.word}")
        for number, (definition, translations) in enumerate(word.senses, 1):
            say(f"  {number}. {', '.join(translations):<22} {definition}".rstrip())
        mistakes = ", ".join(f"{target} (via {pivot})" for target, pivot in word.mistakes)
        say(f"  Plain pivoting adds {word.dropped} more" + (f", such as {mistakes}." if mistakes else "."))
    result = shown.evaluation
    say(SCORE.format(words=result.judged_words))
    rows = [
        (METHOD_NAMES[method.method], *(f"{getattr(method, name):.3f}" for name in MEASURES), f"{method.rows:,}")
        for method in (result.scores, *result.baselines.values())
    ]
    say_table(("", *MEASURES.values(), "rows"), rows)
    say(CREDIT)
    say("Next, write a whole dictionary from another sample, or from a folder of your own:\n")
    say(f"  {command('run', sample_folder(), '--pair', showing.PAIR)}")
