"""`lexweave convert`."""

from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import pyarrow as pa
import typer

from lexweave.cli.options import AlphabetOption, expands, filter_options
from lexweave.cli.output_files import output_file
from lexweave.cli.source_options import source_options
from lexweave.cli.terminal import remark, say
from lexweave.dictionary.filters import Filters, apply_filters, select_pair
from lexweave.dictionary.model import Dictionary, Reading, SourceOptions
from lexweave.dictionary.varieties import in_scripts
from lexweave.errors import InputError
from lexweave.formats.folders import find_sources
from lexweave.formats.imprint import newest_date
from lexweave.formats.own_files import is_own_file
from lexweave.formats.registry import output_format, read_source, source_files, write_dictionary
from lexweave.store.writing import is_one_of, move_aside
from lexweave.text.languages import parse_pair, split_pair


@expands(options=source_options, filters=filter_options)
def convert(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A dictionary in any readable format.")],
    output: Annotated[Path, typer.Argument(metavar="OUT", help="The file to write. Its suffix gives the format.")],
    to: Annotated[str | None, typer.Option(metavar="NAME", help="The format to write, whatever OUT is called.")] = None,
    pair: Annotated[
        str | None, typer.Option(metavar="A-B", help="Write this language pair only, this way round.")
    ] = None,
    alphabet: AlphabetOption = None,
    title: Annotated[str, typer.Option(metavar="TEXT", help="The dictionary's title.")] = "",
    maintainer: Annotated[str, typer.Option(metavar="TEXT", help="Who answers for the dictionary.")] = "",
    edition: Annotated[str, typer.Option(metavar="TEXT", help="Its edition, such as 1.0.")] = "",
    *,
    options: SourceOptions,
    filters: dict[str, Any],
) -> None:
    """Turn a dictionary into another format."""
    format = output_format(output, to)
    languages, names = (parse_pair(pair), split_pair(pair)) if pair else (None, ())
    path, *others = find_sources([source])
    if others:
        raise InputError(source, f"the folder holds {len(others) + 1} dictionaries; name the one to convert")
    inputs = source_files(path, options)
    destination = output_file(output, inputs)
    reading = read_source(path, options)
    for note in reading.notes:
        remark(f"note: {note}")
    chosen = in_scripts(select_pair(reading.entries, *languages) if languages else reading.entries, names)
    if not len(chosen):
        raise InputError(path, f"it has no {pair} entries; `lexweave check` lists its language pairs")
    entries = apply_filters(chosen, Filters(**filters))
    if not len(entries):
        raise InputError(path, f"the filters leave none of its {len(chosen):,} pairs; loosen them")
    if format in ("tsv", "xlsx") and is_own_file(path):  # by these columns, guesses are known not to be a source
        for name in ("basis", "proven"):
            entries = entries.append_column(name, pa.nulls(len(entries), pa.string()))
    imprint = {"title": title, "maintainer": maintainer, "edition": edition, "date": newest_date(inputs)}
    dictionary = Dictionary(entries, (reading.credit,), {}, alphabet or "", **imprint)
    with destination as draft, ExitStack() as drafts:  # if one file is refused, none is replaced
        write_dictionary(dictionary, draft, format)
        companions = sorted(set(draft.parent.iterdir()) - {draft})
        for file in companions:
            file.replace(drafts.enter_context(output_file(output.with_name(file.name), inputs)))
    if format == "stardict":  # an app would take another dictionary's files for this one's
        for suffix in sorted({".syn", ".syn.dz", ".dict.dz", ".idx.gz"} - {file.suffix for file in companions}):
            if (stale := output.with_suffix(suffix)).exists() and not is_one_of(stale, inputs):
                remark(f"warning: {stale} does not belong to the new {output.name}, and is now {move_aside(stale)}")
    beside = f", with {', '.join(file.name for file in companions)}" if companions else ""
    say(f"Wrote {len(entries):,} pairs to {output}{beside}{_losses(reading, len(entries))}")


def _losses(reading: Reading, written: int) -> str:
    counts = {"merged as repeats": reading.merged, "filtered out": len(reading.entries) - written}
    counts |= Counter(f"skipped as {skip.code}" for skip in reading.skipped)
    listed = ", ".join(f"{count:,} {reason}" for reason, count in counts.items() if count)
    return f" ({listed})" if listed else ""
