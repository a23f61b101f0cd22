"""What a cluster can reach, and what it leaves."""

import asyncio
import json
import os
import socket
import time
from pathlib import Path

import pytest

import benchproof_slurm
from benchproof_slurm._cluster import Cluster, Layout, Node

pytestmark = pytest.mark.usefixtures("slurm")
LAYOUT = Layout(
    name="toy", nodes=[Node(name="n1")], partitions={"all": "Nodes=n1 Default=YES"}, users=["ibis"]
)


def on_a_cluster(*commands):
    async def run():
        cluster = Cluster(LAYOUT)
        try:
            await cluster.start("add account a\nadd user ibis account=a")
            return [await cluster.run(it, user=user, seconds=limit) for user, it, limit in commands]
        finally:
            await cluster.stop()

    return asyncio.run(run())


def test_not_even_its_root_or_a_job_reaches_the_host(monkeypatch):
    monkeypatch.setenv("PLANTED_TOKEN", "planted-0123456789")
    private = Path("private").resolve()
    private.write_text("planted")
    with socket.create_server(("127.0.0.1", 0)) as server:
        look = f"""
            ls -d {private} {Path(benchproof_slurm.__file__)} 2> /dev/null
            cat /proc/*/environ 2> /dev/null | grep -a planted
            grep -la 'py[t]est' /proc/*/cmdline
            touch /usr/bin/written 2> /dev/null && echo wrote
            (: < /dev/tcp/127.0.0.1/{server.getsockname()[1]}) 2> /dev/null && echo connected
            ip -o link | cut -d: -f2
            awk '{{print $2}}' /proc/self/uid_map
        """
        in_a_job = f"cat > look.sh << 'END'\n{look}\nEND\nsrun bash look.sh"
        results = on_a_cluster(("root", look, 60), ("ibis", in_a_job, 60))
    for output, _ in results:
        interface, root_on_the_host = output.split()
        assert interface == "lo"
        assert int(root_on_the_host) not in (0, os.geteuid())


def test_a_command_that_never_ends_is_stopped_and_the_cluster_goes_on():
    slow, endless, background, database, after = on_a_cluster(
        ("ibis", "echo begun; sleep 1000", 1),
        ("ibis", "yes", 60),
        ("ibis", "sleep 1000 & echo said > /dev/stderr", 60),
        ("ibis", "mariadb --no-defaults -S /run/mysqld/mysqld.sock -e 'select 1'", 60),
        ("ibis", "sinfo -h -o %t", 60),
    )
    assert slow == ("begun\n", None)
    assert endless.exit_code is None
    assert background == ("said\n", 0)
    assert database.exit_code == 1
    assert after == ("idle\n", 0)


def processes_with(marker):
    """Those in the namespace of a process whose command line has the marker."""
    spaces = {}
    for process in Path("/proc").glob("[0-9]*"):
        try:
            spaces[process] = (process / "ns/pid").readlink(), (process / "cmdline").read_bytes()
        except OSError:
            continue
    marked = {space for space, line in spaces.values() if line.startswith(marker)}
    return [process for process, (space, _) in spaces.items() if space in marked]


def is_alive(process):
    try:
        return (process / "stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def test_nothing_outlives_a_killed_run(spawn):
    marker = f"marker{os.getpid()}"
    command = f"setsid bash -c 'exec -a {marker} sleep 1000' & sleep 50"
    call = {"name": "shell", "arguments": {"command": command}}
    Path("wait.jsonl").write_text(json.dumps({"task_id": "*", "tool_calls": [call]}))
    run = spawn("run", "slurm", "--task", "held_job-by_owner", "--adapter", "script:wait.jsonl")
    processes = until(lambda: processes_with(marker.encode()))
    assert len(processes) > 10
    run.kill()
    until(lambda: not any(map(is_alive, processes)))
