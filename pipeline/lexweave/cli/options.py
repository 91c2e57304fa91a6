"""Options that several commands share."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from lexweave.errors import LexweaveError
from lexweave.formats.registry import WRITABLE
from lexweave.project.settings import CONSISTENCIES, DEFAULT_THRESHOLD, FIRST_CHOICE_THRESHOLD, METHODS
from lexweave.project.source_options import items, parts_of_speech
from lexweave.text.languages import language_code
from lexweave.text.spelling import normalise
from lexweave.workers import Workers

PAIR = typer.Option("--pair", metavar="SRC-TGT", help="The pair to infer, such as eng-fra, or `all`. Repeatable.")
WorkspaceOption = Annotated[Path, typer.Option("--workspace", metavar="DIR", help="Where outputs and checkpoints go.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
AlphabetOption = Annotated[
    str | None, typer.Option(metavar="LETTERS", help="The headwords' letters in order, for html: 'a b c ch d'.")
]
ModelOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A model from `lexweave fit`. Default: the built-in one.")
]
EvidenceOption = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="A table of outside translations, such as `suggest` writes. Repeatable."),
]
PairArgument = Annotated[str, typer.Argument(metavar="PAIR", help="The two languages, such as eng-fra.")]
PathsArgument = Annotated[list[Path], typer.Argument(metavar="PATH...", help="Dictionaries, or folders of them.")]


def typed_word(word: str) -> str:
    """Return a word from the command line as the dictionaries spell theirs."""
    return normalise(word.encode(errors="replace").decode())


def expands(**groups: Callable[..., Any]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Give a command, or a group of options, whole groups of options.

        @expands(options=source_options, filters=filter_options)
        def convert(source: Path, *, options: SourceOptions, filters: dict[str, Any]) -> None: ...

    Each named parameter is replaced by the parameters of its function, and receives that function's result.
    """
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        def expanded(**values: Any) -> Any:
            built = {name: group(**{key: values.pop(key) for key in members[name]}) for name, group in groups.items()}
            return command(**values, **built)

        own = [value for name, value in inspect.signature(command).parameters.items() if name not in groups]
        parameters = own + [value for group in members.values() for value in group.values()]
        expanded.__name__, expanded.__doc__ = command.__name__, command.__doc__
        expanded.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        expanded.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        return expanded

    return decorate


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


_THRESHOLD_HELP = (
    f"The confidence that a pair needs. Default: {DEFAULT_THRESHOLD}, or {FIRST_CHOICE_THRESHOLD} for a word's best."
)


def _choice(values: tuple[str, ...], help: str) -> Any:
    return typer.Option(metavar="|".join(values), help=f"{help} Default: {values[0]}.", show_default=False)


def settings_options(
    *,
    threshold: Annotated[
        float | None,
        typer.Option(
            metavar="P",
            help=_THRESHOLD_HELP,
        ),
    ] = None,
    method: Annotated[str | None, _choice(METHODS, "How to find and score candidates.")] = None,
    consistency: Annotated[str | None, _choice(CONSISTENCIES, "How to decide between them.")] = None,
    one_to_one: Annotated[
        bool | None, typer.Option("--one-to-one/--many-to-many", help="Keep at most one translation of each word.")
    ] = None,
) -> dict[str, Any]:
    """Return the fields of Settings that the user gave."""
    return _given(threshold=threshold, method=method, consistency=consistency, one_to_one=one_to_one)


def filter_options(
    *,
    pos: Annotated[
        list[str] | None,
        typer.Option(metavar="LIST", help="Write only these parts of speech, such as noun,verb; or all."),
    ] = None,
    proper_names: Annotated[bool | None, typer.Option(help="Write proper names. Default: yes.")] = None,
    multiwords: Annotated[bool | None, typer.Option(help="Write pairs with a space in a word. Default: yes.")] = None,
    min_confidence: Annotated[float | None, typer.Option(metavar="P", help="Leave out less confident pairs.")] = None,
) -> dict[str, Any]:
    """Return the fields of Filters that the user gave."""
    parts = parts_of_speech(pos) if pos else None
    return _given(pos=parts, proper_names=proper_names, multiwords=multiwords, min_confidence=min_confidence)


