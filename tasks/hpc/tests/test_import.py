"""`hpc import`."""

import gzip
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import benchproof as bp
from benchproof_hpc._site.layouts import lines_of
from benchproof_hpc._site.nodes import read_nodes
from benchproof_hpc._site.text import Losses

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
RICH = """\
JobID|User|State|Reason|ExitCode|AllocCPUS|NNodes|NodeList|QOS|ReqMem|AllocTRES|Timelimit|Elapsed|\
MaxRSS|NTasks|TRESUsageInTot
20|ada|COMPLETED|None|0:0|4|2|n[1-2]|long|2Gn|cpu=4,gres/gpu:a=2,gres/gpu:b=1|1-00:00:00|02:00:00|||
20.batch||COMPLETED||0:0|4|1|n1|||||02:00:00|10M|1|
20.0||COMPLETED||0:0|4|2|n[1-2]|||||02:00:00|600M|4|cpu=00:00:04,mem=2400M
21|ada|FAILED|None|0:9|2|1|n2|normal|25Mc|cpu=2,gres/gpu=1,gres/gpu:a=1|UNLIMITED|00:00:09|||
21.batch||CANCELLED by 0||0:9|2|1|n2|||||00:00:09|200M|1|
22|bob|PENDING|QOSMaxJobsPerUserLimit|0:0|3|3|None assigned|normal|0?||Partition_Limit|00:00:00|||
23|bob|FAILED|None|2:0|8|2|n[1-2]|normal|8G||00:30:00|00:10:00|||
23.0||FAILED||2:0|8|2|n[1-2]|||||00:10:00|100M|8|
"""
FIXED = """\
JobID           JobName      User      State        NodeList
------------ ---------- --------- ---------- ---------------
7                 café ada-love+ OUT_OF_ME+ n[1,3,5,7,9,11+
7.batch           batch           CANCELLED+              n1
12345678_10+        big       bob  COMPLETED              n2
"""
SCONTROL = """\
NodeName=g1 Arch=x86_64
   CPUAlloc=4 CPUTot=48
   AvailableFeatures=ib,nvme
   Gres=gpu:a100:2(S:0,1),gpu:2080:1
   RealMemory=500000 AllocMem=0
   State=MIXED+DRAIN ThreadsPerCore=1
   Partitions=gpu,debug
   Reason=ask maria, State=odd [tom@2026-01-01T10:00:00]

NodeName=n1 CPUTot=8 Gres=(null) RealMemory=1000 State=DOWN* Partitions=batch Reason=Not responding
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
        (SACCT, {"job_wait", "core_hours", "cpu_efficiency", "task_memory", "job_owner"}),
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
        lambda text: text.replace("JobID", "\x1b[1mJobID\x1b[0m").encode(),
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


def truths(kind):
    """The answers in the imported corpus, by job."""
    specs = [json.loads(path.read_text()) for path in Path("site/tasks/specs").iterdir()]
    return {
        spec["truth"]["evidence"][0]["record"]["job_id"]: [
            field["value"] for field in spec["truth"]["fields"]
        ]
        for spec in specs
        if spec["question_kind"] == kind and "status" not in spec["truth"]
    }


def test_further_columns_are_kept_and_asked_about(cli, imported):
    Path("nodes").write_text(SCONTROL)
    imported(RICH, "--nodes", "nodes")
    assert truths("task_memory") == {"20": [600], "21": [200], "23": [100]}
    # Eight tasks with a largest of 100 MiB have no known total.
    assert truths("total_memory") == {"20": [2.3438], "21": [0.1953]}
    assert truths("why_failed") == {"21": ["memory", 0, 9], "23": ["error_exit", 2, 600]}
    assert truths("why_pending") == {"22": ["QOSMaxJobsPerUserLimit", 3]}
    assert truths("job_request") == {"20": [4096, 1440], "23": [8192, 30]}
    assert truths("gpu_hours") == {"20": [6]}
    assert truths("job_placement")["20"] == [["n1", "n2"], "long"]
    cli("validate", "hpc", "--corpus", "site")
    run = bp.run("hpc", "hpc-reference", options={"corpus": "site"})
    assert "nodes_out" in {task.labels["question"] for task in run.manifest.tasks}
    assert {result.score for result in run.report.episodes} == {1}


def test_an_id_may_belong_to_several_jobs(imported):
    log = "Cluster|JobID|User|State\nnorth|5|ada|FAILED\nsouth|5|ada|COMPLETED\n"
    assert list(imported(log)) == ["north:5", "south:5"]
    log = """JobID|User|State|Submit
