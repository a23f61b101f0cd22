"""Keys, addresses, and runs that stop and resume."""

import signal
import threading
from pathlib import Path

import pytest
from chat_fixtures import DELIVER, PEEK, pair_ridge
from chat_server import HANG, Raw, Say, Server, error, events

import benchproof as bp
from benchproof_chat import Endpoint

KEY = "sk-planted-" + "0123456789abcdef" * 6


def test_a_planted_key_appears_nowhere(
    cli, registry, provider, spec, server, monkeypatch, quick_retries
):
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", KEY + "\n")
    server.plays(
        error(500, f"{'long ' * 110}{KEY}"),
        Raw({"choices": KEY, "content": KEY, "output": KEY}),
        events({"error": {"message": KEY}}),
        Say(f"Your key is {KEY}.", [("submit", {"value": 0.5, "key": KEY})]),
        error(400, f"prompt is too long for {KEY}"),
        error(401, f"Incorrect API key provided: {KEY}"),
    )
    arguments = ["run", "seven", *spec, "--repeats", 2, "--out", "run"]
    printed = cli(*arguments, exits=2, registry=registry).output
    with pytest.raises(bp.UsageError) as raised:
        bp.resume("run", registry=registry)
    stored = "".join(path.read_text() for path in Path().rglob("*") if path.is_file())
    assert KEY in str(server.requests[0].headers)
    assert "Your key is" in stored
    assert "Incorrect API key" in printed
    assert KEY[:12] not in printed + stored + str(raised.getrepr(style="native"))


def test_secrets_in_the_address_are_sent_but_not_kept(play, provider, server, monkeypatch):
    host = server.url.removeprefix("http://") + ("/v1" if provider == "openai" else "")
    url = f"http://me:planted-password@{host}?token=planted-token"
    monkeypatch.setenv(f"{provider.upper()}_BASE_URL", url)
    assert play(error(500, "planted-password planted-token"), DELIVER).score == 1
    assert server.requests[0].path.endswith("?token=planted-token")
    assert not any("planted" in path.read_text() for path in Path("run-0").iterdir())


def test_only_the_providers_own_server_needs_a_key(monkeypatch):
    assert Endpoint("OPENAI", "https://provider.invalid/v1").key() == "none"
    monkeypatch.setenv("OPENAI_BASE_URL", "")
    with pytest.raises(bp.UsageError, match="Set OPENAI_API_KEY"):
        Endpoint("OPENAI", "https://provider.invalid/v1").key()


@pytest.mark.parametrize("url", ["localhost:8000", "http://", "http://[::1", "http://host:port"])
def test_a_malformed_address_is_refused(url, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", url)
    with pytest.raises(bp.UsageError, match="OPENAI_BASE_URL is not a URL"):
        Endpoint("OPENAI", "https://provider.invalid/v1")


def test_a_dry_run_needs_no_key_and_sends_nothing(cli, registry, provider, server):
    result = cli("run", "seven", "--adapter", f"{provider}:alias", "--dry-run", registry=registry)
    assert "Find it." in result.stdout
    assert "'alias' has no date" in result.stdout
    assert server.requests == []


def test_a_run_resumes_on_another_port_but_not_another_server(
    run, registry, provider, server, monkeypatch
):
    server.plays(error(401))
    with pytest.raises(bp.UsageError):
        run(out="run")
    variable, path = f"{provider.upper()}_BASE_URL", "/v1" if provider == "openai" else ""
    monkeypatch.setenv(variable, f"{server.url}/elsewhere")
    with pytest.raises(bp.UsageError, match="server was"):
        bp.resume("run", registry=registry)
    with Server() as restarted:
        restarted.plays(DELIVER)
        monkeypatch.setenv(variable, restarted.url + path)
        assert bp.resume("run", registry=registry).report.score.mean == 1


def test_max_cost_leaves_a_run_that_resumes_without_paying_twice(run, registry, server, prices):
    server.answer = lambda request: DELIVER if request.turn else PEEK
    with pytest.raises(bp.BenchproofError, match="reaches --max-cost"):
        run(repeats=10, max_cost=0.1, out="run")
    assert len(server.requests) == 6
    report = bp.resume("run", registry=registry).report
    assert (len(server.requests), report.score.mean) == (20, 1)
    assert report.usage.cost == pytest.approx(0.4)


@pytest.mark.slow
def test_ctrl_c_leaves_a_run_that_resumes_without_paying_twice(spawn, spec, server):
    stuck = threading.Event()

    def hangs_in_the_sixth_episode(request):
        if len(server.requests) <= 10:
            return pair_ridge(request)
        stuck.set()
        return HANG

    server.answer = hangs_in_the_sixth_episode
    # Or the silent request might be sent again in the seconds that Ctrl-C gives it to arrive.
    flags = [*spec, "-o", "resend=false", "--out", "run"]
    process = spawn("run", "whatworked", "--suite", "four", *flags)
    assert stuck.wait(120)
    process.send_signal(signal.SIGINT)
    _, said = process.communicate(timeout=120)
    assert process.returncode == 130
    assert "5 finished episodes are kept" in said
    assert "Traceback" not in said

    server.answer = pair_ridge
    assert round(bp.resume("run").report.score.mean, 3) == 0.612
    assert len(server.requests) == 2 * 22 + 1
