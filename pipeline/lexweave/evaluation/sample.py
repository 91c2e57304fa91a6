"""Where the dictionaries that come with lexweave are."""

from pathlib import Path


def sample_folder(name: str = "sample") -> Path:
    """Return the folder, which a wheel carries inside the package and a checkout keeps in data/."""
    package = Path(__file__).resolve().parents[1]
    return package / name if (package / name).is_dir() else package.parents[1] / "data" / name
