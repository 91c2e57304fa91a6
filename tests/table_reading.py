"""Writes a small source and reads it back."""

import io
import zipfile

from lexweave.dictionary.model import SourceOptions
from lexweave.formats.registry import read_source


def read(folder, name, content, **settings):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_source(path, SourceOptions(**settings))


def rows(reading, *columns):
    entries = reading.entries
    return list(zip(*(entries[name].to_pylist() for name in columns or ("source", "target")), strict=True))


def languages(reading):
    return set(rows(reading, "source_lang", "target_lang"))


def skips(reading):
    return [(skip.line, skip.code) for skip in reading.skipped]


def document_row(*cells):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    padding = '<table:table-cell table:number-columns-repeated="16000"/>'  # as LibreOffice saves a formatted row
    return f"<table:table-row>{''.join(map(cell.format, cells))}{padding}</table:table-row>"


def open_document(rows):
    """Return the bytes of an OpenDocument spreadsheet with one sheet."""
    names = ("office", "table", "text", "manifest")
    spaces = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in names)
    body = f'<office:body><office:spreadsheet><table:table table:name="Words">{rows}</table:table></office:spreadsheet>'
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", f"<manifest:manifest {spaces}></manifest:manifest>")
        archive.writestr(
            "content.xml", f"<office:document-content {spaces}>{body}</office:body></office:document-content>"
        )
    return saved.getvalue()
