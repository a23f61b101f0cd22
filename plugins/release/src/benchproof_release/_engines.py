"""The same confinement by bubblewrap, Podman or Docker: offline, not root, and read-only."""

import json
import os
import subprocess
import sys
import uuid
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchproof import UsageError
from benchproof_release._building import NOBODY
from benchproof_release._identity import Image
from benchproof_release._images import local_name
from benchproof_release._programs import call, locate
from benchproof_sandbox import bind_flags, isolation_flags, python_paths, why_unavailable

OUTPUT = Path("/output")
_SYSTEM = [Path("/", name) for name in ("usr", "bin", "sbin", "lib", "lib32", "lib64")]
_OF_A_HOST = [Path("/etc", name) for name in ("alternatives", "ld.so.cache", "passwd", "group")]
_OF_AN_IMAGE = [*_SYSTEM, Path("/etc"), Path("/opt/conda")]
_NEVER_SHARED = [Path("/proc"), Path("/dev"), Path("/sys"), Path("/run"), OUTPUT]


@dataclass(frozen=True)
class Job:
    """A command line of benchproof, and all that it may touch."""

    arguments: Sequence[str]
    readable: Sequence[Path]
    """Each appears at its own place, so that the arguments hold inside."""
    environment: Mapping[str, str]
    scratch: Path
    image: Image | None

    @property
    def output(self) -> Path:
        """What is /output inside."""
        return self.scratch / "output"

    def shared(self) -> list[Path]:
        # A host's file laid over the image's would make it another image.
        taken = [*_NEVER_SHARED, *(_OF_AN_IMAGE if self.image else ())]
        return [
            path
            for path in sorted({*self.readable} - {Path("/tmp")})
            if not any(path.is_relative_to(each) or each.is_relative_to(path) for each in taken)
        ]


def run_confined(job: Job, engine: str) -> subprocess.CompletedProcess[str]:
    """Return the job's exit code and stdout. Its stderr is ours."""
    job.output.mkdir()
    if os.geteuid() == 0:
        os.chown(job.output, NOBODY, NOBODY)
    if engine == "bubblewrap":
        return _finish(_bubblewrap(job))
    name = f"benchproof-{uuid.uuid4().hex}"
    try:
        return _finish(_container(job, engine, name))
    except KeyboardInterrupt:
        # A container outlives its client.
        subprocess.run([locate(engine), "rm", "--force", name], capture_output=True)
        raise


