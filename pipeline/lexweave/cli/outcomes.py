"""How a command that a scheduler runs reports its failure."""

from collections.abc import Iterator
from contextlib import contextmanager

from lexweave.cli.terminal import say_json
from lexweave.errors import LexweaveError


class SystemFailureError(LexweaveError):
    exit_code = 6


_STATUSES = {3: "refused", 4: "busy"}


@contextmanager
def reporting_failures(as_json: bool) -> Iterator[None]:
    """Report how the block ends. With `as_json`, standard output holds one JSON object, whatever happens."""
    try:
        try:
            yield
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise SystemFailureError(f"{place}{error.strerror or error}; put that right, and run again") from None
    except Exception as error:
        if as_json:
            code = error.exit_code if isinstance(error, LexweaveError) else 1
            guards = [finding._asdict() for finding in getattr(error, "findings", ())]
            say_json(
                {"status": _STATUSES.get(code, "failed"), "exit_code": code, "error": str(error), "guards": guards}
            )
        raise
