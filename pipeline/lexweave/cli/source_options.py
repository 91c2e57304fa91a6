"""The options that say how to read a source and which pairs to write, for every command that needs them."""

import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lexweave.dictionary.filters import Filters
from lexweave.errors import LexweaveError
from lexweave.text.pos import known_part_of_speech

if TYPE_CHECKING:
    from lexweave.dictionary.model import SourceOptions

Command = Callable[..., None]


def expands(**groups: Callable[..., Any]) -> Callable[[Command], Command]:
    """Give a command whole groups of options.

        @expands(options=source_options, filters=filter_options)
        def convert(source: Path, *, options: "SourceOptions", filters: Filters) -> None: ...

    Each named parameter is replaced by the parameters of its function, and receives that function's result.
    """
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}

    def decorate(command: Command) -> Command:
        def expanded(**values: Any) -> None:
            built = {name: group(**{key: values.pop(key) for key in members[name]}) for name, group in groups.items()}
            command(**values, **built)

        own = [value for name, value in inspect.signature(command).parameters.items() if name not in groups]
        parameters = own + [value for group in members.values() for value in group.values()]
        expanded.__name__, expanded.__doc__ = command.__name__, command.__doc__
        expanded.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        expanded.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        return expanded

    return decorate


def _option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, show_default=False)


def _items(values: list[str] | None) -> tuple[str, ...]:
    return tuple(item.strip() for value in values or () for item in value.split(","))


def source_options(
    *,
    input_format: Annotated[str | None, _option("NAME", "The format to read, if the file's name does not say.")] = None,
    languages: Annotated[
        list[str] | None, _option("A,B", "The file's languages; or, if it names them itself, the ones to keep.")
    ] = None,
    columns: Annotated[
        list[str] | None, _option("LIST", "Each column's role (eng,pos,fra,-), or headings to read (form=eno).")
    ] = None,
    sheet: Annotated[str | None, _option("NAME", "The sheet of a workbook, by name or number.")] = None,
    encoding: Annotated[str | None, _option("NAME", "The text encoding, if it is detected wrongly.")] = None,
    delimiter: Annotated[str | None, _option("CHAR", "What separates columns: a character, tab or space.")] = None,
    split_on: Annotated[
        str | None, _option("CHARS", "The characters that separate several words in a cell. Default: a semicolon.")
    ] = None,
    pos_map: Annotated[list[str] | None, _option("LABEL=POS", "What a part-of-speech label means. Repeatable.")] = None,
    licence: Annotated[str | None, _option("TEXT", "The licence to credit, if the file states none.")] = None,
) -> "SourceOptions":
    from lexweave.dictionary.model import SourceOptions

    return SourceOptions(
        format=input_format,
        languages=_languages(tuple(filter(None, _items(languages)))),
        columns=_items(columns),
        sheet=sheet,
        encoding=encoding,
        delimiter=delimiter,
        split_on=split_on,
        pos_map=dict(map(_pos_mapping, pos_map or ())),
        licence=licence,
    )


def _languages(names: tuple[str, ...]) -> tuple[str, ...]:
    """Users write `eng-fra` here too, as they do after --pair. `pt-BR` is one language."""
    from lexweave.text.languages import is_major, language_code

    sides = names[0].split("-") if len(names) == 1 else []
    is_pair = len(sides) == 2 and all(is_major(language_code(side)) for side in sides)
    return tuple(sides) if is_pair and sides[0].isupper() == sides[1].isupper() else names


def _pos_mapping(text: str) -> tuple[str, str]:
    label, equals, name = text.rpartition("=")
    if not equals:
        raise LexweaveError(f"--pos-map takes a label and what it means, as in Nom=noun, not {text!r}")
    return label, known_part_of_speech(name)


def filter_options(
    *,
    pos: Annotated[list[str] | None, _option("LIST", "Write only these parts of speech, such as noun,verb.")] = None,
    proper_names: Annotated[bool, typer.Option(help="Write proper names.")] = True,
    multiwords: Annotated[bool, typer.Option(help="Write pairs with a space in either word.")] = True,
    min_confidence: Annotated[float, _option("P", "Leave out pairs of lower confidence.")] = 0.0,
) -> Filters:
    return Filters(tuple(filter(None, _items(pos))), proper_names, multiwords, min_confidence)
