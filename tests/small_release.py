import jinja2
import pytest

from small_projects import write_sources


@pytest.fixture(autouse=True, scope="session")
def templates_compiled_once():
    """Compiling the report's template takes longer than all the rest of a tiny update."""
    compile_anew, compiled = jinja2.Environment.compile, {}

    def compile_once(environment, source):
        if source not in compiled:
            compiled[source] = compile_anew(environment, source)
        return compiled[source]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jinja2.Environment, "compile", compile_once)
        yield


@pytest.fixture
def project(lexweave, tmp_path):
    """Two dictionaries in the folder `lists`, with one release of eng-fra."""
    write_sources("eng-spa", "spa-fra")
    lexweave("init", "lists", "--pair", "eng-fra")
    lexweave("update")
    return tmp_path
