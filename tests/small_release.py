import pytest

from small_projects import write_sources


@pytest.fixture
def project(lexweave, tmp_path):
    """Two dictionaries in the folder `lists`, with one release of eng-fra."""
    write_sources("eng-spa", "spa-fra")
    lexweave("init", "lists", "--pair", "eng-fra")
    lexweave("update")
    return tmp_path
