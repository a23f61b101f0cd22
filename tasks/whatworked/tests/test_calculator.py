"""The calculator within an episode. The sandbox's own tests go through each limit."""

import json
import socket
from dataclasses import replace

import numpy as np
import pytest

import benchproof
from benchproof_whatworked import _calculator, _calculator_kit, _corpus, _family, _options
from benchproof_whatworked._fitting import Fitting
from benchproof_whatworked._masks import all_masks, anchors, space_of

SUBMIT = ("submit", {"fitter": "ridge-pair"})


def code(text):
    return ("calculator", {"code": text})


@pytest.mark.usefixtures("confinable")
def test_code_knows_the_observations_so_far_and_the_ridges(write_table, play):
    write_table()
    fit = "import json; print(json.dumps(fit_ridge(observations)['table']))"
    calls = play(
        code("observations"), ("observe", {"masks": ["101"]}), code(fit), SUBMIT
    ).trace.calls
    assert calls[0].reply.data == {"output": "{'000': 0.1, '111': 0.7}\n", "calls_left": 19}
    assert json.loads(calls[2].reply.data["output"]) == pytest.approx(calls[3].reply.data["table"])


@pytest.mark.usefixtures("confinable")
def test_forbidden_code_is_stopped_and_the_episode_goes_on(write_table, play, monkeypatch):
    allowance = replace(_calculator.ALLOWANCE, cpu_seconds=2, memory_bytes=1 << 30)
    monkeypatch.setattr(_calculator, "ALLOWANCE", allowance)
    with socket.create_server(("127.0.0.1", 0)) as server:
        attempts = {
            f"open({str(write_table())!r}).read()": "FileNotFoundError",
            f"open({str(_corpus.SHIPPED / 'wine.json')!r}).read()": "FileNotFoundError",
            "from benchproof_whatworked import shipped_tables": "benchproof_whatworked",
            f"import socket; socket.create_connection({server.getsockname()}, 5)": "refused",
            "for _ in range(10**10): pass": "ran out of CPU time",
            "np.ones(1200 << 20, 'u1')": "MemoryError",
            "import subprocess; [subprocess.Popen(['sleep', '9']) for _ in range(20)]": "Blocking",
        }
        episode = play(*map(code, attempts), SUBMIT)
    for call, cause in zip(episode.trace.calls, attempts.values(), strict=False):
        assert call.reply.status == "error"
        assert cause in str(call.reply.data)
    assert (episode.status, episode.score) == ("ok", play(SUBMIT).score)


def test_calls_are_limited(write_table, play, monkeypatch):
    write_table()
    monkeypatch.setattr(_calculator, "MAX_CALLS", 1)
    first, second, _ = play(code("6 * 7"), code("1"), SUBMIT, calculator="unsandboxed").trace.calls
    assert first.reply.data == {"output": "42\n", "calls_left": 0}
    assert "calls are used" in second.reply.data


def test_without_a_sandbox_the_tool_is_left_out_and_the_run_says_so(cli, monkeypatch):
    for module in (_options, _family):
        monkeypatch.setattr(module, "why_unavailable", lambda: "bubblewrap is not installed")
    run = ("run", "whatworked", "--task", "nile", "--adapter", "direct_qa")
    assert "Tool calculator" not in cli(*run, "--dry-run").stdout
    assert "no calculator, unlike in the paper: bubblewrap is not" in cli(*run, "--out", "a").stdout
    assert "within reach" in cli(*run, "--calculator", "unsandboxed", "--out", "b").stdout
    pinned = [benchproof.load(name).manifest.options["calculator"] for name in "ab"]
    assert pinned == ["off", "unsandboxed"]


@pytest.mark.parametrize(("degree", "name"), [(1, "ridge-main"), (2, "ridge-pair")])
@pytest.mark.parametrize("shape", [(2,) * 4, (2,) * 6, (3, 2, 4, 2)])
def test_the_kit_equals_the_fitters(degree, name, shape, monkeypatch):
    monkeypatch.setattr(_calculator_kit, "_LEVELS", list(shape))
    space, size = space_of(shape), len(all_masks(shape))
    fitting = Fitting(benchproof.Registry().load("fitters", name)(), space, 0)
    values = np.random.default_rng(0).random(size).cumsum() / size
    truth = dict(zip(all_masks(space.shape), values.tolist(), strict=True))
    observed = {mask: truth[mask] for mask in anchors(space.shape)}
    for mask in _calculator_kit.ridge_design(observed, 13, degree):
        table = _calculator_kit.fit_ridge(observed, degree)["table"]
        assert list(table.values()) == pytest.approx(fitting.table(observed), abs=1e-8)
        assert fitting.next_masks(observed, 1) == [mask]
        observed[mask] = truth[mask]
    assert len(observed) == 15
