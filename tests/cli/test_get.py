"""Against a mirror on loopback, laid out as FreeDict's releases are."""

import gzip
import hashlib
import io
import json
import os
import shlex
import string
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from small_projects import SIZE, kept, pair, word, write_source

DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
DEBIAN = Path("/usr/share/dictd")


def dictd_files(name, size=SIZE):
    source, target = name.split("-")
    articles = {"00databaseinfo": "Availability: GNU General Public License ver. 2.0.\n"}
    articles |= {word(source, n): f"{word(source, n)}\n{word(target, n)}\n" for n in range(size)}
    index, text = "", ""
    for headword, article in articles.items():
        numbers = ("".join(DIGITS[n >> shift & 63] for shift in (12, 6, 0)) for n in (len(text), len(article)))
        index, text = index + "\t".join((headword, *numbers)) + "\n", text + article
    return {f"{name}/{name}.index": index.encode(), f"{name}/{name}.dict.dz": gzip.compress(text.encode(), mtime=0)}


class Mirror(ThreadingHTTPServer):
    def __init__(self, folder):
        asked = self.asked = []

        class Handler(SimpleHTTPRequestHandler):
            def log_message(self, *_):
                asked.append(self.path)

        super().__init__(("127.0.0.1", 0), partial(Handler, directory=folder))
        self.folder, self.entries, self.url = folder, {}, f"http://127.0.0.1:{self.server_port}"

    def publish(self, name, files=None, links=(), **release):
        files = dictd_files(name) if files is None else files
        archive = self.folder / f"freedict-{name}-0.1.dictd.tar.xz"
        with tarfile.open(archive, "w:xz", preset=0) as tar:
            for member, data in (files | {f"{name}/COPYING": b"the licence", f"{name}/README.txt": b"a\tb"}).items():
                info = tarfile.TarInfo(member)
                info.size = len(data)
                tar.addfile(info, io.BytesIO(data))
            for member, target in dict(links).items():
                info = tarfile.TarInfo(member)
                info.type, info.linkname = tarfile.SYMTYPE, target
                tar.addfile(info)
        data = archive.read_bytes()
        stated = {
            "URL": f"{self.url}/{archive.name}",
            "checksum": hashlib.sha512(data).hexdigest(),
            "size": str(len(data)),
        }
        releases = [stated | {"platform": "dictd"} | release, stated | {"platform": "slob", "URL": "none.slob"}]
        self.entries[name] = {"name": name, "headwords": str(SIZE), "edition": "0.1", "releases": releases}
        catalogue = [*self.entries.values(), {"software": {"tools": {}}}]
        (self.folder / "freedict-database.json").write_text(json.dumps(catalogue))

    def archives_sent(self):
        asked, self.asked[:] = list(self.asked), []
        return sorted(path[10:17] for path in asked if path.endswith(".xz"))


