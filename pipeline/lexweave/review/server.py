"""Serves the review page to this machine's browser, and to no other site that is open in it.

A request must name this server as its Host (against DNS rebinding) and come from no other Origin. Words and verdicts
also take a token, which the page reads from the fragment of its address and no other page can know.
"""

import json
import os
import secrets
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from importlib.resources import files
from socketserver import ThreadingTCPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from lexweave.errors import LexweaveError
from lexweave.review.questions import Query
from lexweave.review.session import Review

LOOPBACK = "127.0.0.1"
TOKEN_HEADER = "X-Lexweave-Token"
LONGEST_BODY = 1000
ASSETS = {
    "/": ("index.html", "text/html"),
    "/review.css": ("review.css", "text/css"),
    **{f"/{name}.js": (f"{name}.js", "text/javascript") for name in ("review", "detail", "elements")},
}
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class ReviewServer(ThreadingTCPServer):
    allow_reuse_address = os.name == "posix"  # elsewhere it would let another program take the port
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, review: Review, port: int = 0) -> None:
        """Port 0 is any free one."""
        try:
            super().__init__((LOOPBACK, port), _Handler)
        except OSError as error:
            raise LexweaveError(f"cannot listen on port {port}: {error.strerror}; choose another --port") from None
        self.review, self.token, self.port = review, secrets.token_urlsafe(24), self.server_address[1]
        self.hosts = {f"{name}:{self.port}" for name in (LOOPBACK, "localhost")}

    @property
    def address(self) -> str:
        return f"http://{LOOPBACK}:{self.port}/#{self.token}"


class _Handler(BaseHTTPRequestHandler):
    server: ReviewServer
    timeout = 30

    def do_GET(self) -> None:
        self._respond()

    def do_POST(self) -> None:
        self._respond()

    def log_message(self, format: str, *arguments: Any) -> None:
        """The page reports whatever goes wrong."""

    def _respond(self) -> None:
        try:
            status, kind, body = self._outcome()
        except (LexweaveError, OSError) as error:
            status, kind, body = _failure(HTTPStatus.INTERNAL_SERVER_ERROR, str(error))
        except (ValueError, LookupError, TypeError, OverflowError, RecursionError) as error:
            status, kind, body = _failure(HTTPStatus.BAD_REQUEST, f"the request is malformed: {error}")
        try:
            self.send_response(status)
            for name, value in (HEADERS | {"Content-Type": kind, "Content-Length": str(len(body))}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)
        except ConnectionError:  # the tab was closed or reloaded
            pass

    def _outcome(self) -> tuple[HTTPStatus, str, bytes]:
        host, url = self.headers.get("Host"), urlsplit(self.path)
        if host not in self.server.hosts or self.headers.get("Origin") not in (None, f"http://{host}"):
            return _failure(HTTPStatus.FORBIDDEN, "only the review page itself may ask")
        if self.command == "GET" and url.path in ASSETS:
            name, kind = ASSETS[url.path]
            return HTTPStatus.OK, f"{kind}; charset=utf-8", (files(__package__) / "page" / name).read_bytes()
        if not secrets.compare_digest(self.headers.get(TOKEN_HEADER, "").encode(), self.server.token.encode()):
            return _failure(HTTPStatus.FORBIDDEN, "open the whole address that `lexweave review` printed")
        answer = self._answer(url.path, dict(parse_qsl(url.query)))
        if answer is None:
            return _failure(HTTPStatus.NOT_FOUND, "there is no such page")
        return HTTPStatus.OK, "application/json", json.dumps(answer).encode()

    def _answer(self, path: str, given: dict[str, str]) -> dict[str, Any] | None:
        review = self.server.review
        match self.command, path:
            case "GET", "/about":
                return review.about()
            case "GET", "/questions":
                after = int(given.pop("after", -1))
                return review.page(Query(**given), after)
            case "GET", "/explanation":
                return review.explanation(int(given["number"]))
            case "POST", "/verdict":
                length = int(self.headers.get("Content-Length", 0))
                if not 0 < length <= LONGEST_BODY:
                    raise ValueError(f"a verdict takes 1 to {LONGEST_BODY} bytes")
                sent = json.loads(self.rfile.read(length))
                return review.rule(int(sent["number"]), sent["verdict"])
        return None


def _failure(status: HTTPStatus, message: str) -> tuple[HTTPStatus, str, bytes]:
    return status, "application/json", json.dumps({"error": message}).encode()
