"""Copies of the sources that are URLs. Of a URL, only the host and the file's name are shown or stored."""

import hashlib
import json
import os
import re
import ssl
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, urljoin
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3 import BaseHTTPResponse, exceptions
from urllib3.util import Url, parse_url

from lexweave.errors import InputError
from lexweave.store.files import file_digest, has_digest, remove_drafts, replacing
from lexweave.version import __version__

FIRST_PAUSE = 1.0  # seconds before the first retry; each later pause is twice as long
LONGEST_PAUSE = 60.0
MOST_REDIRECTS = 10
_TEMPORARY_STATUSES = (408, 425, 429, 500, 502, 503, 504)
_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_FILE_NAME = re.compile(r".+\.\w{1,8}|[a-z]{2,3}[-_][a-z]{2,3}")


class DownloadLimits(NamedTuple):
    timeout: float  # seconds of silence
    deadline: float  # seconds for one attempt
    retries: int
    max_megabytes: float


class DownloadError(InputError):
    exit_code = 5


class _TemporaryError(Exception):
    """Another attempt may succeed."""

    def __init__(self, problem: str, pause: float | None = None) -> None:
        super().__init__(problem)
        self.pause = pause or 0


def is_url(place: str) -> bool:
    return place.lower().startswith(("http://", "https://"))


def public_url(url: str) -> str:
    """Return the host and the file's name. Any other part may be a secret, even a password with an unescaped /."""
    scheme, _, rest = url.partition("://")
    rest = re.sub(r"^[^/?#:]*:(?!\d+[/?]).*@|^[^/?#]*@", "", rest, count=1, flags=re.DOTALL)
    host, *path = re.split("[?#]", rest)[0].split("/")
    file = [name for part in path[-1:] if _FILE_NAME.fullmatch(name := part.partition(";")[0])]
    return "/".join([f"{scheme}://{host}", *["..."] * (len(path) > len(file)), *file])


def copy_path(folder: Path, url: str, name: str) -> Path:
    """Return where a source is copied to. It keeps the file's name, which may give the format and the languages."""
    file = re.sub(r'[\x00-\x1f/\\:*?"<>|]', "_", unquote(public_url(url).rpartition("/")[2])).strip(". ")
    return folder / hashlib.sha256(name.encode()).hexdigest()[:16] / (file[-60:] or "download")


def download(url: str, copy: Path, limits: DownloadLimits, received: Callable[[int], None] = lambda _: None) -> None:
    """Bring the copy up to date, asking only for what has changed. A failure leaves it as it was.

    `received` hears how many bytes the present attempt has.
    """
    name = public_url(url)
    url = re.sub(r"\$\{(\w+)\}", lambda match: _variable(name, match[1]), url)
    remove_drafts(copy.parent)
    for attempt in count():  # urllib3's own retries end where the body begins
        try:
            _attempt(parse_url(url), name, copy, limits, received)
            return
        except ValueError:  # its message quotes the URL
            problem = "it is not a valid URL; in a password, write / ? # and @ as %2F %3F %23 and %40"
            raise DownloadError(name, problem) from None
        except (_TemporaryError, exceptions.HTTPError) as error:
            if refusal := _certificate_fault(error):
                advice = "check the address and your clock, or name your own authority's certificate in SSL_CERT_FILE"
                raise DownloadError(name, f"the server's certificate is not trusted ({refusal}); {advice}") from None
            if attempt == limits.retries:
                problem = f"{failure_reason(error)} (tried {attempt + 1} times); try again later"
                raise DownloadError(name, problem) from None
            time.sleep(min(max(getattr(error, "pause", 0), FIRST_PAUSE * 2**attempt), LONGEST_PAUSE))


def _variable(name: str, variable: str) -> str:
    if not os.environ.get(variable):
        raise DownloadError(name, f"its URL needs the environment variable {variable}; set it")
    return quote(os.environ[variable], safe="")


def _certificate_fault(error: BaseException | None) -> str:
    """Return why a certificate was refused, if that caused the error. Another attempt would not help."""
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error.verify_message if isinstance(error, ssl.SSLCertVerificationError) else ""


def failure_reason(error: Exception) -> str:
    """Describe a failure, never in urllib3's own words, which may quote the URL."""
    if isinstance(error, _TemporaryError):
        return str(error)
    cause = error.__cause__ or error.__context__ or error
    if isinstance(cause, TimeoutError):
        return "the server timed out"
    if isinstance(error, exceptions.DecodeError):
        return "the server sent damaged compressed data"
    return f"the connection failed: {getattr(cause, 'strerror', None) or type(cause).__name__}"