5|ada|PENDING|2026-01-01T11:00:00
5|ada|REQUEUED|2026-01-01T10:00:00
6|ada|FAILED|2025-01-01T10:00:00
6|ada|COMPLETED|2026-01-01T10:00:00
6|bob|RUNNING|2026-02-01T10:00:00
7|bob|TIMEOUT|2026-02-01T10:00:00
7|bob|RUNNING|2026-02-01T10:00:00
"""
    states = {name: job["state"] for name, job in imported(log, out="other").items()}
    assert states == {
        "5": "PENDING",
        "6": "FAILED",
        "6r2": "COMPLETED",
        "6r3": "RUNNING",
        "7": "TIMEOUT",
    }


@given(st.lists(st.text("ab |\n", max_size=8), min_size=3, max_size=3))
def test_free_text_moves_no_other_column(texts):
    name, line, comment = texts
    log = f"""JobID|JobName|State|SubmitLine|Elapsed|User|ExitCode|Comment
1|{name}|FAILED|{line}|00:10:00|ada|1:0|{comment}
2|x|COMPLETED|y|00:20:00|bob|0:0|
"""
    lines = [cells for _, cells in lines_of(Path("log"), log, Losses())]
    assert [(it["jobid"], it["state"], it["elapsed"], it["user"]) for it in lines] == [
        ("1", "FAILED", "00:10:00", "ada"),
        ("2", "COMPLETED", "00:20:00", "bob"),
    ]


def test_a_line_with_two_readings_is_skipped_and_counted(cli):
    Path("log").write_text("JobID|JobName|User|Comment|State\n1|a|b|c|d|FAILED\n2|a|b|c|FAILED\n")
    said = cli("hpc", "import", "log", "--out", "site").output
    assert "unreadable (1 in all, the first at line 2)" in said
    assert "Jobs read: 1" in said


def test_what_fixed_columns_cut_short_is_not_taken_for_whole(cli, imported):
    [job] = imported(FIXED).values()
    assert (job["job_id"], job["state"], "node_list" in job) == ("7", "OUT_OF_MEMORY", False)
    said = cli("hpc", "import", "log", "--out", "again").output
    for loss in ("job id sacct cut short", "cut names short", "Left out values"):
        assert loss in said


def test_json_with_the_wrapped_numbers_of_later_releases(imported):
    def wrapped(number):
        return {"set": number is not None, "infinite": False, "number": number or 0}

    job = {
        "job_id": 31,
        "user": "ada",
        "array": {"job_id": 30, "task_id": wrapped(0)},
        "state": {"current": ["FAILED"], "reason": "None"},
        "exit_code": {"return_code": wrapped(3), "signal": {"id": wrapped(None)}},
        "time": {"elapsed": 60, "limit": wrapped(90)},
    }
    found = imported(json.dumps({"jobs": [job]}))["30_0"]
    assert (found["state"], found["exit_code"], found["time_limit"]) == (
        "FAILED",
        "3:0",
        "01:30:00",
    )


def test_swf_has_memory_for_each_processor_and_may_name_no_user(imported):
    job = imported("1 0 400 7200 4 7000 524288 8 9000 1048576 1 -1 -1 -1 1 1 -1 -1\n")["1"]
    assert (job["total_rss_mb"], job["req_mem_mb"], job["time_limit"]) == (2048, 8192, "02:30:00")
    assert truths("job_wait") == {"1": [6.6667, 4]}
    run = bp.run("hpc", "hpc-reference", options={"corpus": "site"})
    assert {result.score for result in run.report.episodes} == {1}


def test_a_log_that_no_task_uses_is_warned_of(cli):
    Path("log").write_text("JobID|User|State\n1|ada|COMPLETED\n")
    assert "No task uses the log" in cli("hpc", "import", "log", "--out", "site").output


def test_more_tasks_can_be_asked_for(cli):
    Path("log").write_text(
        "".join(f"{n} 0 400 60 1 30 -1 1 90 -1 1 {n % 9} 1 -1 1 1 -1 -1\n" for n in range(99))
    )
    assert "Wrote 100 tasks" in cli("hpc", "import", "log", "--out", "site").output
    assert "Wrote 300 tasks" in cli("hpc", "import", "log", "--tasks", 300, "--out", "more").output


def test_nodes_keep_no_free_text():
    Path("nodes").write_text(SCONTROL)
    gpu, plain = read_nodes(Path("nodes"))
    assert gpu == {
        "name": "g1",
        "state": "draining",
        "cpus": 48,
        "memory_mb": 500_000,
        "partitions": ["debug", "gpu"],
        "features": ["ib", "nvme"],
        "gpus": 3,
        "reason": "Set by an administrator",
    }
    assert (plain["state"], plain["reason"], plain["gpus"]) == ("down", "Not responding", 0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no nodes"),
        ("NodeName=n1 CPUTot=4\n", "n1 has no State"),
        ("STATE NODELIST\nidle n[1-\n", "line 2, the list of nodes"),
        ("STATE NODES NODELIST\nidle n1\n", "line 2 does not have the 3 fields"),
    ],
)
def test_bad_nodes_are_refused(text, message):
    Path("nodes").write_text(text)
    with pytest.raises(bp.UsageError, match=message):
        read_nodes(Path("nodes"))