def _finish(command: Sequence[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, errors="replace"
    )


def _bubblewrap(job: Job) -> list[str]:
    if reason := why_unavailable():
        raise UsageError(f"Cannot isolate: {reason}.")
    as_root = os.geteuid() == 0
    command = [*isolation_flags(may_change_user=as_root, scratch_bytes=8 << 30), "--clearenv"]
    if job.image is None:
        python, shared = [sys.executable, "-P"], [*_SYSTEM, *_OF_A_HOST, *_programs_of_the_host()]
        environment = {name: os.environ.get(name, "") for name in ("PATH", "PYTHONPATH")}
    else:
        python, shared = ["/usr/bin/python3", "-P"], []
        root, environment = _unpack(job.image, job.scratch)
        for path in _OF_AN_IMAGE:
            inside = root / path.relative_to("/")
            if inside.is_dir() and inside == inside.resolve():
                command += ["--dir", str(path.parent), "--ro-bind", str(inside), str(path)]
    command += bind_flags([*shared, *job.shared()], "--ro-bind")
    for folder in (*reversed(Path.cwd().parents), Path.cwd()):
        command += ["--dir", str(folder)]
    command += ["--bind", str(job.output), str(OUTPUT), "--chdir", str(Path.cwd())]
    for name, value in {**environment, **job.environment}.items():
        command += ["--setenv", name, value]
    command += ["--remount-ro", "/dev", "--remount-ro", "/"]
    if as_root:
        # A user namespace would only relabel root, who could still read every shared file.
        user = [f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups", "--inh-caps=-all"]
        # For root, bubblewrap covers parts of /proc, under which no inner sandbox could start.
        command += ["--cap-add", "CAP_SYS_ADMIN", "--", "/usr/bin/unshare", "--mount-proc"]
        command += ["/usr/bin/setpriv", *user]
    else:
        command += ["--uid", str(NOBODY), "--gid", str(NOBODY), "--"]
    return [*command, *python, "-m", "benchproof", *job.arguments]


def _programs_of_the_host() -> Iterator[Path]:
    """Yield this Python with its packages, and the installations that the PATH names."""
    yield from python_paths()
    personal = [Path.cwd(), Path.home() / "anything"]

    def is_narrow(folder: Path) -> bool:
        return all(folder not in (place, *place.parents) for place in personal)

    yield from (each for each in map(Path, sys.path) if each.is_absolute() and is_narrow(each))
    for folder in map(Path, os.get_exec_path()):
        if folder.is_absolute() and is_narrow(folder):
            # ~/.cargo and ~/.local keep credentials beside their programs.
            prefix = folder.parent
            private = not is_narrow(prefix) or prefix.parent == Path.home()
            yield prefix if folder.name in ("bin", ".bin") and not private else folder


def _unpack(image: Image, scratch: Path) -> tuple[Path, dict[str, str]]:
    """Unpack afresh for each run, so that what runs is what was verified."""
    root, archive = scratch / "root", scratch / "root.tar"
    container = call("podman", "create", "--pull=never", image.id, "true").strip()
    try:
        call("podman", "export", "--output", archive, container)
    finally:
        call("podman", "rm", container)
    root.mkdir()
    call("tar", "--no-same-owner", "--preserve-permissions", "-xf", archive, "-C", root)
    archive.unlink()
    [found] = json.loads(call("podman", "image", "inspect", image.id))
    return root, dict(setting.split("=", 1) for setting in found["Config"]["Env"])


def _container(job: Job, engine: str, name: str) -> list[str]:
    if job.image is None:
        raise UsageError(f"{engine} runs only images. Give --image, or use bubblewrap.")
    command, image = [locate(engine), "run", "--rm", f"--name={name}", "--pull=never"], job.image.id
    if engine == "docker":
        # Images are kept by Podman, and Docker may know this one by another id.
        image = local_name(job.image.identity)
        call("podman", "save", "--output", job.scratch / "image.tar", image)
        call("docker", "load", "--input", job.scratch / "image.tar")
    user = f"{os.geteuid()}:{os.getegid()}" if os.geteuid() else f"{NOBODY}:{NOBODY}"
    command += ["--network=none", "--read-only", f"--user={user}", "--cap-drop=ALL"]
    command += ["--security-opt=no-new-privileges", "--tmpfs=/tmp:exec,mode=1777"]
    command += ["--userns=keep-id"] if engine == "podman" and os.geteuid() else []
    for path in (*job.shared(), job.output, *([Path.cwd()] if engine == "podman" else [])):
        if ":" in str(path):
            raise UsageError(f"{engine} cannot share {path}, whose name has a colon.")
    command += [f"--volume={path}:{path}:ro" for path in job.shared()]
    command += [f"--volume={job.output}:{OUTPUT}:rw"]
    command += [f"--env={name}={value}" for name, value in job.environment.items()]
    program = ["/usr/bin/python3", "-P", "-m", "benchproof", *job.arguments]
    if engine == "docker":
        return [*command, f"--workdir={Path.cwd()}", image, *program]
    # Podman refuses a --workdir that the image lacks, but makes the folders above a mount.
    if not any(Path.cwd().is_relative_to(path) for path in job.shared()):
        command += [f"--tmpfs={Path.cwd() / name}:ro"]
    return [*command, image, "/usr/bin/env", f"--chdir={Path.cwd()}", *program]
