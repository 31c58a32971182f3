import hashlib
import socket
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from pointerlab.common.errors import PointerlabError
from pointerlab.pipeline import download as downloads
from pointerlab.pipeline.download import BadChecksum, Unreachable

FILES = {"set/a.txt": b"alpha\n" * 100, "set/b.txt": b"beta\n", "c.csv": b"gamma\n"}


class Handler(BaseHTTPRequestHandler):
    """Serves FILES below any first folder, after going through the server's list of faults."""

    def do_GET(self):
        self.server.asked.append(self.path)
        content = FILES[self.path.split("/", 2)[2]]
        fault = self.server.faults.pop(0) if self.server.faults else None
        if fault == "stall":
            self.rfile.read()
        elif isinstance(fault, int):
            self.send_error(fault)
        else:
            self.send_response(200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write({"cut": content[:3], "altered": content.upper(), None: content}[fault])

    def log_message(self, *_):
        pass


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.delenv("POINTERLAB_MIRROR", raising=False)
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(downloads, "RETRY_PAUSES", (0, 0))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.faults = [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        table, folder = tmp_path / "sources.csv", tmp_path / "data"
        rows = [
            f"{name},{len(content)},{hashlib.sha256(content).hexdigest()},{url}/origin/{name}"
            for name, content in FILES.items()
        ]
        table.write_text("\n".join(["file,bytes,sha256,url", *rows]))
        yield SimpleNamespace(
            url=url,
            asked=server.asked,
            faults=server.faults,
            folder=folder,
            fetch=partial(downloads.fetch, folder=folder, table=table),
            verified=partial(downloads.verified, folder, table=table),
        )
        server.shutdown()


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_matching_files_are_fetched_once(site, capsys):
    for _ in range(2):
        assert site.fetch(["set/*", "*/a.txt"]) == [site.folder / "set/a.txt", site.folder / "set/b.txt"]
    assert contents(site.folder) == {name: FILES[name] for name in ["set/a.txt", "set/b.txt"]}
    assert site.asked == ["/origin/set/a.txt", "/origin/set/b.txt"]
    printed = capsys.readouterr()
    assert printed.out == ""
    assert printed.err.count("set/a.txt") == 1


def test_a_pattern_that_matches_nothing_is_refused_before_any_download(site):
    with pytest.raises(PointerlabError, match="matches 'typo'"):
        site.fetch(["c.csv", "typo"])
    assert site.asked == []


def test_passing_faults_are_retried(site):
    site.faults += [503, "cut"]
    site.fetch(["set/a.txt"])
    assert contents(site.folder) == {"set/a.txt": FILES["set/a.txt"]}


@pytest.mark.parametrize(
    ("fault", "tries", "cause"),
    [(404, 1, "HTTP 404"), (503, 3, "HTTP 503"), ("cut", 3, "cut off"), ("stall", 3, "stopped answering")],
)
def test_lasting_faults_are_unreachable(site, monkeypatch, fault, tries, cause):
    if fault == "stall":
        monkeypatch.setattr(downloads, "READ_SECONDS", 0.2)
    site.faults += [fault] * 5
    with pytest.raises(Unreachable, match=f"{site.url}/origin/c.csv: .*{cause}.*POINTERLAB_MIRROR"):
        site.fetch(["c.csv"])
    assert len(site.asked) == tries
    assert contents(site.folder) == {}


def test_a_refused_connection_is_unreachable(site, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("POINTERLAB_MIRROR", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(Unreachable, match="connection failed"):
            site.fetch(["c.csv"])


def test_a_malformed_mirror_url_is_not_a_bad_checksum(site, monkeypatch):
    monkeypatch.setenv("POINTERLAB_MIRROR", site.url + "port")
    with pytest.raises(Unreachable):
        site.fetch(["c.csv"])


def test_an_altered_download_is_a_bad_checksum_whatever_would_follow(site):
    site.faults += ["altered", 503, 503]
    with pytest.raises(BadChecksum, match=f"{site.url}/origin/c.csv") as caught:
        site.fetch(["c.csv"])
    assert not isinstance(caught.value, Unreachable)
    assert contents(site.folder) == {}


def test_a_damaged_file_is_refused_then_replaced_or_removed(site):
    [path] = site.fetch(["c.csv"])
    path.write_bytes(b"gam")
    with pytest.raises(BadChecksum):
        site.verified("c.csv")
    site.fetch(["c.csv"])
    assert site.verified("c.csv").read_bytes() == FILES["c.csv"]

    path.write_bytes(b"gam")
    site.faults.append(404)
    with pytest.raises(Unreachable):
        site.fetch(["c.csv"])
    assert contents(site.folder) == {}


@pytest.mark.parametrize(("name", "message"), [("c.csv", "download it first"), ("d.csv", "lists no file")])
def test_a_missing_or_unlisted_file_is_not_verified(site, name, message):
    with pytest.raises(PointerlabError, match=message):
        site.verified(name)


def test_a_mirror_url_replaces_the_sources(site, monkeypatch):
    monkeypatch.setenv("POINTERLAB_MIRROR", f"{site.url}/mirror/")
    site.fetch(["set/b.txt"])
    assert site.asked == ["/mirror/set/b.txt"]


@pytest.mark.parametrize("prefix", ["", "file://"])
def test_a_mirror_folder_replaces_the_sources_and_is_checked(site, monkeypatch, tmp_path, prefix):
    mirror = tmp_path / "my mirror"
    (mirror / "set").mkdir(parents=True)
    (mirror / "set/a.txt").write_bytes(FILES["set/a.txt"])
    (mirror / "set/b.txt").write_bytes(b"be")
    monkeypatch.setenv("POINTERLAB_MIRROR", f"{prefix}{mirror}")
    with pytest.raises(BadChecksum):
        site.fetch(["set/*"])
    with pytest.raises(Unreachable, match=r"my mirror/c\.csv"):
        site.fetch(["c.csv"])
    assert contents(site.folder) == {"set/a.txt": FILES["set/a.txt"]}
    assert site.asked == []


def test_a_folder_that_cannot_be_written_is_neither_failure(site):
    site.folder.write_text("a file in the way")
    with pytest.raises(PointerlabError, match="cannot write") as caught:
        site.fetch(["set/a.txt"])
    assert type(caught.value) is PointerlabError


def test_the_packaged_table_describes_the_mirror(mirror):
    names = [line.split(",")[0] for line in downloads.SOURCES.read_text().splitlines()[1:]]
    assert [downloads.verified(mirror, name) for name in names] == [mirror / name for name in names]