@pytest.fixture
def mirror(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Mirror(tmp_path_factory.mktemp("mirror")) as server:
        for name in ("eng-spa", "spa-fra", "deu-nld"):
            server.publish(name)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def get(lexweave, mirror):
    return partial(lexweave, "get", "--catalogue", f"{mirror.url}/freedict-database.json")


def everything():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def test_two_commands_lead_from_a_lexicon_to_a_dictionary(get, lexweave, mirror):
    lexicon = write_source("gyr-eng")
    before = everything()
    assert "spa-fra" in get(lexicon, "--pair", "gyr-fra", "--dry-run").out
    assert everything() == before and not mirror.archives_sent()
    shown = get(lexicon, "--pair", "gyr-fra", "--split-on", ";|").out
    assert "eng-spa, spa-fra: GNU General Public License ver. 2.0" in shown
    assert mirror.archives_sent() == ["eng-spa", "spa-fra"]
    command = shlex.split(shown.partition("Next: lexweave")[2])
    assert command == ["run", str(lexicon), "dictionaries", "--pair", "gyr-fra", "--split-on=;|"]
    lexweave(*command, "--threshold", 0.05)
    assert (word("gyr", 1), word("fra", 1)) in kept("outputs/gyr-fra.tsv")


def test_a_second_run_fetches_only_what_has_changed_and_spares_an_edit(get, mirror):
    get("--pair", "eng-fra")
    mirror.archives_sent()
    assert "Nothing has changed" in get("dictionaries", "--pair", "eng-fra").out and not mirror.archives_sent()
    mirror.publish("spa-fra", dictd_files("spa-fra", SIZE + 1))
    assert "warning" not in get("--pair", "eng-fra").err and mirror.archives_sent() == ["spa-fra"]
    Path("dictionaries/eng-spa/eng-spa.index").write_text("mine")
    assert "eng-spa.index.1.bak" in get("--pair", "eng-fra").err and mirror.archives_sent() == ["eng-spa"]
    assert Path("dictionaries/eng-spa/eng-spa.index.1.bak").read_text() == "mine"


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"checksum": "0" * 128}, "checksum"),
        ({"URL": "gone.tar.xz"}, "404"),
        ({"files": {}}, "holds no spa-fra.index"),
        ({"files": dictd_files("spa-fra") | {"spa-fra/spa-fra.dict.dz": b"cut"}}, "does not fit"),
        ({"files": {"spa-fra/spa-fra.index": bytes(10_000_000)}}, "unpacks to"),
    ],
)
@pytest.mark.parametrize("has_copies", [False, True])
def test_a_bad_download_leaves_the_folder_as_it_was(get, mirror, fault, cause, has_copies):
    if has_copies:
        get("--pair", "eng-fra")
    before = everything()
    mirror.publish("eng-spa", dictd_files("eng-spa", SIZE + 1))
    mirror.publish("spa-fra", **{"files": dictd_files("spa-fra", SIZE + 1)} | fault)
    assert cause in get("--pair", "eng-fra", code=5).err and everything() == before


def test_an_archive_chooses_no_path_and_a_catalogue_no_variable(get, mirror, monkeypatch):
    monkeypatch.setenv("SECRET", "hush")
    files = dictd_files("spa-fra") | {"../../escaped": b"x", "spa-fra/other.tsv": b"a\tb"}
    url = "freedict-spa-fra-0.1.dictd.tar.xz?${SECRET}"
    mirror.publish("spa-fra", files, links={"spa-fra/LICENSE": "../../escaped"}, URL=url)
    get("--pair", "eng-fra", "--into", "a/b")
    names = {path.name for path in Path().rglob("*") if not path.is_dir() and "eng-spa" not in path.parts}
    assert names == {"spa-fra.index", "spa-fra.dict.dz", "COPYING", ".release.json"} and "hush" not in str(mirror.asked)


def test_a_page_that_is_no_catalogue_is_named(get, mirror):
    (mirror.folder / "freedict-database.json").write_text("<html>Log in</html>")
    assert "lists no dictionary" in get("--pair", "eng-fra", code=5).err


def test_in_a_project_the_folder_becomes_a_source(get, lexweave, mirror):
    write_source("eng-spa")
    Path("lexweave.toml").write_text('pairs = ["eng-fra"]  # ours\n[[source]]\npath = "lists"\n')
    for _ in range(2):
        get()
    assert mirror.archives_sent() == ["spa-fra"] and Path("lexweave.toml").read_text().count("dictionaries") == 1
    lexweave("update")
    assert pair(1) in kept()


def test_debians_packages_repacked(get, lexweave, mirror):
    if not (DEBIAN / "freedict-swe-lat.index").exists() and not os.environ.get("CI"):
        pytest.skip("needs dict-freedict-eng-lat and dict-freedict-swe-lat")
    for name in ("eng-lat", "swe-lat"):
        ends = (".index", ".dict.dz")
        mirror.publish(name, {f"{name}/{name}{end}": (DEBIAN / f"freedict-{name}{end}").read_bytes() for end in ends})
    licences = get("--pair", "eng-swe").out
    assert "eng-lat: GNU General Public" in licences and "swe-lat: Creative Commons" in licences
    lexweave("run", "dictionaries", "--pair", "eng-swe")
    assert ("dog", "hund") in kept("outputs/eng-swe.tsv")
