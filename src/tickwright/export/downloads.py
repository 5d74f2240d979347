"""Fetching the published parts of a runtime: once, and only with the hash that is expected."""

import base64
import hashlib
import http.client
import json
import os
import re
import ssl
import tempfile
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import suppress
from contextvars import ContextVar
from html.parser import HTMLParser
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

import platformdirs
from packaging.utils import canonicalize_name
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn

from tickwright.core.errors import TickwrightError
from tickwright.core.terminal import say
from tickwright.export import registries
from tickwright.files.atomic import write_atomically

PATIENCE = 30
"""Seconds of silence after which a server counts as unreachable."""
MAX_BYTES = 2_000_000_000
WATCHER: ContextVar[Callable[[str, int, int | None], object] | None] = ContextVar("watcher", default=None)
"""Hears of each piece that arrives: the file's name, its bytes so far, and its size if that is known."""
_MAX_PAGE_BYTES = 50_000_000
_FAILURES = (OSError, ValueError, http.client.HTTPException)


class DownloadError(TickwrightError):
    """A part could not be had."""


class Part(NamedTuple):
    """A published file.

    `source` is "pypi:PROJECT", "npm:PACKAGE", "conda:CHANNEL/PLATFORM", or the file's whole address.
    """

    name: str
    source: str
    sha256: str


def cache_folder() -> Path:
    """Return the folder of what exports keep from one run to the next. All of it can be deleted."""
    named = os.environ.get("TICKWRIGHT_CACHE")
    return Path(named).absolute() if named else platformdirs.user_cache_path("tickwright", appauthor=False)


def cached_path(part: Part) -> Path:
    """Return where a part is kept, whether or not it is there."""
    return cache_folder() / "downloads" / part.name


def fetch(part: Part) -> Path:
    """Return a part's file in the cache, after downloading it if need be. Raise `DownloadError`."""
    file = cached_path(part)
    if file.is_file():
        with file.open("rb") as kept:
            if hashlib.file_digest(kept, "sha256").hexdigest() == part.sha256:
                return file
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=file.parent) as folder:
        try:
            address = _address_of(part)
            with Path(folder, "file").open("wb") as partial:
                digest = _download(address, part.name, partial)
        except DownloadError as error:
            raise DownloadError(
                f"{part.name} is needed, and could not be downloaded. {error}\nAn export needs the network "
                f"only the first time. To do without, get that file elsewhere and put it in {file.parent}."
            ) from None
        if digest != part.sha256:
            raise DownloadError(
                f"{_shown(address)} is not the file that its makers published, so it was not used: its "
                f"SHA-256 is {digest}, not {part.sha256}. A proxy or a mirror may have changed it."
            )
        os.replace(Path(folder, "file"), file)
    return file


def published_files(project: str) -> list[Part]:
    """Return a Python project's files in the user's indexes, with the hashes that these state, if any.

    Offline, they are those that were listed last time.
    """
    kept = cache_folder() / "listings-1" / f"{canonicalize_name(project)}.json"
    try:
        found = [part for listed in _listings(project) for part in listed]
    except DownloadError:
        with suppress(OSError, ValueError, TypeError):
            return [Part(name, f"pypi:{project}", digest) for name, digest in json.loads(kept.read_bytes())]
        raise
    with suppress(OSError):  # an address may hold a password, so none is kept
        write_atomically(kept, json.dumps([(part.name, part.sha256) for part in found]).encode())
    return found


def _listings(project: str) -> Iterator[list[Part]]:
    """Yield what each index has. If one fails and none has the project, raise that failure."""
    failure, has_any = None, False
    for index in registries.python_indexes():
        page = f"{index}/{canonicalize_name(project)}/"
        try:
            with _open(page + "index.html" * page.startswith("file:")) as response:
                links = _Links(response.url if response.url != _shown(page) else page)
                links.feed(response.read(_MAX_PAGE_BYTES).decode(errors="replace"))
        except _FAILURES as error:
            is_absent = getattr(error, "code", 0) == 404 or page.startswith("file:")
            failure = failure or (None if is_absent else _failure(page, error))
        else:
            has_any = has_any or bool(links.parts)
            yield links.parts
    if failure and not has_any:
        raise failure


