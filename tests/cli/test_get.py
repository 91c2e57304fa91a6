"""Against a mirror on loopback, laid out as FreeDict's releases and WikDict's downloads are."""

import gzip
import hashlib
import io
import json
import os
import shlex
import string
import subprocess
import sys
import tarfile
import threading
import tracemalloc
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from lexweave.cli.terminal import command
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


def tei_file(name, size, inflected=False):
    source, target = name.split("-")
    forms = '<form type="infl"><orth>{0}s</orth></form>' if inflected else ""
    sense = "<sense><cit type='trans'><quote>{1}</quote></cit></sense>"
    entry = f"<entry><form><orth>{{0}}</orth>{forms}</form>{sense}</entry>"
    entries = "".join(entry.format(word(source, n), word(target, n)).ljust(500) for n in range(size))
    header = "<teiHeader><fileDesc><publicationStmt><availability><p>CC BY-SA 3.0</p></availability></publicationStmt>"
    body = f"{header}</fileDesc></teiHeader><text><body>{entries}</body></text>"
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{body}</TEI>'.encode()


class Mirror(ThreadingHTTPServer):
    def __init__(self, folder):
        asked = self.asked = []

        class Handler(SimpleHTTPRequestHandler):
            def log_message(self, *_):
                asked.append(self.path)

        super().__init__(("127.0.0.1", 0), partial(Handler, directory=folder))
        self.folder, self.entries, self.url = folder, {}, f"http://127.0.0.1:{self.server_port}"

    def publish(self, name, files=None, links=(), origin=None, **release):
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
        self.entries[name]["sourceURL"] = origin
        catalogue = [*self.entries.values(), {"software": {"tools": {}}}]
        (self.folder / "freedict-database.json").write_text(json.dumps(catalogue))

    def publish_tei(self, name, size, folder="recommended", date="21-Nov-2025 10:11"):
        """As WikDict does, with a listing as nginx writes it."""
        place = self.folder / "tei" / folder
        place.mkdir(parents=True, exist_ok=True)
        (place / f"{name}.tei").write_bytes(data := tei_file(name, size, inflected=folder == "recommended"))
        with (place / "index.html").open("a") as listing:
            listing.write(f'<a href="{name}.tei">{name}.tei</a>{" " * 40}{date}{len(data) // 1024:>7}K\r\n')
        if place.name == "small":
            with (place.parent / "index.html").open("a") as listing:
                listing.write(f'<a href="small/">small/</a>{" " * 40}{date}       -\r\n')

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
    words = shlex.split(shown.partition("Next: lexweave")[2])
    assert words == ["run", str(lexicon), "dictionaries", "--pair", "gyr-fra", "--split-on=;|"]
    lexweave(*words, "--threshold", 0.05)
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
        ({"size": "356"}, "larger than the catalogue says"),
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
    assert names == {"spa-fra.index", "spa-fra.dict.dz", "COPYING", ".release.json", ".lexweave-lock"}
    assert "hush" not in str(mirror.asked)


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


def test_a_file_in_a_dictionarys_place_stops_all_of_them(get, mirror):
    Path("dictionaries").mkdir()
    Path("dictionaries/spa-fra").write_text("mine")
    before = everything()
    assert "spa-fra: it is not a folder" in get("--pair", "eng-fra", code=1).err
    assert everything() == before and not mirror.archives_sent()


def test_what_a_killed_get_left_is_no_source_and_goes_with_the_next(get, lexweave, mirror):
    script = (
        "import os, lexweave.workflow.get as g, lexweave.cli.app as a; g.install = lambda *_: os._exit(9); a.main()"
    )
    assert subprocess.run([sys.executable, "-c", script, *get.args, "--pair", "eng-fra"]).returncode == 9
    assert "holds no dictionary" in lexweave("check", "dictionaries", code=1).err
    get("--pair", "eng-fra")
    assert not list(Path().rglob(".draft-*"))


