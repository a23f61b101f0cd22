"""`benchproof view`, over HTTP on this machine and in Chromium."""

import http.client
import json
import re
import shutil
import signal
import sys
import threading
from pathlib import Path
from urllib.parse import urlencode

import pytest
from page_parts import NARROW, drawn, fits, open_episode, opened, tasks, words
from playwright.sync_api import expect

import benchproof as bp
from benchproof_html._viewer.server import listen
from benchproof_html._viewer.site import Site


@pytest.fixture
def serve(registry):
    """Serve a folder, and return a function that requests a page of it."""
    servers = []

    def start(folder="."):
        servers.append(server := listen(Site(Path(folder), registry), 0))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()

        def get(path, method="GET", headers=(), **query):
            connection = http.client.HTTPConnection(*server.server_address)
            try:
                address = f"{path}?{urlencode(query, doseq=True)}" if query else path
                connection.request(method, address, headers=dict(headers))
                reply = connection.getresponse()
                return reply.status, reply.read().decode()
            finally:
                connection.close()

        get.server = server
        return get

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def files_under(folder):
    return {path: path.stat().st_mtime_ns for path in Path(folder).rglob("*")}


def test_it_lists_runs_and_serves_their_pages_without_writing(play, serve, blocks, monkeypatch):
    monkeypatch.setenv("BENCHPROOF_HTML_MIB", "0")
    play(), play("talker:5", tasks=["task-3"])
    Path("deep/er").mkdir(parents=True)
    Path("run1").rename("deep/er/a b&c")
    before, get = files_under("."), serve()
    listed = words(get("/")[1])
    assert re.search("deep/er/a b&c finished 0.300 .* 1 of the split's 6 tasks .* run0", listed)
    status, page = get("/runs", run=["run0", "deep/er/a b&c"])
    assert (status, "Leaderboard" in page) == (200, True)
    assert (len(blocks(page, "rows")), blocks(page, "transcripts")) == (7, [])
    assert "Answer 3" in get("/episode", run="deep/er/a b&c", task="task-3", repeat=0)[1]
    assert files_under(".") == before


def test_a_folder_that_is_one_run_and_one_that_has_none(play, serve):
    Path("empty").mkdir()
    assert "There is no run here yet" in serve("empty")("/")[1]
    assert serve(play().path)("/runs", run="run0")[0] == 200


def test_it_answers_only_to_this_machines_names_and_only_reads(play, serve):
    play()
    get = serve()
    assert get.server.server_address[0] == "127.0.0.1"
    for host in ("localhost:8000", "127.0.0.1", "[::1]:9"):
        assert get("/", headers={"Host": host})[0] == 200
    for host in ("example.org", "localhost.example.org:80", "a@localhost", "127.0.0.1.example", ""):
        status, text = get("/runs", headers={"Host": host}, run="run0")
        assert (status, "talker" in text) == (403, False)
    assert {get("/", method)[0] for method in ("POST", "PUT", "DELETE")} == {501}


def test_it_serves_nothing_outside_its_folder(play, serve):
    outside, inside = play(), play("talker:5")
    Path("shared").mkdir()
    Path("shared/linked").symlink_to(outside.path.resolve())
    shutil.copytree(inside.path, "shared/own")
    shutil.copytree(outside.path, "shared/half")
    Path("shared/half/episodes.jsonl").unlink()
    Path("shared/half/episodes.jsonl").symlink_to(outside.path.resolve() / "episodes.jsonl")
    get = serve("shared")
    listed = words(get("/")[1])
    assert "linked" not in listed
    assert "half/episodes.jsonl is a link to outside the folder" in listed
    for name in ("../run0", str(outside.path.resolve()), "linked", "own/../../run0", "", "\0"):
        assert get("/runs", run=name)[0] == 404
    for path in ("/../run0/report.json", "/own/report.json", "/episode", "//"):
        assert get(path)[1].count("task-") == 0
    assert get("/episode", run="half", task="task-3", repeat=0)[0] == 422
    assert get("/episode", run="own", task="task-3", repeat="x")[0] == 404
    assert get("/episode", run="own", task="task-3", repeat=0)[0] == 200
    shutil.rmtree("shared/own")
    Path("shared/own").symlink_to(outside.path.resolve())
    assert get("/episode", run="own", task="task-3", repeat=0)[0] == 404


