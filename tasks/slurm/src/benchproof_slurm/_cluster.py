"""A real Slurm with accounting, on a disposable machine."""

import shlex
from collections.abc import Mapping
from importlib.resources import files

from benchproof import InfrastructureError, Record
from benchproof_slurm._machine import HOSTNAME, PATH, Machine, Result

CONTROLLER_LOG = "/var/log/slurm/slurmctld.log"
_FIRST_UID = 2001
_FIRST_PORT = 7001
_SECONDS_TO_START = 300
_COMPLAINT_SHOWN = 1500


class Node(Record):
    name: str
    cpus: int = 8
    memory: int = 16000
    """In MiB."""
    features: tuple[str, ...] = ()


class Layout(Record):
    """What the configuration files say."""

    name: str
    nodes: tuple[Node, ...]
    partitions: dict[str, str]
    """The settings of each, as in slurm.conf."""
    users: tuple[str, ...]
    """Unix users. Each has a home that only they can enter."""
    first_job: int = 1


class Cluster:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self._machine = Machine()
        self._uids = {name: _FIRST_UID + number for number, name in enumerate(layout.users)}

    async def start(self, accounting: str = "") -> None:
        """`accounting` is commands for sacctmgr, which the controller then finds as it starts."""
        await self._machine.start()
        homes = [f"install -d -m 700 -o {name} -g {name} /home/{name}" for name in self._uids]
        nodes = [node.name for node in self.layout.nodes]
        script = [
            writing(self._configuration()),
            shipped("boot.sh"),
            *homes,
            "sacctmgr -i -Q > /dev/null << 'END'",
            f"add cluster {self.layout.name}\n{accounting}\nEND",
            "slurmctld -D > /dev/null 2>&1 &",
            "await_port 6817",
            *(f"start_node {name}" for name in nodes),
            'until [ "$(sinfo -h -o %t | sort -u)" = idle ]; do sleep 0.05; done',
        ]
        await self.must("\n".join(script), seconds=_SECONDS_TO_START)

    async def stop(self) -> None:
        await self._machine.stop()

    async def run(self, script: str, *, user: str = "root", seconds: float = 120) -> Result:
        """Run a bash script as after a login."""
        uid, home = (0, "/") if user == "root" else (self._uids[user], f"/home/{user}")
        login = f"export HOME={home} USER={user} LOGNAME={user} PATH={PATH} SHELL=/bin/bash"
        login += " LANG=C.UTF-8 TZ=UTC; cd || cd /; "
        return await self._machine.run(login + script, uid=uid, seconds=seconds)

    async def must(self, script: str, *, seconds: float = 120) -> str:
        """Run a script of our own as root, whose failure is never the agent's."""
        output, exit_code = await self.run(f"set -e\n{script}", seconds=seconds)
        if exit_code != 0:
            ending = "took too long" if exit_code is None else "failed"
            said = output[-_COMPLAINT_SHOWN:].strip()
            raise InfrastructureError("cluster_error", f"A step on the cluster {ending}: {said}")
        return output

    def _configuration(self) -> dict[str, str]:
        layout, users = self.layout, {"root": 0} | self._uids
        nodes = [
            f"NodeName={node.name} NodeHostname={HOSTNAME} NodeAddr=127.0.0.1 Port={port} "
            f"CPUs={node.cpus} RealMemory={node.memory}"
            + (f" Features={','.join(node.features)}" if node.features else "")
            for port, node in enumerate(layout.nodes, _FIRST_PORT)
        ]
        partitions = [f"PartitionName={name} {it}" for name, it in layout.partitions.items()]
        own = [f"ClusterName={layout.name}", f"FirstJobId={layout.first_job}", *nodes, *partitions]
        return {
            "/etc/passwd": "".join(
                f"{name}:x:{uid}:{uid}::{'/home/' + name if uid else '/'}:/bin/bash\n"
                for name, uid in users.items()
            ),
            "/etc/group": "".join(f"{name}:x:{uid}:\n" for name, uid in users.items()),
            "/etc/hosts": f"127.0.0.1 localhost {HOSTNAME}\n",
            "/etc/nsswitch.conf": "passwd: files\ngroup: files\nhosts: files\n",
            # Left to itself, slurmd would insist on a mounted cgroup, which it never uses.
            "/etc/slurm/cgroup.conf": "CgroupPlugin=cgroup/v1\n",
            "/etc/slurm/slurmdbd.conf": shipped("slurmdbd.conf"),
            "/etc/slurm/slurm.conf": shipped("slurm.conf") + "\n".join(own) + "\n",
        }


def shipped(name: str) -> str:
    """Read one of this package's scripts or configurations."""
    return files(__package__).joinpath(name).read_text("utf-8")


def writing(texts: Mapping[str, str]) -> str:
    """Return commands that write files, and make their folders."""
    folders = sorted({path.rpartition("/")[0] for path in texts})
    lines = [f"printf %s {shlex.quote(text)} > {shlex.quote(path)}" for path, text in texts.items()]
    return "\n".join([f"mkdir -p {shlex.join(folders)}", *lines]) if texts else ":"
