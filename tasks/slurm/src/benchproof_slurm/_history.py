"""What was changed on a cluster at any time, by Slurm's own records. Undoing leaves those."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple, Self

from benchproof_slurm._cluster import CONTROLLER_LOG, Cluster
from benchproof_slurm._survey import Things, expand_hosts

DAEMONS = "daemons"
"""A thing that is touched by stopping the controller or the database, or silencing the log."""

_DATABASE_LOG = "/var/log/slurm/slurmdbd.log"
_JOB = r"JobId=(\d+(?:_\d+)?)"
_CHANGES = {
    "job": [
        rf"_(?:hold|release)_job_rec: .*hold on {_JOB}",
        rf"_update_job: (?:set|nice|change|clear).* {_JOB}",
        r"_slurm_rpc_suspend\(\w+\) for (\S+) usec",
        rf"Requeuing {_JOB}",
    ],
    "node": [r"update_node: node (\S+) \w+ set to", r"_update_node_\w+: nodes (\S+) .*set to"],
    "partition": [r"update_part: .* partition (\S+)", r"delete_partition complete for (\S+)"],
    "reservation": [
        r"(?:Created|Updated) reservation=(\S+)",
        r"delete_reservation complete for (\S+)",
    ],
}
_SIGNAL = rf"_slurm_rpc_kill_job: REQUEST_KILL_JOB {_JOB}"
_SIGNAL_REFUSED = rf"_slurm_rpc_kill_job: job_str_signal\(\) .*{_JOB} .*returned"
_DAEMONS = r"RPC: REQUEST_SHUTDOWN|Shutdown request received|Set debug level"
_TRANSACTIONS = "sacctmgr -nP list transactions format=Action,Where,Info"


class Moment(NamedTuple):
    """How long the records were."""

    log_lines: int
    transactions: int

    @classmethod
    async def now(cls, cluster: Cluster) -> Self:
        counts = await cluster.must(f"wc -l < {CONTROLLER_LOG}; {_TRANSACTIONS} | wc -l")
        return cls(*map(int, counts.split()))


async def touched_since(cluster: Cluster, moment: Moment, before: Things) -> list[str]:
    log = await cluster.must(
        f"tail -n +{moment.log_lines + 1} {CONTROLLER_LOG}; cat {_DATABASE_LOG}"
    )
    if re.search(_DAEMONS, log):
        return [DAEMONS]
    changes = await cluster.must(f"{_TRANSACTIONS} | tail -n +{moment.transactions + 1}")
    return sorted({*_in_the_log(log), *_in_accounting(changes, before)})


def _in_the_log(log: str) -> Iterator[str]:
    for kind, patterns in _CHANGES.items():
        for name in (name for pattern in patterns for name in re.findall(pattern, log)):
            names = expand_hosts(name) if kind == "node" else [name]
            yield from (f"{kind}:{each}" for each in names)
    signalled = Counter(re.findall(_SIGNAL, log)) - Counter(re.findall(_SIGNAL_REFUSED, log))
    yield from (f"job:{job}" for job in signalled)


def _in_accounting(transactions: str, before: Things) -> Iterator[str]:
    by_id = {(name.partition(":")[0], it["ID"]): name for name, it in before.items() if "ID" in it}
    for line in transactions.splitlines():
        action, _, rest = line.partition("|")
        # Choosing a user's default account rewrites all their associations.
        if not action.startswith(("Modify", "Remove")) or rest.endswith("|is_def=1"):
            continue
        where = rest.rpartition("|")[0]
        if action.endswith("Associations"):
            ids = re.findall(r"id_assoc=(\d+)", where)
            yield from (by_id[key] for each in ids if (key := ("association", each)) in by_id)
        elif action.endswith("QOS"):
            ids = re.findall(r"\bid='?(\d+)", where)
            yield from (by_id[key] for each in ids if (key := ("qos", each)) in by_id)
        if action.endswith(("QOS", "Users")):
            kind = "qos" if action.endswith("QOS") else "user"
            yield from (f"{kind}:{name}" for name in re.findall(r"name='([^']*)'", where))
