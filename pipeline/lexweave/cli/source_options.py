"""The options that say how to read a source, for every command that needs them."""

from typing import Annotated, Any

import typer

from lexweave.dictionary.model import SourceOptions
from lexweave.project.source_options import parse_source_options


def _option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, show_default=False)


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
) -> SourceOptions:
    return parse_source_options(**locals())
