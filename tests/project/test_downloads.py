import base64
import gzip
import hashlib
import json
import os
import shutil
import ssl
import subprocess
import threading
import time
import zlib
from contextlib import suppress
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from lexweave.project import downloads
from lexweave.project.downloads import DownloadError, DownloadLimits, download, public_url
from small_projects import SIZE, kept, pair, write_source, write_sources

LIMITS = DownloadLimits(timeout=5, deadline=5, retries=2, max_megabytes=1)


class Handler(BaseHTTPRequestHandler):
    """Plays the server's mishaps, one a request, and then serves its body."""

    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        with suppress(ConnectionError):
            (self.server.mishaps.pop(0) if self.server.mishaps else Handler.serve)(self)

    def serve(self):
        tag = f'"{hashlib.sha256(self.server.body).hexdigest()}"'
        if self.headers["If-None-Match"] == tag:
            return self.answer(304)
        return self.answer(200, {"ETag": tag, "Last-Modified": "Mon, 01 Jan 2024 00:00:00 GMT"}, self.server.body)

    def answer(self, status, headers=(), body=b""):
        self.server.statuses.append(status)
        self.send_response(status)
        for name, value in dict(headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def serve(monkeypatch):
    monkeypatch.setattr(downloads, "FIRST_PAUSE", 0)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    servers = []

    def start(body=b"words", tls=None):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.body, server.mishaps, server.requests, server.statuses = body, [], [], []
        server.url, server.done = f"http://127.0.0.1:{server.server_port}/eng-spa.tsv", threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.done.set()
        server.shutdown()
        server.server_close()


def test_a_url_is_fetched_only_when_it_changes_and_its_secrets_stay_out(lexweave, serve, monkeypatch):
    write_sources("eng-spa", "spa-fra")
    server = serve(Path("lists/eng-spa.tsv").read_bytes())
    monkeypatch.setenv("PASSWORD", "hush/hush")
    url = server.url.replace("//", "//me:${PASSWORD}@").replace("/eng", "/s/hush/eng") + "?token=hush"
    logs = [lexweave("init", url, "lists/spa-fra.tsv", "--pair", "eng-fra"), lexweave("update"), lexweave("update")]
    assert server.statuses == [200, 200, 304] and "Nothing has changed" in logs[-1].out
    path, headers = server.requests[-1]
    assert path.endswith("?token=hush") and headers["If-Modified-Since"]
    assert base64.b64decode(headers["Authorization"].split()[1]) == b"me:hush/hush"
    logs.append(lexweave("status"))
    assert len(server.requests) == 3
    server.body = write_source("eng-spa", range(1, SIZE)).read_bytes()
    logs.append(lexweave("update"))
    server.mishaps = [lambda handler: handler.answer(404)]
    logs.append(lexweave("update", "--json", code=5))
    server.body = b"<html><body>Please log in</body></html>"
    logs.append(lexweave("update", "--json", code=3))
    assert len(kept()) == SIZE - 1 and "hush" not in str(logs)
    assert not [path for path in Path("outputs").rglob("*") if path.is_file() and b"hush" in path.read_bytes()]


@pytest.fixture
def served(lexweave, serve):
    """A project whose eng-spa and spa-fra are URLs, with one release. Gives their servers."""
    servers = [serve(write_source(name).read_bytes()) for name in ("eng-spa", "spa-fra")]
    lexweave("init", servers[0].url, servers[1].url.replace("eng-spa", "spa-fra"), "--pair", "eng-fra")
    lexweave("update")
    return servers


@pytest.mark.parametrize("fault", ["page", "shrunken", "404"])
def test_an_update_can_go_on_with_the_last_good_copy(served, lexweave, fault):
    bad, other = served
    bad.body = write_source("eng-spa", range(10)).read_bytes() if fault == "shrunken" else b"<html>Log in</html>"
    bad.mishaps = [lambda handler: handler.answer(404)] * 2 * (fault == "404")
    other.body = write_source("spa-fra", range(1, SIZE)).read_bytes()
    assert "--use-last-good" in lexweave("update", code=5 if fault == "404" else 3).err
    shown = lexweave("explain", "eng-fra", *pair(30))
    assert "eng-spa.tsv" in shown.out and not shown.err
    lexweave("run")
    assert len(kept("outputs/trial/eng-fra.tsv")) == SIZE
    lexweave("reject", "eng-fra", *pair(1))
    assert list(lexweave("update", "--use-last-good", "--json").json["last_good"]) == [bad.url]
    assert kept() == set(map(pair, range(2, SIZE))) and other.statuses.count(200) == 3
    assert "The last good copy of" in Path("outputs/releases/0002/report.html").read_text()
    bad.body = write_source("eng-spa", range(3, SIZE)).read_bytes()
    assert lexweave("update", "--use-last-good", "--json").json["last_good"] == {}
    assert not json.loads(Path("outputs/releases/0003/release.json").read_text())["sources"][bad.url]["last_good"]


def test_the_good_copy_after_a_rollback_is_that_of_the_earlier_release(served, lexweave):
    served[0].body = write_source("eng-spa", wrong=range(3)).read_bytes()
    lexweave("update"), lexweave("update"), lexweave("releases", "rollback")
    assert "--use-last-good" in lexweave("update").err
    lexweave("reject", "eng-fra", *pair(9))
    lexweave("update", "--use-last-good")
    assert kept() == set(map(pair, range(SIZE))) - {pair(9)}
    assert lexweave("update", "--json").json["status"] == "held"


def test_without_a_good_copy_nothing_stands_in(served, lexweave):
    shutil.rmtree("outputs/.lexweave")
    served[0].body = b"<html>Log in</html>"
    assert "--use-last-good" not in lexweave("update", "--use-last-good", code=3).err


def test_a_bad_certificate_is_named_and_not_tried_again(serve, tmp_path, monkeypatch):
    if not shutil.which("openssl") and not os.environ.get("CI"):
        pytest.skip("needs openssl")
    key, certificate, pauses = tmp_path / "key", tmp_path / "certificate", []
    making = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=127.0.0.1"
    subprocess.run([*making.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    monkeypatch.setattr(time, "sleep", pauses.append)
    with pytest.raises(DownloadError, match=r"certificate is not trusted \(self.signed"):
        download(serve(tls=tls).url.replace("http", "https"), tmp_path / "copy", LIMITS)
    assert not pauses


@pytest.mark.parametrize(("scheme", "fault"), [("socks5", "is a SOCKS proxy"), ("htp", "is not valid")])
def test_a_proxy_that_cannot_be_used_is_named(serve, tmp_path, monkeypatch, scheme, fault):
    server = serve()
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("http_proxy", f"{scheme}://me:hush@127.0.0.1:{server.server_port}")
    with pytest.raises(DownloadError, match=f"http_proxy {fault}") as error:
        download(server.url, tmp_path / "copy", LIMITS)
    assert "hush" not in str(error.value) and not server.requests


def drip(handler):
    handler.answer(200)
    while not handler.server.done.wait(0.02):
        handler.wfile.write(b"x")


PASSING = {
    "503": lambda handler: handler.answer(503),
    "IncompleteRead": lambda handler: handler.answer(200, {"Content-Length": "9"}, b"cut"),
    "compressed data": lambda handler: handler.answer(200, {"Content-Encoding": "gzip"}, b"plain"),
    "connection failed": lambda handler: handler.answer(200, {"Transfer-Encoding": "chunked"}, b"3\r\ncut\r\n"),
    "RemoteDisconnected": lambda handler: None,
    "timed out": lambda handler: handler.server.done.wait(),
    "deadline": drip,
}


@pytest.mark.parametrize("cause", PASSING)
def test_retries_are_bounded_and_a_failure_keeps_the_copy(serve, tmp_path, cause):
    server, copy = serve(), tmp_path / "copy"
    short = {"timed out": {"timeout": 0.2}, "deadline": {"deadline": 0.2}}.get(cause, {})
    copy.write_bytes(b"old")
    server.mishaps = [PASSING[cause]] * 4
    with pytest.raises(DownloadError, match=cause):
        download(server.url, copy, LIMITS._replace(**short))
    assert copy.read_bytes() == b"old"
    download(server.url, copy, LIMITS._replace(**short))
    assert (copy.read_bytes(), len(server.requests)) == (b"words", 5)


@pytest.mark.parametrize("headers", [{}, {"Content-Length": str(10**12)}])
def test_the_size_limit_holds_whatever_the_server_promises(serve, tmp_path, headers):
    server = serve()
    server.mishaps = [lambda handler: handler.answer(200, headers, b"x" * 3_000_000)]
    with pytest.raises(DownloadError, match="max_megabytes"):
        download(server.url, tmp_path / "copy", LIMITS)
    assert not list(tmp_path.iterdir())


def test_a_damaged_copy_or_another_query_is_fetched_in_full(serve, tmp_path):
    server, copy = serve(), tmp_path / "copy"
    download(server.url, copy, LIMITS)
    copy.write_bytes(b"damaged")
    download(server.url, copy, LIMITS)
    download(server.url + "?sheet=é 2", copy, LIMITS)
    assert (server.statuses, copy.read_bytes()) == ([200] * 3, b"words")


def test_a_password_follows_no_redirect_to_another_server(serve, tmp_path):
    first, second = serve(), serve(b"moved")
    first.mishaps = [lambda handler, to=to: handler.answer(302, {"Location": to}) for to in ("/here", second.url)]
    download(first.url.replace("//", "//me:hush@"), tmp_path / "copy", LIMITS)
    assert ["Authorization" in headers for _, headers in first.requests + second.requests] == [True, True, False]
    assert (tmp_path / "copy").read_bytes() == b"moved"


def test_a_redirect_cannot_leave_http(serve, tmp_path):
    server, private = serve(), tmp_path / "private"
    private.write_text("mine")
    for location in (private.as_uri(), server.url.replace("http", "ftp")):
        server.mishaps = [lambda handler, to=location: handler.answer(302, {"Location": to})]
        with pytest.raises(DownloadError):
            download(server.url, tmp_path / "copy", LIMITS)
    assert not (tmp_path / "copy").exists()


@pytest.mark.parametrize("secret", ["", "token@", "me:pw@", "me:p@w@", "me:p/w@", "me:p#w@", "me:p?w@"])
@pytest.mark.parametrize("rest", ["", "?key=k", "#k"])
def test_a_urls_public_name(secret, rest):
    assert public_url(f"https://{secret}example.org:81/a.tsv{rest}") == "https://example.org:81/a.tsv"


@pytest.mark.parametrize(
    ("path", "shown"),
    [
        ("/s/TOKEN/eng-spa.tsv", "/.../eng-spa.tsv"),
        ("/s/TOKEN/download?name=a.tsv", "/..."),
        ("/TOKEN", "/..."),
        ("/TOKEN/", "/..."),
        ("/eng-spa.tsv;jsessionid=TOKEN", "/eng-spa.tsv"),
        ("/TOKEN/eng-spa", "/.../eng-spa"),
    ],
)
def test_a_secret_in_the_path_is_not_shown(path, shown):
    assert public_url(f"https://example.org{path}") == f"https://example.org{shown}"
    assert public_url(f"https://example.org{shown}") == f"https://example.org{shown}"


def test_a_file_of_the_same_name_in_another_folder_is_fetched_in_full(serve, tmp_path):
    server = serve()
    for folder in ("old", "new"):
        download(server.url.replace("/eng", f"/{folder}/eng"), tmp_path / "copy", LIMITS)
    assert server.statuses == [200, 200]


@pytest.mark.parametrize(
    ("status", "encoding", "body"),
    [
        (203, "identity", b"words"),
        (200, "deflate", zlib.compress(b"words")),
        (200, "deflate", zlib.compress(b"words", wbits=-15)),
        (200, "gzip", gzip.compress(b"wo") + gzip.compress(b"rds")),
    ],
)
def test_a_body_arrives_however_it_is_sent(serve, tmp_path, status, encoding, body):
    server = serve()
    server.mishaps = [lambda handler: handler.answer(status, {"Content-Encoding": encoding}, body)]
    download(server.url, tmp_path / "copy", LIMITS._replace(retries=0))
    assert (tmp_path / "copy").read_bytes() == b"words"


def test_the_size_limit_counts_decoded_bytes(serve, tmp_path):
    server = serve()
    server.mishaps = [lambda handler: handler.answer(200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(10**7)))]
    with pytest.raises(DownloadError, match="max_megabytes"):
        download(server.url, tmp_path / "copy", LIMITS)


@pytest.mark.parametrize(
    ("header", "pause"), [("7", 7), (formatdate(1_000_030, usegmt=True), 30), ("86400", 60), ("soon", 0)]
)
def test_the_server_sets_the_pause(serve, tmp_path, monkeypatch, header, pause):
    server, pauses = serve(), []
    monkeypatch.setattr(time, "time", lambda: 1_000_000)
    monkeypatch.setattr(time, "sleep", pauses.append)
    server.mishaps = [lambda handler: handler.answer(429, {"Retry-After": header})]
    download(server.url, tmp_path / "copy", LIMITS)
    assert pauses == [pause]


def test_redirects_end_and_their_bodies_are_not_read(serve, tmp_path):
    server = serve()
    server.mishaps = [lambda handler: (handler.answer(302, {"Location": "/again"}), server.done.wait())] * 20
    with pytest.raises(DownloadError, match="redirects over"):
        download(server.url, tmp_path / "copy", LIMITS)


def test_the_proxy_of_the_environment_is_used(serve, tmp_path, monkeypatch):
    server, proxy = serve(), serve(b"by proxy")
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("http_proxy", f"me:pw@127.0.0.1:{proxy.server_port}")
    download(server.url, tmp_path / "copy", LIMITS)
    path, headers = proxy.requests[0]
    assert (path, base64.b64decode(headers["Proxy-Authorization"].split()[1])) == (server.url, b"me:pw")


def test_an_invalid_url_is_not_quoted(serve, tmp_path):
    with pytest.raises(DownloadError, match="not a valid URL") as error:
        download(serve().url.replace("//", "//127.0.0.1:hush/hush@"), tmp_path / "copy", LIMITS)
    assert "hush" not in str(error.value)