def export_options(
    *,
    with_listed: Annotated[
        bool | None,
        typer.Option(
            "--with-listed/--only-new",
            help="Also write the pairs that the inputs list. Default: only in html, stardict and yomitan.",
        ),
    ] = None,
    monodix: Annotated[
        list[str] | None,
        typer.Option(metavar="LANG=FILE", help="An Apertium monodix, from which the .dix takes its tags. Repeatable."),
    ] = None,
    merge_into: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE", help="Also write a copy of this Apertium bidix, with the new entries. Repeatable."
        ),
    ] = None,
    write_back: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Also write a copy of this source, with the new glosses. Repeatable."),
    ] = None,
    alphabet: AlphabetOption = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The dictionary's title.")] = None,
    maintainer: Annotated[str | None, typer.Option(metavar="TEXT", help="Who answers for the dictionary.")] = None,
    edition: Annotated[str | None, typer.Option(metavar="TEXT", help="Its edition, such as 1.0.")] = None,
    corpus: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Plain text in the first language. A merge adds only the words it needs."),
    ] = None,
    top: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Merge only the corpus's N commonest unknown words.")
    ] = None,
    identical_names: Annotated[
        bool | None, typer.Option(help="Without a corpus, merge names that translate to themselves. Default: no.")
    ] = None,
    try_with: Annotated[
        Path | None,
        typer.Option(metavar="DIR|MODE", help="Translate the corpus before and after the merge, with this pair."),
    ] = None,
) -> dict[str, Any]:
    """Return the fields of Export that the user gave."""
    return _given(
        with_listed=with_listed,
        monodix=_monodixes(monodix) if monodix else None,
        merge_into=tuple(merge_into) if merge_into else None,
        write_back=tuple(write_back) if write_back else None,
        alphabet=alphabet,
        title=title,
        maintainer=maintainer,
        edition=edition,
        corpus=corpus,
        top=top,
        identical_names=identical_names,
        try_with=try_with,
    )


def _monodixes(values: list[str]) -> dict[str, Path]:
    found = {}
    for value in values:
        language, _, name = value.partition("=")
        if not (language and name):
            raise LexweaveError(f"--monodix takes a language and a file, as in ita=apertium-ita.ita.dix, not {value!r}")
        if language_code(language) in found:
            raise LexweaveError(f"--monodix names two files for {language}; give one for each language")
        found[language_code(language)] = Path(name).expanduser()  # the shell leaves a ~ after the =
    return found


@expands(settings=settings_options, filters=filter_options, export=export_options)
def plan_options(
    *,
    formats: Annotated[
        list[str] | None, typer.Option("--format", metavar="NAME", help=f"Write these too: {', '.join(WRITABLE)}.")
    ] = None,
    model: ModelOption = None,
    evidence: EvidenceOption = None,
    settings: dict[str, Any],
    filters: dict[str, Any],
    export: dict[str, Any],
) -> dict[str, Any]:
    """Return what the user gave, for `Plan.amended`."""
    return {
        "formats": [name.lower() for name in items(formats)],
        "model": model,
        "evidence": evidence,
        "settings": settings,
        "filters": filters,
        "export": export,
    }


def worker_options(
    *,
    threads: Annotated[int | None, typer.Option(metavar="N", min=1, help="Default: one for each core.")] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Work on this Dask cluster.")] = None,
) -> AbstractContextManager[Workers]:
    return _workers(threads, scheduler)


@contextmanager
def _workers(threads: int | None, scheduler: str | None) -> Iterator[Workers]:
    if scheduler is None:
        yield Workers(threads)
        return
    try:
        from lexweave.cluster.workers import cluster_workers
    except ImportError:
        raise LexweaveError("Running on a cluster needs Dask. Install it with: pip install 'lexweave[dask]'") from None
    with cluster_workers(scheduler) as workers:
        yield workers
