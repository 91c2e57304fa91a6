"""Which redirects a download follows. Apart from downloads.py, because urllib.request is slow to import."""

from typing import Any
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, OpenerDirector, Request, build_opener

from lexweave.project.downloads import DownloadError


class _Redirects(HTTPRedirectHandler):
    """Only to HTTP(S), never from HTTPS to HTTP, and with the password only to the same server."""

    def __init__(self, name: str) -> None:
        self._name = name

    def redirect_request(self, req: Request, fp: Any, code: int, msg: str, headers: Any, newurl: str) -> Request | None:
        old, new = urlsplit(req.full_url), urlsplit(newurl)
        fp.close()  # urllib would read the redirect's body, however long
        if new.scheme not in ("https", old.scheme):
            raise DownloadError(self._name, f"it redirects from {old.scheme} to {new.scheme}; give the final URL")
        request = super().redirect_request(req, fp, code, msg, headers, newurl)
        if request and new[:2] == old[:2] and (secret := req.get_header("Authorization")):
            request.add_unredirected_header("Authorization", secret)
        return request


def opener(name: str) -> OpenerDirector:
    return build_opener(_Redirects(name))
