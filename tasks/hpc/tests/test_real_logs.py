"""What is imported from a real Slurm's logs is what its controller says of the same jobs."""

import asyncio
import json
import re
from pathlib import Path

import pytest

import benchproof as bp
from benchproof_hpc._format.times import seconds
from benchproof_hpc._site.nodes import read_nodes
from benchproof_slurm._cluster import Cluster, Layout, Node
from benchproof_slurm._requirements import why_unavailable

LAYOUT = Layout(
    name="toy",
    nodes=tuple(Node(name=f"n{number}", features=("ib",)) for number in range(1, 5)),
    partitions={"batch": "Nodes=n[1-4] Default=YES", "debug": "Nodes=n1"},
    users=("ada",),
)
SUBMIT_MPI = r"""
sbatch -J mpi -w n[1-2] -n4 --mem=800M -t 10 --acctg-freq=task=1 \
    --wrap 'srun perl -e "\$x = q(x) x \$ARGV[0]; sleep 3" 50000000'
"""
SUBMIT = """
export SBATCH_TIMELIMIT=10
sbatch -J exit -w n1 --wrap 'exit 3'
sbatch -J signal -w n1 --wrap 'kill -9 $$'
sbatch -J array -w n2 -a 1-2 -c2 --mem-per-cpu=100M --wrap 'test $SLURM_ARRAY_TASK_ID = 1'
sbatch -J 'a|b' -w n1 --comment='c|d' --wrap 'echo | cat
echo'
sbatch -J held -H -c4 -t 1-0 --wrap true
sbatch -J throttled -w n3 -a 1-9%1 --wrap 'sleep 600'
sbatch -J lost -w n4 --no-requeue --wrap 'sleep 600'
"""
SETTLE = """
until [ "$(squeue -h -t R,CG -o %j | sort | xargs)" = "lost throttled" ] &&
      [ "$(squeue -h -t PD -o %j | sort | xargs)" = "held throttled" ]; do sleep 0.2; done
scontrol update nodename=n4 state=down reason='Not responding'
scontrol update nodename=n3 state=drain reason='ada will swap a fan'
until sacct -aXn -j 8 -o state | grep -q NODE_FAIL &&
      sacct -aXn -j 7 -o reason%30 | grep -q TaskLimit; do sleep 0.2; done
"""
JOBS = "sacct --allusers --jobs 1,2,3,4,5,6,7,8"
MANUAL = Path(__file__).parents[3] / "docs" / "hpc-corpora.md"
FIELDS = re.search(r"FIELDS=(\S+)", MANUAL.read_text())[1]
DUMPS = {
    "parsable": f"{JOBS} --parsable2 --format {FIELDS}",
    "every column": f"{JOBS} --parsable --format ALL",
    "fixed width": f"{JOBS} --format {FIELDS.replace('TRESUsageInTot', 'TRESUsageInTot%200')}",
    "json": f"{JOBS} --json",
    "the manual": re.search(r"^FIELDS=.*?(?=^scontrol)", MANUAL.read_text(), re.M | re.S)[0]
    + "cat jobs.txt",
}
NODES = ("scontrol show nodes", "scontrol -o show nodes", "sinfo -N -l", "sinfo -o %all", "sinfo")
CONTROLLER = "scontrol -o show jobs"
STEP = "sacct -nP -j 1.0 --noconvert -o MaxRSS,TRESUsageInTot"
SINFO = "sinfo -hN -p batch -o '%N %T %c %m'"


async def _outputs():
    cluster = Cluster(LAYOUT)
    try:
        await cluster.start("add account astro\nadd user ada account=astro")
        await cluster.run(SUBMIT_MPI + SUBMIT, user="ada")
        await cluster.must(SETTLE)
        commands = [*DUMPS.values(), *NODES, CONTROLLER, STEP, SINFO]
        return {command: await cluster.must(f"cd /tmp\n{command}") for command in commands}
    finally:
        await cluster.stop()


@pytest.fixture(scope="module")
def said(require):
    require(not why_unavailable(), f"no Slurm cluster can be started: {why_unavailable()}")
    return asyncio.run(_outputs())


def controllers_jobs(text):
    for line in re.split(r"^(?=JobId=)", text, flags=re.MULTILINE)[1:]:
        job = dict(reversed(re.findall(r"(\S+?)=(\S*)", line)))
        task = job.get("ArrayTaskId", "")
        task = task if task.isdigit() else task and f"[{task}]"
        yield f"{job['ArrayJobId']}_{task}" if task else job["JobId"], job


@pytest.mark.parametrize("layout", DUMPS)
def test_jobs(cli, said, layout):
    Path("log").write_text(said[DUMPS[layout]])
    cli("hpc", "import", "log", "--out", "site", "--tasks", 40)
    state = json.loads(Path("site/environments/site/slurm/slurm_state.json").read_text())
    jobs, expected = (
        {it["job_id"]: it for it in state["jobs"]},
        dict(controllers_jobs(said[CONTROLLER])),
    )
    assert jobs.keys() == expected.keys()
    assert len(jobs) == 10
    for name, theirs in expected.items():
        ours = jobs[name]
        assert (ours["state"], ours["qos"]) == (theirs["JobState"], theirs["QOS"])
        assert ours["num_cpus"] == int(theirs["NumCPUs"])
        assert ours["submit_time"] == theirs["SubmitTime"] + "Z"
        assert seconds(ours["time_limit"]) == seconds(theirs["TimeLimit"])
        assert f"mem={ours['req_mem_mb']:.0f}M" in theirs["TRES"]
        if ours["state"] == "PENDING":
            assert (ours["reason"], ours["start_time"]) == (theirs["Reason"], None)
            continue
        assert (ours["node_list"], ours["start_time"]) == (
            theirs["NodeList"],
            theirs["StartTime"] + "Z",
        )
        if ours["state"] != "RUNNING":
            assert ours["end_time"] == theirs["EndTime"] + "Z"
            assert seconds(ours["elapsed"]) == seconds(theirs["RunTime"])
            # The JSON of 22.05 has lost a script's exit status, which must not pass for 0.
            lost = (None,) if layout == "json" and name in ("2", "4_2") else ()
            assert ours.get("exit_code") in (theirs["ExitCode"], *lost)
    largest, total = map(int, re.search(r"^(\d+)\|.*\bmem=(\d+)", said[STEP], re.M).groups())
    assert total > 3 * largest > 150e6
    assert jobs["1"]["max_rss_mb"] == pytest.approx(largest / 2**20, abs=0.1)
    assert jobs["1"]["total_rss_mb"] == pytest.approx(total / 2**20, abs=0.1)
    run = bp.run("hpc", "hpc-reference", options={"corpus": "site"})
    assert {result.score for result in run.report.episodes} == {1}


@pytest.mark.parametrize("command", NODES)
def test_nodes(said, command):
    Path("nodes").write_text(said[command])
    nodes, expected = read_nodes(Path("nodes")), [it.split() for it in said[SINFO].splitlines()]
    assert [[node["name"], node["state"]] for node in nodes] == [each[:2] for each in expected]
    assert [node["state"] for node in nodes] == ["idle", "idle", "draining", "down"]
    assert [node["partitions"] for node in nodes] == [["batch", "debug"], *[["batch"]] * 3]
    if command != "sinfo":
        sizes = [[str(node["cpus"]), str(node["memory_mb"])] for node in nodes]
        assert sizes == [each[2:] for each in expected]
        assert [it["reason"] for it in nodes[2:]] == ["Set by an administrator", "Not responding"]
