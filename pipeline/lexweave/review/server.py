"""Serves the review page to this machine's browser, and to no other site that is open in it.

A request must name this server as its Host (against DNS rebinding) and come from no other Origin. Words and verdicts
also take a token, which the page reads from the fragment of its address and no other page can know.
"""

import os
import secrets
import socket
from collections.abc import Callable
from functools import partial
from typing import Any

from flask import Flask, Response, abort, request
from pydantic import validate_call
from werkzeug.exceptions import HTTPException
from werkzeug.serving import ThreadedWSGIServer, WSGIRequestHandler

from lexweave.errors import LexweaveError
from lexweave.review.session import Review

LOOPBACK = "127.0.0.1"
TOKEN_HEADER = "X-Lexweave-Token"
LONGEST_BODY = 100_000
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _Handler(WSGIRequestHandler):
    timeout = 30

    def log(self, *_: Any) -> None:
        """Log nothing, since the page reports whatever goes wrong."""


class ReviewServer(ThreadedWSGIServer):
    def __init__(self, review: Review, port: int = 0) -> None:
        """Listen on a port, or with 0, on any free one."""
        try:  # Werkzeug's own socket would exit on a failure, and on Windows let another program take the port
            listener = socket.create_server((LOOPBACK, port))
        except OSError as error:
            reason = os.strerror(error.errno or 0)
            raise LexweaveError(f"cannot listen on port {port}: {reason}; choose another --port") from None
        with listener:
            self.review, self.token, port = review, secrets.token_urlsafe(24), listener.getsockname()[1]
            super().__init__(LOOPBACK, port, _application(review, port, self.token), _Handler, fd=listener.fileno())
        self.address = f"http://{LOOPBACK}:{port}/#{self.token}"


def _application(review: Review, port: int, token: str) -> Flask:
    app = Flask(__name__, static_folder="page")
    app.config["MAX_CONTENT_LENGTH"] = LONGEST_BODY

    @app.before_request
    def guard() -> None:
        host = request.headers.get("Host")
        if host not in (f"{LOOPBACK}:{port}", f"localhost:{port}") or request.origin not in (None, f"http://{host}"):
            abort(403, "only the review page itself may ask")
        given = request.headers.get(TOKEN_HEADER, "")
        if request.endpoint not in ("index", "static") and not secrets.compare_digest(given.encode(), token.encode()):
            abort(403, "open the whole address that `lexweave review` printed")

    @app.after_request
    def secure(response: Response) -> Response:
        response.headers.update(HEADERS)
        if request.path.endswith(".js"):  # Windows' registry may call it plain text, which no browser runs
            response.mimetype = "text/javascript"
        return response

    @app.errorhandler(Exception)
    def failure(error: Exception) -> tuple[dict[str, Any], int]:
        if isinstance(error, HTTPException):
            return {"error": error.description}, error.code or 500
        if isinstance(error, LexweaveError | OSError):
            return {"error": str(error)}, 500
        return {"error": f"the request is malformed: {error}"}, 400

    app.add_url_rule("/", "index", lambda: app.send_static_file("index.html"))
    for read in (review.about, review.words, review.word, review.explanation):
        app.add_url_rule(f"/{read.__name__}", read.__name__, partial(_answer, validate_call(read)))
    for write in (review.rule, review.add, review.move, review.join, review.note, review.undo, review.draw):
        app.add_url_rule(f"/{write.__name__}", write.__name__, partial(_answer, validate_call(write)), methods=["POST"])
    return app


def _answer(method: Callable[..., dict[str, Any]]) -> dict[str, Any]:
    """Call a method with the request's values, which must be of its arguments' types."""
    given = request.get_json(force=True) if request.method == "POST" else request.args.to_dict()
    return method(**given)
