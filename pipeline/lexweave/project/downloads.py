"""Copies of the sources that are URLs. Passwords and query strings go to the server and nowhere else."""

import hashlib
import json
import os
import re
import time
from base64 import b64encode
from pathlib import Path
from string import punctuation
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, unquote_to_bytes, urlsplit

from lexweave.errors import InputError
from lexweave.store.files import file_digest, has_digest, remove_drafts, replacing
from lexweave.version import __version__

FIRST_PAUSE = 1.0  # seconds before the first retry; each later pause is twice as long
LONGEST_PAUSE = 60.0
_PASSING_STATUSES = (408, 425, 429, 500, 502, 503, 504)
_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


class DownloadLimits(NamedTuple):
    timeout: float  # seconds of silence
    deadline: float  # seconds for one attempt
    retries: int
    max_megabytes: float


class DownloadError(InputError):
    exit_code = 5


class _PassingError(Exception):
    """Another attempt may succeed."""

    def __init__(self, problem: str, pause: float = 0) -> None:
        super().__init__(problem)
        self.pause = pause


def is_url(place: str) -> bool:
    return place.lower().startswith(("http://", "https://"))


def public_url(url: str) -> str:
    """Without user, password, query or fragment; even where the password holds a / or a # that should be escaped."""
    scheme, _, rest = url.partition("://")
    rest = re.sub(r"^[^/?#:]*:(?!\d+[/?]).*@|^[^/?#]*@", "", rest, count=1, flags=re.DOTALL)
    return f"{scheme}://{re.split('[?#]', rest)[0]}"


def copy_path(folder: Path, url: str, name: str) -> Path:
    """Where the source called `name` is copied to. It keeps the file's name, which may give format and languages."""
    file = re.sub(r'[\x00-\x1f/\\:*?"<>|]', "_", unquote(public_url(url).rpartition("/")[2])).strip(". ")
    return folder / hashlib.sha256(name.encode()).hexdigest()[:16] / (file[-60:] or "download")


def download(url: str, copy: Path, limits: DownloadLimits) -> None:
    """Bring the copy up to date, asking only for what has changed. A failure leaves it as it was."""
    name, attempt = public_url(url), 0
    url = re.sub(r"\$\{(\w+)\}", lambda match: _variable(name, match[1]), url)
    remove_drafts(copy.parent)
    while True:
        try:
            return _attempt(url, name, copy, limits)
        except _PassingError as error:
            if attempt == limits.retries:
                raise DownloadError(name, f"{error} (tried {attempt + 1} times); try again later") from None
            time.sleep(min(max(error.pause, FIRST_PAUSE * 2**attempt), LONGEST_PAUSE))
            attempt += 1


def _variable(name: str, variable: str) -> str:
    if not os.environ.get(variable):
        raise DownloadError(name, f"its URL needs the environment variable {variable}; set it")
    return quote(os.environ[variable], safe="")


def _attempt(url: str, name: str, copy: Path, limits: DownloadLimits) -> None:
    record = copy.with_name(".validators.json")
    conditions = _conditions(record, copy, url)
    response = _open(url, name, conditions, limits.timeout)
    with response:
        if response.status == 304 and conditions:
            return
        if response.status in _PASSING_STATUSES:
            pause = response.headers.get("Retry-After", "")
            raise _PassingError(f"the server answered {response.status}", float(pause) if pause.isdecimal() else 0)
        if response.status != 200:
            raise DownloadError(name, f"the server answered {response.status}; check the URL and its credentials")
        with replacing(copy) as draft:
            _receive(response, name, draft, limits)
    validators = {asked: response.headers[given] for given, asked in _VALIDATORS.items() if given in response.headers}
    with replacing(record) as draft:
        draft.write_text(json.dumps([_url_digest(url), file_digest(copy), validators]), "ascii")


def _url_digest(url: str) -> str:
    """Of what names the resource: another query may be another file."""
    return hashlib.sha256((public_url(url) + url.partition("?")[2]).encode()).hexdigest()


def _conditions(record: Path, copy: Path, url: str) -> dict[str, str]:
    """The headers that let the server answer "not modified"; none unless the copy is whole."""
    try:
        asked, digest, validators = json.loads(record.read_text("ascii"))
        return dict(validators) if asked == _url_digest(url) and has_digest(copy, digest) else {}
    except (OSError, ValueError, TypeError):
        return {}


def _open(url: str, name: str, headers: dict[str, str], timeout: float) -> Any:
    """The server's answer, whatever its status."""
    from http.client import HTTPException, InvalidURL
    from urllib.error import HTTPError

    from lexweave.project.redirects import opener

    try:
        return opener(name).open(_request(url, headers), timeout=timeout)
    except HTTPError as error:
        return error
    except (InvalidURL, ValueError):  # their messages quote the URL
        problem = "it is not a valid URL; in a password, write / ? # and @ as %2F %3F %23 and %40"
        raise DownloadError(name, problem) from None
    except (OSError, HTTPException) as error:
        raise _PassingError(_reason(error)) from None


def _request(url: str, headers: dict[str, str]) -> Any:
    from urllib.request import Request

    parts = urlsplit(url)
    parts.port  # noqa: B018  # raises ValueError if a password's unescaped / has made a port of its start
    path, query = (quote(part, safe=punctuation) for part in (parts.path, parts.query))
    address = parts._replace(netloc=parts.netloc.rpartition("@")[2], path=path, query=query, fragment="").geturl()
    request = Request(address, headers=headers | {"User-Agent": f"lexweave/{__version__}"})
    if parts.username is not None:
        secret = b64encode(unquote_to_bytes(f"{parts.username}:{parts.password or ''}")).decode()
        request.add_unredirected_header("Authorization", f"Basic {secret}")
    return request


def _reason(error: Exception) -> str:
    cause = getattr(error, "reason", error)
    if isinstance(cause, TimeoutError):
        return "the server timed out"
    return f"the connection failed: {getattr(cause, 'strerror', None) or type(cause).__name__}"


def _receive(response: Any, name: str, draft: Path, limits: DownloadLimits) -> None:
    from http.client import HTTPException

    promised, size, end = response.length or 0, 0, time.monotonic() + limits.deadline
    with draft.open("wb") as stream:
        while max(size, promised) <= limits.max_megabytes * 2**20:
            try:
                data = response.read1(1 << 20)
            except (OSError, HTTPException) as error:
                raise _PassingError(_reason(error)) from None
            if not data:
                if size < promised:
                    raise _PassingError(f"the download stopped after {size:,} of {promised:,} bytes")
                return
            if time.monotonic() > end:
                raise _PassingError(f"the download took over {limits.deadline:g} s, the deadline under [downloads]")
            size += stream.write(data)
    raise DownloadError(name, f"it is over {limits.max_megabytes:g} MB; raise max_megabytes under [downloads]")
