"""Tells the files that lexweave wrote from those that the user made or edited."""

import json
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from lexweave.store.files import file_digest, replacing


class Ledger(NamedTuple):
    """A file of digests. Losing it costs nothing but a file that is set aside needlessly."""

    file: Path

    def has(self, path: Path, origin: str = "") -> bool:
        """Say whether a file is as lexweave wrote it; and, with an `origin`, whether it was made from that."""
        return path.is_file() and not path.is_symlink() and file_digest(path) + origin in self._marks()

    def add(self, digest: str, origin: str = "") -> None:
        """Record that lexweave writes a file with this digest. `origin` stands for what it is made from."""
        if not (new := {digest, digest + origin}) <= (marks := self._marks()):
            with replacing(self.file) as draft:
                draft.write_text(json.dumps(sorted(marks | new)), "ascii")

    def _marks(self) -> set[str]:
        try:
            return TypeAdapter(set[str]).validate_json(self.file.read_bytes())
        except (OSError, ValueError):
            return set()
