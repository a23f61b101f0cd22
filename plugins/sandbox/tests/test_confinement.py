"""What confined code can and cannot do. Every attempt is bounded, in case a limit fails."""

import asyncio
import socket
from dataclasses import replace
from pathlib import Path

import pytest

from benchproof import InfrastructureError, UsageError
from benchproof_sandbox import Allowance, Sandbox, _bubblewrap, run_python, spawn, why_unavailable

CLOSED = Sandbox()


pytestmark = pytest.mark.usefixtures("confinable")


def python(code, sandbox=CLOSED, prelude="", **allowance):
    allowance = replace(Allowance(), **allowance)
    return asyncio.run(run_python(code, prelude=prelude, allowance=allowance, sandbox=sandbox))


def shell(script, sandbox, **settings):
    async def main():
        async with spawn(["sh", "-c", script], sandbox=sandbox, **settings) as process:
            return (await process.communicate())[0].decode()

    return asyncio.run(main())


def test_the_scientific_libraries_work_and_a_last_expression_is_shown():
    code = (
        "import numpy, scipy.linalg\nfrom sklearn.linear_model import LinearRegression\n"
        "print(x)\nround(float(LinearRegression().fit([[0], [1]], [1, 3]).coef_[0]))"
    )
    assert python(code, prelude="x = 'é'") == ("é\n2\n", "finished")


def test_an_error_shows_the_codes_own_lines():
    output, ending = python("print('before')\n1 / 0")
    assert ending == "error"
    assert output.startswith('before\nTraceback (most recent call last):\n  File "<code>", line 2')
    assert output.endswith("ZeroDivisionError: division by zero\n")
    assert "SyntaxError" in python("def").output


def test_a_sandbox_that_nests_can_start_another():
    script = "bwrap --unshare-user --ro-bind / / echo inside"
    assert shell(script, Sandbox(nests=True)) == "inside\n"


def test_a_broken_prelude_is_not_the_codes_fault():
    with pytest.raises(InfrastructureError, match="No module named 'absent'"):
        python("1", prelude="import absent")


def test_files_and_keys_are_out_of_reach(tmp_path, monkeypatch):
    monkeypatch.setenv("PLANTED_KEY", "planted-value")
    (tmp_path / "truth.json").write_text("0.5")
    code = f"import os\nos.path.exists({str(tmp_path / 'truth.json')!r})"
    assert python(code, sandbox=None).output == "True\n"
    assert python(code).output == "False\n"
    assert "planted" not in shell("env; cat /proc/[0-9]*/environ", CLOSED)
    assert "planted" not in python("import os\nos.environ", sandbox=None).output


def test_the_raw_data_in_installed_packages_is_masked():
    code = "from sklearn.datasets import load_wine\nload_wine().data.shape"
    assert python(code, sandbox=None).output == "(178, 13)\n"
    assert python(code).ending == "error"


def test_shared_paths_show_all_but_what_is_hidden(tmp_path):
    for name in (
        "in/open",
        "in/closed/file",
        "in/env/lib/python3.9/site-packages/benchproof_x/table",
        f"in/clone/src/{_bubblewrap.family_folders()[0].name}/table",
        "in/clone/.git/objects/table",
        "in/runs/old/manifest.json",
        "in/runs/old/episodes.jsonl",
    ):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(f"{name}\n")
    Path("out").mkdir()
    Path("link").symlink_to("in")
    sandbox = Sandbox([Path("in"), Path("link")], [Path("out")], hidden=[Path("in/closed")])
    script = "find in/ link/ -type f -exec cat {} +; touch in/new out/new /new; ls / | grep new"
    assert shell(script, sandbox, cwd=tmp_path) == "in/open\nin/open\n"
    assert (Path("in/new").exists(), Path("out/new").exists()) == (False, True)


def test_a_familys_folder_is_hidden_even_when_it_is_shared():
    folder = _bubblewrap.family_folders()[0]
    assert list(folder.iterdir())
    assert shell(f"ls -A '{folder}'; echo listed", Sandbox([folder.parent])) == "listed\n"


def test_a_loopback_server_is_unreachable_unless_the_network_is_shared():
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"import socket\nsocket.create_connection({server.getsockname()}, 5).close()"
        assert "ConnectionRefusedError" in python(code).output
        assert python(code, Sandbox(network=True)) == ("", "finished")


def test_nothing_is_kept_between_calls():
    assert python("open('/tmp/note', 'w').write('x')").output == "1\n"
    assert "FileNotFoundError" in python("open('/tmp/note')").output


@pytest.mark.parametrize("sandbox", [CLOSED, None])
@pytest.mark.parametrize(
    ("code", "allowance", "ending", "output"),
    [
        ("for _ in range(10**10): pass", {"cpu_seconds": 1}, "cpu_limit", ""),
        ("import time; time.sleep(60)", {"seconds": 0.2}, "time_limit", ""),
        (
            "import os, time; os.closerange(1, 3); time.sleep(60)",
            {"seconds": 0.2},
            "time_limit",
            "",
        ),
        ("for _ in range(10**6): print('x' * 9)", {"output_bytes": 12}, "output_limit", "x\nxx"),
        ("bytearray(400 << 20)", {"memory_bytes": 200 << 20}, "error", "MemoryError\n"),
    ],
)
def test_limits(code, allowance, ending, output, sandbox):
    outcome = python(code, sandbox, **allowance)
    assert outcome.ending == ending
    assert outcome.output.endswith(output)


def test_the_limit_on_processes_binds_even_when_root_runs_us():
    code = "import subprocess\nfor n in range(20): subprocess.Popen(['sleep', '20']); print(n)"
    output, ending = python(code, processes=6)
    assert ending == "error"
    assert "BlockingIOError" in output
    assert "\n6\n" not in output


def test_without_bubblewrap_nothing_runs_unconfined(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(_bubblewrap, "why_unavailable", why_unavailable.__wrapped__)
    with pytest.raises(UsageError, match="apt install bubblewrap"):
        python("1")
