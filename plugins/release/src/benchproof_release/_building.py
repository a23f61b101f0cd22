"""Assembling an image's files. Nothing inside the image runs, so no container engine has to."""

import json
import shutil
import tempfile
from pathlib import Path

from benchproof import UsageError
from benchproof_release._identity import ImageIdentity
from benchproof_release._programs import call, locate
from benchproof_release._recipe import Recipe
from benchproof_release._source import Source, member_folders

NOBODY = 65532
_BASE = ("base-files", "bash", "coreutils", "dash", "libstdc++6", "python3", "util-linux")
_PACKAGES = "usr/local/lib/python3.11/dist-packages"
_CONDA = "/opt/conda"
_PATH = f"/{_PACKAGES}/bin:{_CONDA}/bin:/usr/local/bin:/usr/bin:/bin"
# Debian's, Python's and conda's names for one processor.
_PROCESSORS = {
    "linux/amd64": ("amd64", "x86_64", "linux-64"),
    "linux/arm64": ("arm64", "aarch64", "linux-aarch64"),
}
_OF_THE_BUILDER = ("etc/hostname", "etc/resolv.conf", "etc/apt", "dev", "var", "usr/share/man")


def build(recipe: Recipe, identity: ImageIdentity, source: Source, name: str) -> None:
    if recipe.digest != identity.recipe or source.release(identity.revision) != identity.release:
        raise UsageError(
            f"The recipe {recipe.runner!r} or the release here is not the one that the report "
            f"names. Install revision {identity.revision}, or give the recipe with --image FILE."
        )
    for program in ("mmdebstrap", "uv", *(["micromamba"] if recipe.conda else [])):
        locate(program)
    with tempfile.TemporaryDirectory(prefix="benchproof-image-") as scratch:
        tree, context = Path(scratch, "source"), Path(scratch, "context")
        source.export(identity.revision, tree)
        members = member_folders(tree, recipe.members)
        context.mkdir()
        _add_debian(recipe, context / "root")
        _add_python_packages(recipe, members, tree / "constraints.txt", context / "root")
        if recipe.conda:
            _add_conda_packages(recipe, context / "root")
        # Whatever the builder's umask, the user inside is someone else.
        call("chmod", "-R", "a+rX", context / "root")
        (context / "Containerfile").write_text(_containerfile(recipe), "utf-8")
        labels = [f"--label={label}={value}" for label, value in identity.labels.items()]
        settings = ["--no-cache", "--timestamp=0", f"--platform={recipe.platform}"]
        call("podman", "build", *settings, *labels, f"--tag={name}", context)


def _add_debian(recipe: Recipe, root: Path) -> None:
    archive = root.parent.with_name("debian.tar")
    call(
        "mmdebstrap",
        "--variant=extract",
        f"--architectures={_PROCESSORS[recipe.platform][0]}",
        f"--include={','.join([*_BASE, *recipe.debian])}",
        "bookworm",
        archive,
    )
    root.mkdir()
    left_out = [f"--exclude=./{path}" for path in _OF_THE_BUILDER]
    call("tar", *left_out, "-xf", archive, "-C", root)
    (root / "etc/passwd").write_text(f"runner:x:{NOBODY}:{NOBODY}::/tmp:/bin/sh\n")
    (root / "etc/group").write_text(f"runner:x:{NOBODY}:\n")


def _add_python_packages(recipe: Recipe, members: list[Path], pins: Path, root: Path) -> None:
    call(
        *("uv", "pip", "install", "--no-sources", "--link-mode=copy", "--python-version=3.11"),
        f"--python-platform={_PROCESSORS[recipe.platform][1]}-manylinux_2_36",
        f"--constraint={pins}",
        f"--target={root / _PACKAGES}",
        *members,
        *recipe.pypi,
    )
    # Each script names the interpreter that installed it.
    for script in (root / _PACKAGES / "bin").iterdir():
        first, _, rest = script.read_bytes().partition(b"\n")
        if first.startswith(b"#!") and b"python" in first:
            script.write_bytes(b"#!/usr/bin/python3\n" + rest)


def _add_conda_packages(recipe: Recipe, root: Path) -> None:
    prefix = root / _CONDA.lstrip("/")
    call(
        *("micromamba", "create", "--yes", "--always-copy", "--override-channels"),
        *("--channel=conda-forge", f"--platform={_PROCESSORS[recipe.platform][2]}"),
        *(f"--prefix={prefix}", f"--relocate-prefix={_CONDA}"),
        *recipe.conda,
    )
    shutil.rmtree(prefix / "conda-meta")


def _containerfile(recipe: Recipe) -> str:
    lines = ["FROM scratch", "COPY root /", f"USER {NOBODY}:{NOBODY}"]
    for name, value in ({"PATH": _PATH} | recipe.environment).items():
        literal = json.dumps(value, ensure_ascii=False).replace("$", r"\$")
        lines.append(f"ENV {name}={literal}")
    return "\n".join(lines) + "\n"