class _Links(HTMLParser):
    def __init__(self, page: str) -> None:
        super().__init__()
        self.page = page
        self.parts: list[Part] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "a" and (link := dict(attrs).get("href")):
            address, fragment = urldefrag(urljoin(self.page, link))
            name, page = unquote(urlsplit(address).path.rpartition("/")[2]), urlsplit(self.page)
            if urlsplit(address)[:2] == urlsplit(_shown(self.page))[:2]:  # its password is for its files too
                address = urlsplit(address)._replace(netloc=page.netloc).geturl()
            if re.fullmatch(r"\w[\w.+!-]*", name) and (page.scheme == "file" or address.startswith("http")):
                self.parts.append(Part(name, address, fragment.partition("sha256=")[2]))


def _address_of(part: Part) -> str:
    kind, _, name = part.source.partition(":")
    if kind == "npm":
        return f"{registries.npm_registry()}/{name}/-/{part.name}"
    if kind == "conda":
        return f"{registries.conda_server()}/{name}/{part.name}"
    if kind != "pypi":
        return part.source
    for listed in _listings(name):
        for found in listed:
            if found.name == part.name:
                return found.source
    raise DownloadError(f"It is not in {' or '.join(map(_shown, registries.python_indexes()))}.")


def _download(address: str, name: str, target: BinaryIO) -> str:
    """Copy a file while showing a bar, or one line where that is no terminal. Return its hash."""
    digest, console = hashlib.sha256(), Console()
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        DownloadColumn(),
        TimeRemainingColumn(),
    )
    with Progress(*columns, console=console, disable=not console.is_terminal) as progress:
        for size, block in _blocks(address):
            if not progress.task_ids:
                progress.add_task(f"  {name[:40]:<40}", total=size)
                if not console.is_terminal:
                    say(f"  Downloading {name}" + (f" ({size / 1e6:.1f} MB)" if size else ""))
            digest.update(block)
            progress.advance(progress.task_ids[0], target.write(block))
            if watch := WATCHER.get():
                watch(name, target.tell(), size)
    return digest.hexdigest()


def _blocks(address: str) -> Iterator[tuple[int | None, bytes]]:
    """Yield the pieces of a file, each with the size of the whole if that is known."""
    try:
        with _open(address) as response:
            size, arrived = int(response.headers.get("Content-Length") or 0) or None, 0
            while block := response.read(1 << 16):
                arrived += len(block)
                if max(size or 0, arrived) > MAX_BYTES:
                    raise ValueError(f"it is larger than {MAX_BYTES:,} bytes")
                yield size, block
            if size and arrived < size:
                raise ValueError(f"it broke off after {arrived:,} of {size:,} bytes")
    except _FAILURES as error:
        raise _failure(address, error) from None


def _open(address: str) -> Any:
    request = urllib.request.Request(_shown(address), headers={"User-Agent": "tickwright"})
    if (split := urlsplit(address)).username:
        secret = base64.b64encode(unquote(f"{split.username}:{split.password or ''}").encode()).decode()
        request.add_unredirected_header("Authorization", f"Basic {secret}")
    trust = ssl.create_default_context()
    for bundle in (registries.pip_setting("cert"), os.environ.get("REQUESTS_CA_BUNDLE")):
        if bundle and os.path.isfile(bundle):
            trust.load_verify_locations(bundle)
    proxy = registries.pip_setting("proxy")
    proxies = urllib.request.ProxyHandler({"http": proxy, "https": proxy} if proxy else None)
    opener = urllib.request.build_opener(proxies, urllib.request.HTTPSHandler(context=trust))
    return opener.open(request, timeout=PATIENCE)


def _failure(address: str, error: BaseException) -> DownloadError:
    if isinstance(error, urllib.error.HTTPError):
        return DownloadError(f"{_shown(address)} answered {error.code} ({error.reason}).")
    cause = error.reason if isinstance(error, urllib.error.URLError) else error
    if isinstance(cause, ssl.SSLCertVerificationError):
        advice = "Name the certificates to trust in SSL_CERT_FILE."
    else:
        advice = "Are you offline? A proxy is named in HTTPS_PROXY."
    return DownloadError(f"{_shown(address)} failed: {getattr(cause, 'strerror', None) or cause}. {advice}")


def _shown(address: str) -> str:
    """Return an address without its user and password."""
    return re.sub(r"^(\w+://)[^/]*@", r"\1", address)
