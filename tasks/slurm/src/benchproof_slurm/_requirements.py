"""Whether this machine can start a cluster, and if not, what to install."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import cache
from typing import Literal

from benchproof import Check, UsageError
from benchproof_slurm._machine import PATH, own_range

_PACKAGE_BY_PROGRAM = {
    "slurmctld": "slurmctld",
    "slurmd": "slurmd",
    "slurmdbd": "slurmdbd",
    "sbatch": "slurm-client",
    "mariadbd": "mariadb-server",
    "munged": "munge",
    "bwrap": "bubblewrap",
    "ip": "iproute2",
    "nsenter": "util-linux",
}


@cache
def why_unavailable() -> str | None:
    if sys.platform != "linux":
        return "it needs Linux"
    needed = _PACKAGE_BY_PROGRAM | ({"newuidmap": "uidmap"} if os.geteuid() else {})
    if missing := [it for program, it in needed.items() if not shutil.which(program, path=PATH)]:
        return f"programs are missing. On Debian: apt install {' '.join(missing)}"
    if os.geteuid() and None in (own_range("uid"), own_range("gid")):
        return (
            "your user has no range of 65,536 ids in /etc/subuid and /etc/subgid. "
            "An administrator can add one with usermod --add-subuids and --add-subgids"
        )
    probe = ["unshare", "--map-root-user", "--net", "--pid", "--fork", "--mount-proc", "true"]
    tried = subprocess.run(probe, env={"PATH": PATH}, capture_output=True, text=True)
    return f"user namespaces are not allowed ({tried.stderr.strip()})" if tried.returncode else None


def require_a_cluster() -> None:
    if reason := why_unavailable():
        raise UsageError(f"No Slurm cluster can be started here: {reason}.")


def programs() -> Iterator[Check]:
    reason = why_unavailable()
    outcome: Literal["skipped", "passed"] = "skipped" if reason else "passed"
    yield Check(name="the family slurm", subject="slurm", outcome=outcome, detail=reason or "")
