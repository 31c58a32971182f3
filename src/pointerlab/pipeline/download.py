"""The download stage. A file of `sources.csv` is checked against its SHA-256 before it gets its name."""

import csv
import os
import time
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from pointerlab.common.console import say
from pointerlab.common.errors import PointerlabError
from pointerlab.common.files import read_text, sha256_of, write_lines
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


def _locate(source: Download) -> str:
    mirror = os.environ.get(MIRROR_VARIABLE)
    if not mirror:
        return source.url
    if "://" in mirror and not mirror.startswith("file://"):
        return f"{mirror.rstrip('/')}/{quote(source.file)}"
    return str(Path(mirror.removeprefix("file://")).expanduser() / source.file)


def _fetch_one(source: Download, path: Path) -> Path:
    import pooch

    def transfer(location: str, partial: str, _: object) -> None:
        say(f"fetching {source.file} ({source.size / 1e6:.1f} MB)")
        try:
            if "://" in location:
                _download(location, partial, source.size)
            else:
                _copy(location, partial)
        finally:
            # Whatever has this name failed its check, or pooch would not be asking for another.
            path.unlink(missing_ok=True)

    location = _locate(source)
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(location, f"sha256:{source.sha256}", path.name, path.parent, downloader=transfer)
    except ValueError as error:
        raise BadChecksum(
            f"{location} is cut off or altered: its SHA-256 is not {source.sha256}. It was not kept"
        ) from error
    except OSError as error:
        raise PointerlabError(f"cannot write {path}: {error.strerror or error}") from error
    return path


def _copy(location: str, partial: str) -> None:
    try:
        content = Path(location).read_bytes()
    except OSError as error:
        raise Unreachable(location, str(error.strerror)) from error
    Path(partial).write_bytes(content)


def _download(url: str, partial: str, size: int) -> None:
    import pooch
    import requests
    from tqdm import tqdm

    for pause in (*RETRY_PAUSES, None):
        try:
            with tqdm(total=size, unit="B", unit_scale=True, leave=False, disable=None) as bar:
                timeout = (CONNECT_SECONDS, READ_SECONDS)
                pooch.HTTPDownloader(bar, chunk_size=1 << 16, timeout=timeout)(url, partial, None)
            return
        # A malformed URL is a ValueError, which the caller would take for pooch's checksum error.
        except (requests.RequestException, ValueError) as error:
            cause, may_pass = _diagnose(error)
            if pause is None or not may_pass:
                raise Unreachable(url, cause) from error
            say(f"{cause}; trying again")
            time.sleep(pause)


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
