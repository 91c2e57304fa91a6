"""Where the demo's dictionaries are."""

from pathlib import Path


def sample_folder() -> Path:
    """A wheel carries the sample inside the package. A checkout keeps it in data/sample."""
    package = Path(__file__).resolve().parents[1]
    installed = package / "sample"
    return installed if installed.is_dir() else package.parents[1] / "data" / "sample"
