"""Fetch a real project from its registry, and time `benchproof usages draw` on it.

FOLDER/NAME gets the project, FOLDER/NAME-tools what its check needs, and FOLDER/NAME-corpus the
cases. Jinja needs pip, query-core needs npm, and goldmark needs Go and Debian 12's apt.

    python benchmarks/usages_draw.py FOLDER [NAME...] [--cases N] [--jobs N]
"""

import argparse
import json
import os
import resource
import shlex
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


def call(*command: object, cwd: Path | None = None) -> None:
    subprocess.run([str(word) for word in command], cwd=cwd, check=True, stdout=sys.stderr)


def unpack(downloads: Path, pattern: str) -> Path:
    """Unpack the one archive that matches, and return the one folder in it."""
    (archive,) = downloads.glob(pattern)
    with tarfile.open(archive) as tar:
        tar.extractall(downloads / "unpacked", filter="data")
    (folder,) = (downloads / "unpacked").iterdir()
    return folder


def fetch_jinja(downloads: Path, project: Path, tools: Path) -> None:
    call(sys.executable, "-m", "venv", tools)
    pip = (tools / "bin/python", "-m", "pip", "--quiet")
    call(*pip, "install", "pytest==8.3.5", "markupsafe==3.0.2", "trio==0.27.0")
    call(*pip, "download", "--no-deps", "--no-binary", "jinja2", "jinja2==3.1.6", cwd=downloads)
    shutil.copytree(unpack(downloads, "*.tar.gz"), project)


def fetch_query_core(downloads: Path, project: Path, tools: Path) -> None:
    call("npm", "install", "--silent", "--ignore-scripts", "--prefix", tools, "typescript@7.1.2")
    call("npm", "pack", "--silent", "@tanstack/query-core@5.62.0", cwd=downloads)
    shutil.copytree(unpack(downloads, "*.tgz"), project, ignore=shutil.ignore_patterns("build"))
    # The package ships its source without these two.
    options = {"strict": True, "target": "es2022", "module": "esnext", "skipLibCheck": True}
    options |= {"moduleResolution": "bundler", "lib": ["es2022", "dom"], "types": []}
    (project / "tsconfig.json").write_text(json.dumps({"compilerOptions": options}))
    (project / "src/process.d.ts").write_text("declare const process: { env: any }\n")


def fetch_goldmark(downloads: Path, project: Path, tools: Path) -> None:
    package = "golang-github-yuin-goldmark-dev"
    call("apt-get", "download", f"{package}=1.5.4-1", cwd=downloads)
    call("dpkg", "--extract", *downloads.glob("*.deb"), downloads)
    shutil.copytree(downloads / "usr/share/gocode/src/github.com/yuin/goldmark", project)
    shutil.copy(downloads / "usr/share/doc" / package / "copyright", project)


class Recipe(NamedTuple):
    language: str
    fetch: Callable[[Path, Path, Path], None]
    check: str | None = None


RECIPES = {
    "jinja": Recipe("python", fetch_jinja, "{tools}/bin/python -m pytest"),
    "query-core": Recipe("typescript", fetch_query_core, "{tools}/node_modules/.bin/tsc --noEmit"),
    "goldmark": Recipe("go", fetch_goldmark),
}


def draw(folder: Path, name: str, cases: int, jobs: int) -> None:
    recipe = RECIPES[name]
    project, tools, corpus = (folder / f"{name}{end}" for end in ("", "-tools", "-corpus"))
    if corpus.exists():
        sys.exit(f"{corpus} exists, and going on with it would not time a whole draw.")
    if not project.exists():
        with tempfile.TemporaryDirectory() as downloads:
            recipe.fetch(Path(downloads), project, tools)
    flags = ["--language", recipe.language, "--cases", cases, "--jobs", jobs, "--out", corpus]
    if recipe.check:
        flags += ["--check", recipe.check.format(tools=shlex.quote(str(tools)))]
    started, used = time.monotonic(), cpu_seconds()
    call(sys.executable, "-m", "benchproof", "usages", "draw", project, *flags)
    print(
        f"{name}: {time.monotonic() - started:.0f} s, {cpu_seconds() - used:.0f} CPU s, "
        f"load average {os.getloadavg()[1]:.1f} on {os.cpu_count()} cores"
    )


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", default=list(RECIPES))
    parser.add_argument("--cases", type=int, default=100)
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for name in arguments.names:
        draw(arguments.folder.resolve(), name, arguments.cases, arguments.jobs)


if __name__ == "__main__":
    main()
