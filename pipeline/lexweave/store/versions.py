"""The project file, the verdicts and each release state their format, so that no older lexweave misreads them."""

from pathlib import Path

from lexweave.errors import InputError


class NewerFormatError(InputError):
    pass


def require_format(path: Path, found: int, known: int) -> None:
    if found > known:
        raise NewerFormatError(
            path, f"it is in format {found}, and this lexweave reads formats up to {known}; upgrade lexweave"
        )
