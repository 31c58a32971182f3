"""The download stage. A file of `sources.csv` is checked against its SHA-256 before it gets its name."""

import csv
import hashlib
import os
import time
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from pointerlab.common.console import say
from pointerlab.common.errors import PointerlabError
from pointerlab.common.files import read_text, sha256_of, write_atomically, write_lines
from pointerlab.pipeline.profile import Profile

SOURCES = Path(__file__).with_name("sources.csv")
MIRROR_VARIABLE = "POINTERLAB_MIRROR"
CONNECT_SECONDS = 3.0
READ_SECONDS = 10.0
RETRY_PAUSES = (0.5, 1.5)
PASSING_STATUSES = {408, 429, 500, 502, 503, 504}


class Unreachable(PointerlabError):
    """A source gave no whole file. Nothing is known to be wrong with the file itself."""

    def __init__(self, url: str, cause: str) -> None:
        super().__init__(f"cannot fetch {url}: {cause}. Set {MIRROR_VARIABLE} to a folder or URL with a copy")


class BadChecksum(PointerlabError):
    """A file is not the one that `sources.csv` lists."""


class Download(NamedTuple):
    file: str
    size: int
    sha256: str
    url: str


def download(profile: Profile) -> None:
    fetch(downloads_of(profile), profile.downloads)
    write_lines(profile.downloads / "files.txt", downloads_of(profile))


def downloads_of(profile: Profile) -> list[str]:
    return sorted({name for data in profile.params.data.values() for name in data.downloads().values()})


def fetch(patterns: list[str], folder: Path, *, table: Path = SOURCES) -> list[Path]:
    """Put each file that matches a pattern at `folder/<file>`, and return the paths in the table's order."""
    sources = listed_downloads(table)
    wanted = set()
    for pattern in patterns:
        matches = [name for name in sources if fnmatchcase(name, pattern)]
        if not matches:
            raise PointerlabError(f"no file of {table.name} matches {pattern!r}")
        wanted.update(matches)
    return [_fetch_one(source, folder / name) for name, source in sources.items() if name in wanted]


def verified(folder: Path, name: str, *, table: Path = SOURCES) -> Path:
    """The path of a file that was fetched and has not changed since."""
    source = listed_downloads(table).get(name)
    path = folder / name
    if not source:
        raise PointerlabError(f"{table.name} lists no file {name!r}")
    try:
        digest = sha256_of(path)
    except OSError as error:
        raise PointerlabError(f"cannot read {path}: {error.strerror}; download it first") from error
    if digest != source.sha256:
        raise BadChecksum(f"{path} has SHA-256 {digest}, not {source.sha256}; download it again")
    return path


def listed_downloads(table: Path = SOURCES) -> dict[str, Download]:
    rows = csv.DictReader(read_text(table).splitlines())
    return {row["file"]: Download(row["file"], int(row["bytes"]), row["sha256"], row["url"]) for row in rows}


def _fetch_one(source: Download, path: Path) -> Path:
    if path.is_file() and sha256_of(path) == source.sha256:
        return path
    say(f"fetching {source.file} ({source.size / 1e6:.1f} MB)")
    if path.is_file():
        path.unlink()
    location = source.url
    if mirror := os.environ.get(MIRROR_VARIABLE, "").removeprefix("file://"):
        location = f"{mirror.rstrip('/')}/{quote(source.file) if '://' in mirror else source.file}"
    try:
        content = _download(location) if "://" in location else Path(location).expanduser().read_bytes()
    except OSError as error:
        raise Unreachable(location, str(error.strerror)) from error
    if hashlib.sha256(content).hexdigest() != source.sha256:
        raise BadChecksum(f"{location} is cut off or altered: its SHA-256 is not {source.sha256}")
    write_atomically(path, content)
    return path


def _download(url: str, tries: int = 0) -> bytes:
    import requests

    try:
        response = requests.get(url, timeout=(CONNECT_SECONDS, READ_SECONDS))
        response.raise_for_status()
        return response.content
    except (requests.RequestException, ValueError) as error:
        cause, may_pass = _diagnose(error)
        if tries == len(RETRY_PAUSES) or not may_pass:
            raise Unreachable(url, cause) from error
    say(f"{cause}; trying again")
    time.sleep(RETRY_PAUSES[tries])
    return _download(url, tries + 1)


def _diagnose(error: Exception) -> tuple[str, bool]:
    """The cause in a few words, and whether another try is worth its time."""
    from requests import exceptions

    match error:
        case exceptions.HTTPError(response=response) if response is not None:
            return f"HTTP {response.status_code} {response.reason}", response.status_code in PASSING_STATUSES
        case exceptions.ConnectTimeout():
            # Each of the host's addresses has had its own wait already.
            return "the connection timed out", False
        case exceptions.SSLError():
            return "the TLS handshake or certificate check failed", True
        case exceptions.Timeout():
            return "the server stopped answering", True
        case exceptions.ChunkedEncodingError():
            return "the transfer was cut off", True
        case exceptions.ConnectionError():
            return "the connection failed", True
    return str(error), False
