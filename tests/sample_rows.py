"""The sample as lists of rows, for tests that rewrite it."""

import gzip

from lexweave.evaluation.sample import sample_folder


def sample_rows(*pairs):
    """The six cells of each row, by dictionary. With no pair named, all eight."""
    files = {path.name.partition(".")[0]: path for path in sorted(sample_folder().iterdir())}
    texts = {pair: gzip.decompress(files[pair].read_bytes()).decode() for pair in pairs or files}
    return {pair: [line.split("\t") for line in text.splitlines()] for pair, text in texts.items()}


def turned(rows):
    return [row[3:] + row[:3] for row in rows]


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join("\t".join(row) + "\n" for row in rows), "utf-8")
    return path