def _attempt(url: Url, name: str, copy: Path, limits: DownloadLimits, received: Callable[[int], None]) -> None:
    record, asked = copy.with_name(".validators.json"), hashlib.sha256(url._replace(auth=None).url.encode()).hexdigest()
    conditions = _conditions(record, copy, asked)
    with _open(url, name, conditions, limits.timeout) as response:
        if response.status == 304 and conditions:
            return
        if response.status in _TEMPORARY_STATUSES:
            pause = None
            with suppress(exceptions.InvalidHeader, ValueError, OverflowError):
                pause = urllib3.Retry().get_retry_after(response)
            raise _TemporaryError(f"the server answered {response.status}", pause)
        if response.status not in (200, 203):  # 203 is a proxy's 200
            raise DownloadError(name, f"the server answered {response.status}; check the URL and its credentials")
        with replacing(copy) as draft:
            _receive(response, name, draft, limits, received)
    validators = {sent: response.headers[given] for given, sent in _VALIDATORS.items() if given in response.headers}
    with replacing(record) as draft:
        draft.write_text(json.dumps([asked, file_digest(copy), validators]), "ascii")


def _conditions(record: Path, copy: Path, asked: str) -> dict[str, str]:
    """Return the headers that let the server answer "not modified", if the copy is whole and of the same URL."""
    try:
        fetched, digest, validators = json.loads(record.read_text("ascii"))
        return dict(validators) if fetched == asked and has_digest(copy, digest) else {}
    except (OSError, ValueError, TypeError):
        return {}


def _open(first: Url, name: str, conditions: dict[str, str], timeout: float) -> BaseHTTPResponse:
    """Follow redirects, and return the last server's answer, whatever its status.

    Left to follow redirects, urllib3 would go from HTTPS to HTTP, and read each redirect's body however long.
    """
    url = first
    for _ in range(MOST_REDIRECTS + 1):
        login = first.auth if (url.scheme, url.netloc) == (first.scheme, first.netloc) else None
        headers = conditions | urllib3.make_headers(user_agent=f"lexweave/{__version__}", basic_auth=_login(login))
        address = url._replace(auth=None, fragment=None).url
        response = pool_for(url, name).request(
            "GET", address, headers=headers, timeout=timeout, retries=False, redirect=False, preload_content=False
        )
        if not (location := response.get_redirect_location()):
            return response
        response.close()
        scheme, url = url.scheme, parse_url(urljoin(address, location))
        if url.scheme not in ("https", scheme):
            raise DownloadError(name, f"it redirects from {scheme} to {url.scheme}; give the final URL")
    raise DownloadError(name, f"it redirects over {MOST_REDIRECTS} times; give the final URL")


def _login(user_and_password: str | None) -> str | None:
    """Unescape a user and password. urllib3 sends them as Latin-1, so each escaped byte goes as it is."""
    return user_and_password and unquote(user_and_password + ":" * (":" not in user_and_password), "latin-1")


def pool_for(url: Url, name: str) -> urllib3.PoolManager:
    """Return connections that go through the environment's proxy, if it names one. `name` is for errors."""
    proxy = getproxies().get(str(url.scheme))
    if not proxy or proxy_bypass(str(url.netloc)):
        return urllib3.PoolManager()
    try:
        address = parse_url(proxy if "://" in proxy else f"http://{proxy}")
        login = urllib3.make_headers(proxy_basic_auth=_login(address.auth))
        return urllib3.ProxyManager(address.url, proxy_headers=login)
    except (ValueError, exceptions.HTTPError):  # the message would quote the proxy's password
        fault = "is a SOCKS proxy, which lexweave cannot use" if proxy.lower().startswith("socks") else "is not valid"
        raise DownloadError(name, f"the proxy in {url.scheme}_proxy {fault}; give one as http://host:port") from None


def _receive(
    response: BaseHTTPResponse, name: str, draft: Path, limits: DownloadLimits, received: Callable[[int], None]
) -> None:
    promised, size, end = response.length_remaining or 0, 0, time.monotonic() + limits.deadline
    with draft.open("wb") as stream:
        while max(size, promised) <= limits.max_megabytes * 2**20:
            if not (data := response.read1(1 << 20, decode_content=True)):
                return
            if time.monotonic() > end:
                raise _TemporaryError(f"the download took over {limits.deadline:g} s, the deadline under [downloads]")
            size += stream.write(data)
            received(size)
    raise DownloadError(name, f"it is over {limits.max_megabytes:g} MB; raise max_megabytes under [downloads]")