def test_a_huge_header_in_an_archive_is_not_read(get, mirror):
    mirror.publish("spa-fra", {"x" * 30_000_000: b"", "noise": os.urandom(300_000)})
    tracemalloc.start()
    message, peak = get("--pair", "eng-fra", code=5).err, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "header" in message and peak < 25_000_000


@pytest.mark.parametrize("address", ["me:hush@host/db.json", "htps://me:hush@host/db.json", "hush@host"])
@pytest.mark.parametrize("option", ["--catalogue", "--wikdict"])
def test_a_mistyped_address_is_not_quoted(get, option, address):
    message = get("--pair", "eng-fra", option, address, code=1).err
    assert option in message and "hush" not in message


@pytest.mark.parametrize("verb", ["init", "run", "get"])
def test_an_address_that_is_taken_for_a_path_keeps_its_password(lexweave, verb):
    assert "hush" not in lexweave(verb, "me:hush@host/a.tsv", "--pair", "eng-fra", code=1).err


@pytest.mark.parametrize(
    ("listed", "typed"), [("swh", "sw"), ("swa", "swh"), ("nor", "nb"), ("kur", "kmr"), ("rom", "ro")]
)
def test_a_dictionary_under_a_nearby_code_is_found_and_read(get, lexweave, mirror, listed, typed):
    mirror.publish(f"eng-{listed}")
    shown = get("--pair", f"spa-{typed}").out
    assert f"(listed as eng-{listed})" in shown
    lexweave(*shlex.split(shown.partition("Next: lexweave")[2]))
    assert (word("spa", 1), word(listed, 1)) in kept(f"outputs/spa-{typed}.tsv")


def test_a_dictionary_from_jmdict_comes_as_tei(get, mirror):
    mirror.publish("jpn-eng", {"jpn-eng/jpn-eng.tei": tei_file("jpn-eng", SIZE)}, platform="src")
    entry = mirror.entries["jpn-eng"]
    entry["releases"].append(entry["releases"][0] | {"platform": "dictd", "URL": "plain.tar.xz"})
    entry["sourceURL"] = "http://www.edrdg.org/jmdict/j_jmdict.html"
    mirror.publish("deu-nld")
    get("--pair", "jpn-spa")
    assert Path("dictionaries/jpn-eng/jpn-eng.tei").exists()


def test_wikdict_adds_what_freedict_has_no_copy_of(get, lexweave, mirror):
    mirror.publish("spa-fra", dictd_files("spa-fra", 400), origin="http://www.wikdict.com/")
    for folder in ("recommended", "no-infl"):
        mirror.publish_tei("eng-spa", 400, folder)
        mirror.publish_tei("spa-fra", 400, folder)
        mirror.publish_tei("fra-eng", 30, f"{folder}/small")
    get = partial(get, "--pair", "eng-fra", "--wikdict", f"{mirror.url}/tei/")
    assert "wikdict-eng-spa" in get().out.partition("Licences")[2]
    assert sorted(path for path in mirror.asked if path.endswith(".tei")) == [
        "/tei/no-infl/small/fra-eng.tei",
        "/tei/recommended/eng-spa.tei",
    ]
    lexweave("run", "dictionaries", "--pair", "eng-fra")
    assert pair(399) in kept()
    assert "Nothing has changed" in get().out
    mirror.publish_tei("eng-spa", 401, date="01-Jun-2026 08:00")
    get()
    assert word("eng", 400) in Path("dictionaries/wikdict-eng-spa/eng-spa.tei").read_text()


def test_a_file_of_wikdicts_that_is_cut_short_changes_nothing(get, mirror):
    mirror.publish_tei("eng-fra", 100)
    (mirror.folder / "tei/recommended/eng-fra.tei").write_bytes(tei_file("eng-fra", 100)[:20_000])
    assert "cannot be used" in get("--pair", "eng-fra", "--wikdict", f"{mirror.url}/tei", code=5).err
    assert not everything()


def test_the_next_command_is_quoted_for_windows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    quoted = command("run", r"C:\lists\a.tsv", "my words\\", "--split-on=;|", "it's")
    assert quoted == r'''lexweave run C:\lists\a.tsv "my words\\" "--split-on=;|" "it's"'''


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
