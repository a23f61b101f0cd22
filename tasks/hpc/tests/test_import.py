"""`hpc import`."""

import gzip
import json
from pathlib import Path

import pytest

import benchproof as bp

HEADER = (
    "JobID|JobName|User|Account|Partition|State|AllocCPUS|Submit|Start|End|Elapsed|TotalCPU|MaxRSS"
)
TIMES = "2026-03-29T01:30:00|2026-03-29T03:10:00|2026-03-30T05:10:00|1-02:00:00"
SACCT = f"""{HEADER}
101|"maria's run|maria|physics|batch|COMPLETED|8|{TIMES}|4-08:00:00|
101.batch|batch||physics||COMPLETED|8|{TIMES}|00:01.500|1048576K
101.0|solver||physics||COMPLETED|8|{TIMES}|4-07:59:58|2.50G
102_3|a|b|tom|biology|gpu|CANCELLED by 50123|4|{TIMES}|10:30.250|
103|x|tom|biology|gpu|OUT_OF_MEMORY|4|{TIMES}|00:00:00|
104_[1-9%2]|y|maria|physics|batch|PENDING|0|2026-03-29T01:30:00|Unknown|Unknown|00:00:00|00:00:00|
"""
SWF = """; Computer: of maria
; UnixStartTime: 1000000000
1 0 600 7200 16 3600.5 -1 16 9000 -1 1 50123 2 -1 1 -1 -1 -1
2 50 20 100 8 -1 -1 8 7200 -1 2 6 2 -1 1 3 -1 -1
2 50 20 200 8 -1 -1 8 7200 -1 0 6 2 -1 1 3 -1 -1
3 100 -1 -1 -1 -1 -1 -1 -1 -1 5 -1 -1 -1 -1 -1 -1 -1
"""


@pytest.fixture
def imported(cli):
    def jobs(content, *flags, out="site"):
        Path("log").write_bytes(content if isinstance(content, bytes) else content.encode())
        cli("hpc", "import", "log", "--out", out, *flags)
        state = Path(out, "environments/site/slurm/slurm_state.json")
        return {job["job_id"]: job for job in json.loads(state.read_text())["jobs"]}

    return jobs


def test_sacct(imported):
    jobs = imported(SACCT, "--timezone", "Europe/Rome")
    assert list(jobs) == ["101", "102_3", "103", "104_[1-9%2]"]
    assert jobs["101"] == {
        "job_id": "101",
        "user": "user0001",
        "account": "account0001",
        "partition": "batch",
        "state": "COMPLETED",
        "num_cpus": 8,
        # The clocks went forward in between.
        "submit_time": "2026-03-29T00:30:00Z",
        "start_time": "2026-03-29T01:10:00Z",
        "end_time": "2026-03-30T03:10:00Z",
        "elapsed": "26:00:00",
        "cpu_seconds": 104 * 3600,
        "max_rss_mb": 2560,
    }
    assert (jobs["102_3"]["state"], jobs["102_3"]["cpu_seconds"]) == ("CANCELLED", 630.25)


def test_swf(imported):
    jobs = imported(gzip.compress(SWF.encode()))
    assert [job["state"] for job in jobs.values()] == ["COMPLETED", "FAILED", "CANCELLED"]
    assert (jobs["1"]["start_time"], jobs["1"]["cpu_seconds"]) == ("2001-09-09T01:56:40Z", 57608)
    assert (jobs["2"]["elapsed"], jobs["2"]["partition"]) == ("00:03:20", "p3")
    assert jobs["3"]["start_time"] is None


@pytest.mark.parametrize(
    ("log", "kinds"),
    [
        (SACCT, {"job_wait", "core_hours", "cpu_efficiency", "peak_memory", "job_owner"}),
        (SWF, {"job_wait", "core_hours", "cpu_efficiency", "job_owner"}),
        ("JobID|User|State\n1|maria|FAILED\n", set()),
    ],
    ids=["sacct", "swf", "bare"],
)
def test_the_tasks_are_those_that_the_data_support_and_name_nobody(cli, imported, log, kinds):
    imported(log)
    written = "".join(path.read_text() for path in Path("site").rglob("*.*"))
    assert [name for name in ("maria", '"tom"', "physics", "50123") if name in written] == []
    cli("validate", "hpc", "--corpus", "site")
    run = bp.run("hpc", "hpc-reference", options={"corpus": "site"})
    asked = {task.labels["question"] for task in run.manifest.tasks}
    assert asked == kinds | {"failed_jobs", "own_access"}
    assert {result.score for result in run.report.episodes} == {1}


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        lambda text: ("$ sacct -P\n" + text.replace(HEADER, HEADER.upper()) + text).encode(),
        lambda text: text.replace("\n", "|\n").encode(),
        lambda text: text.replace("|", ";").encode(),
        lambda text: text.replace("biology", "Biology", 1).encode(),
        lambda text: text.replace("|", "\t").encode("utf-16"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("2026-03-29T01:30:00", "29.03.2026 01:30").encode(),
    ],
)
def test_a_log_as_people_save_it(imported, save):
    plain = SACCT.replace('"', "").replace("a|b", "ab")
    assert imported(save(plain)) == imported(plain, out="plain")


@pytest.mark.parametrize(
    ("log", "message"),
    [
        ("", "log"),
        (HEADER + "\n", "no jobs"),
        ("JobID|User|State\n7.0|tom|FAILED\n", "every id has a dot"),
        ("JobID|State\n1|FAILED\n", "no column User"),
        (SACCT.partition("\n")[2], "keep its header"),
        (SACCT + "105|cut", "line 8: it has 2 fields"),
        (
            SACCT.replace("2026-03-29T01:30:00", "03/04/26"),
            "line 2: the submit '03/04/26' may have",
        ),
        (SWF + "4 1 1\n", "line 7: it has 3 fields"),
        (SWF.replace("7200 16", "1e300 16"), "line 3"),
    ],
    ids=range(9),
)
def test_a_bad_log_is_refused_and_nothing_is_written(cli, log, message):
    Path("log").write_text(log)
    assert message in cli("hpc", "import", "log", "--out", "site", exits=2).output
    assert not Path("site").exists()