def test_a_damaged_run_is_named_and_hides_no_other(play, serve):
    play(), play()
    Path("run1/report.json").write_text("{")
    get = serve()
    assert re.search("run0 finished .* run1 is not shown.*report.json", words(get("/")[1]))
    assert get("/runs", run="run1")[0] == 422


def test_a_page_is_sent_again_only_when_its_run_has_changed(play, serve):
    run = play()
    journal = run.path / "episodes.jsonl"
    lines = journal.read_text().splitlines(keepends=True)
    journal.write_text("".join(lines[:2]) + lines[2][:50])
    (run.path / "report.json").unlink()
    get = serve()

    def poll(page):
        version = re.search('data-version="(.*?)"', page)[1]
        return get("/runs", headers={"If-None-Match": f'"{version}"'}, run="run0")

    first = get("/runs", run="run0")[1]
    assert ("Unfinished: 2 of 6" in first, poll(first)[0]) == (True, 304)
    with bp.locked(run.path):
        running = poll(first)[1]
        assert "Running: 2 of 6" in running
        journal.write_text("".join(lines[:4]))
        for task in (json.loads(lines[number])["task"] for number in (0, 3)):
            assert "Transcript" in get("/episode", run="run0", task=task, repeat=0)[1]
        running = poll(running)[1]
        assert "Running: 4 of 6" in running
    assert "Unfinished: 4 of 6" in poll(running)[1]


def test_a_port_that_is_taken_and_a_folder_that_is_absent(serve, cli):
    port = serve().server.server_port
    assert "Choose another --port" in cli("view", "--port", port, exits=2).stderr
    assert "does not exist" in cli("view", "nowhere", exits=2).stderr


_SLOW_AGENT = """
import json, pathlib, time
input()
counter = pathlib.Path(__file__).with_name("played")
turn = len(counter.read_text()) if counter.exists() else 0
while turn == 2 and not counter.with_name("go").exists():
    time.sleep(0.05)
counter.write_text("x" * (turn + 1))
table = {format(n, "04b"): n / 16 for n in range(16)}
print(json.dumps({"type": "call", "name": "submit", "arguments": {"table": table}}))
"""


def test_picking_comparing_and_following_a_run_as_it_grows(spawn, browse, scan):
    chosen = ["airfoil", "co2", "nile", "wine"]
    bp.run("whatworked", "control:ridge-main", tasks=chosen, out="runs/done")
    Path("slow.py").write_text(_SLOW_AGENT)
    viewer = spawn("view", "--port", 0)
    page = browse(re.search(r"http://\S+", viewer.stdout.readline())[0], **NARROW)
    expect(page.locator("tbody th")).to_have_text(["done"])
    page.get_by_label("Compare done").check()
    agent = f"--adapter=command:{sys.executable} -S slow.py"
    playing = spawn(
        "run", "whatworked", agent, *(f"--task={it}" for it in chosen), "--out=runs/live"
    )
    expect(page.locator("tbody tr").first).to_contain_text("running2 of 4")
    assert (fits(page), scan(page)) == (True, [])
    page.get_by_role("searchbox").fill("running")
    expect(page.locator("tbody th:visible")).to_have_text(["live"])
    page.get_by_label("Compare live").check()
    page.get_by_role("button", name="Compare 2 runs").click()
    expect(page.locator("table.board .badge")).to_have_text(["running"])
    drawn(page).get_by_label("Run", exact=True).select_option(index=1)
    expect(tasks(page)).to_have_count(2)
    expect(open_episode(page).locator(".call b")).to_have_text(["submit"])
    Path("go").touch()
    expect(page.locator("#episode-subtitle")).to_contain_text("1 of 4")
    assert playing.wait() == 0
    expect(page.locator(".verdict")).to_contain_text("control:ridge-main")
    expect(opened(page).locator(".call b")).to_have_text(["submit"])
    page.keyboard.press("Escape")
    assert (fits(drawn(page)), scan(page)) == (True, [])
    viewer.send_signal(signal.SIGINT)
    assert (viewer.wait(), viewer.stderr.read()) == (0, "")
    expect(page.locator("#stale")).to_contain_text("The viewer does not answer")
    page.close()
    browse.trouble[:] = [each for each in browse.trouble if "ERR_CONNECTION" not in each]
