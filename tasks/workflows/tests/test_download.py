"""Downloads, from a loopback server."""

import hashlib
import http.server
import io
import os
import threading
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from benchproof import Registry
from benchproof_workflows import Condition, DataFile, Source, read_series
from benchproof_workflows.families.forecasting import Forecasting

SERIES = "y\n" + "\n".join(str(10 + step % 7 + step / 9) for step in range(60))
PLAIN = DataFile(
    "toy/y.csv", hashlib.sha256(SERIES.encode()).hexdigest(), "https://a.invalid/y.csv"
)
ZIPPED = replace(PLAIN, url="https://a.invalid/all.zip", member="inner/y.csv")


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        body = self.server.files.get(self.path)
        if not self.headers["User-Agent"].startswith("benchproof/"):
            self.send_error(403)
            return
        self.send_response(404 if body is None else 200)
        self.send_header("Content-Length", str(self.server.claimed or len(body or b"")))
        self.end_headers()
        self.wfile.write(body or b"")
        self.wfile.flush()
        self.server.sent.set()
        self.server.may_close.wait()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.requests, server.claimed = {}, [], None
        server.sent, server.may_close = threading.Event(), threading.Event()
        server.may_close.set()
        monkeypatch.setenv("BENCHPROOF_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.may_close.set()
        server.shutdown()


@pytest.fixture
def replay(cli, server):
    def run(file, *flags, exits=0):
        registry = Registry()
        source = Source("toy", [file], lambda path: read_series(path, "y"))
        registry.add("workflows", "toy", [Condition("toy", Forecasting, source, 2)])
        return cli("workflows", "replay", "toy", *flags, registry=registry, exits=exits)

    return run


def cached():
    return [path for path in Path(os.environ["BENCHPROOF_CACHE_DIR"]).rglob("*") if path.is_file()]


def zipped(name, text):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(name, text)
    return content.getvalue()


@pytest.mark.parametrize("file", [PLAIN, ZIPPED])
def test_a_file_is_downloaded_once(replay, server, file):
    server.files["/a.invalid/y.csv"] = SERIES.encode()
    server.files["/a.invalid/all.zip"] = zipped("inner/y.csv", SERIES)
    assert "Downloading http://127.0.0.1" in replay(file).stderr
    replay(file)
    assert len(server.requests) == 1
    assert [path.read_text() for path in cached()] == [SERIES]


@pytest.mark.parametrize(
    ("file", "body", "claimed", "cause"),
    [
        (PLAIN, None, None, "HTTP 404"),
        (PLAIN, b"<html>Please sign in", None, "gave a file whose SHA-256 is"),
        (PLAIN, SERIES.encode()[:100], len(SERIES), "IncompleteRead"),
        (PLAIN, b"y" * 100_000, 3 << 30, "larger than 2 GiB"),
        (ZIPPED, b"<html>Please sign in", None, "not a zip file"),
        (ZIPPED, zipped("other.csv", SERIES), None, "Cannot take inner/y.csv out of"),
        (ZIPPED, zipped("inner/y.csv", SERIES + "1"), None, "gave a file whose SHA-256 is"),
    ],
    ids=range(7),
)
def test_a_bad_download_leaves_nothing(replay, server, file, body, claimed, cause):
    server.files[file.url.removeprefix("https:/")], server.claimed = body, claimed
    message = replay(file, exits=2).stderr
    assert cause in message
    assert file.url in message
    assert cached() == []


def test_offline_the_error_names_file_address_and_place(cli, server):
    server.shutdown()
    server.server_close()
    message = cli("workflows", "replay", "banknote", "graph_lesmis__d6", exits=2).stderr
    place = Path(os.environ["BENCHPROOF_CACHE_DIR"], "data/banknote/data.csv")
    assert message.count("Connection refused") == 1
    assert (
        f"https://archive.ics.uci.edu/static/public/267/data.csv and put it at {place}" in message
    )
    assert "lesmis.gml out of https://websites.umich.edu/~mejn/netdata/lesmis.zip" in message


@pytest.mark.parametrize("command", [["replay"], ["vary", "--seed", 1, "--tries", 1]])
def test_the_rest_goes_on_after_a_failure_and_the_end_lists_what_is_missing(cli, server, command):
    server.files["/a.invalid/y.csv"] = SERIES.encode()
    lost = [DataFile(f"{name}.csv", PLAIN.sha256, f"https://a.invalid/{name}") for name in "ab"]
    files, registry = {"a": lost[0], "toy": PLAIN, "b": lost[1]}, Registry()
    for name, file in files.items():
        source = Source(name, [file], lambda path: read_series(path, "y"))
        registry.add("workflows", name, [Condition(name, Forecasting, source, 2)])
    result = cli("workflows", *command, *files, "-j", 1, "--out", "out", registry=registry, exits=2)
    assert [path.name[:3] for path in Path("out").glob("*.json")] == ["toy"]
    assert result.stderr.count("HTTP 404") == 2
    assert [line.split(":")[0] for line in result.stderr.splitlines()[-2:]] == [
        "  a.csv",
        "  b.csv",
    ]


def test_with_a_data_folder_nothing_is_downloaded(replay, server):
    Path("data").mkdir()
    assert "put it at data/toy/y.csv" in replay(PLAIN, "--data", "data", exits=2).stderr
    assert server.requests == []


def test_a_killed_download_leaves_nothing_in_the_cache(spawn, server, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    server.files["/archive.ics.uci.edu/static/public/267/data.csv"] = b"1" * 100_000
    server.claimed = 500_000
    server.may_close.clear()
    process = spawn("workflows", "replay", "banknote")
    assert server.sent.wait(120)
    process.kill()
    process.wait()
    assert cached() == []


def test_the_papers_files_come_through_their_addresses(cli, server, shared):
    data = shared / "whatworked/data"
    server.files = {
        "/archive.ics.uci.edu/static/public/243/yacht+hydrodynamics.zip": (
            data / "yacht/yacht+hydrodynamics.zip"
        ).read_bytes(),
        "/websites.umich.edu/~mejn/netdata/football.zip": (
            data / "graph_football/football.zip"
        ).read_bytes(),
    }
    printed = cli("workflows", "replay", "yacht", "graph_football__d6", "--jobs", 1).stdout
    assert "2 of 2 stored tables agree" in printed
