"""Installing as a stranger would, outside the checkout. These tests use the package index."""

import json
import os
import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from benchproof._plugins.installing import catalogue

pytestmark = pytest.mark.xdist_group("installation")

ROOT = Path(__file__).resolve().parent.parent
UV = Path(sys.executable).with_name("uv")
MEMBERS = sorted(catalogue().keys() - {"benchproof-botorch"})
HEADLINE = "benchproof run whatworked --adapter control:gp-effect --suite four --budget 8"


class Place:
    """A shell with one environment active, and nothing of ours."""

    def __init__(self, folder=None):
        self.folder = folder and Path(folder).resolve()
        self.variables = {}

    def __call__(self, command, exits=0):
        path = [*([self.folder / "bin"] if self.folder else []), os.defpath, UV.parent]
        pins = str(ROOT / "constraints.txt")
        environment = os.environ | {"PIP_CONSTRAINT": pins, "UV_CONSTRAINT": pins}
        environment |= {"PATH": os.pathsep.join(map(str, path)), **self.variables}
        environment |= {"VIRTUAL_ENV": str(self.folder or ""), "PIP_NO_COMPILE": "0"}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        done = subprocess.run(command, shell=True, env=environment, capture_output=True, text=True)
        assert done.returncode == exits, f"{command}\n{done.stdout}{done.stderr}"
        return done.stdout + done.stderr

    def packages(self):
        return {each["name"] for each in json.loads(self("uv -q pip list --format json"))}

    def follow_the_advice(self, command):
        [advice] = re.findall("Install it with: (.+)", self(command, exits=2))
        self(advice)
        return self(command)


def new_environment(*, with_pip):
    venv.create("environment", with_pip=with_pip, symlinks=True)
    return Place("environment")


@pytest.fixture(scope="module")
def clone(tmp_path_factory, require):
    """A repository of the working tree as it is now."""
    require(shutil.which("git") and (ROOT / ".git").exists(), "this is not a git checkout")
    folder = tmp_path_factory.mktemp("clone")
    for name in Place()(f"git -C '{ROOT}' ls-files -co --exclude-standard").splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = f"git -C {folder} -c user.name=test -c user.email=test@example.invalid"
    Place()(f"{git} init -q && {git} add . && {git} -c commit.gpgsign=false commit -qm All")
    return folder


@pytest.fixture(scope="module")
def wheels(clone, tmp_path_factory):
    """Every member's wheel, built from its sdist."""
    folder = tmp_path_factory.mktemp("wheels")
    build = f"uv build -q --no-build-isolation --python {sys.executable} --out-dir {folder}"
    for entry in catalogue().values():
        Place()(f"{build} {clone / entry['folder']}")
    return {name: next(folder.glob(f"{name.replace('-', '_')}-*.whl")) for name in catalogue()}


def needed_by(member):
    names = [member]
    for name in names:
        names += [each for each in catalogue()[name]["needs"] if each not in names]
    return names


def publish_a_family(shell):
    assert "Score: 0.701" in shell(HEADLINE)
    [install] = re.findall(r".*pip install.*", shell("benchproof plugin new family riddles"))
    shell(install)
    assert "failed" not in shell("benchproof plugin check riddles")
    assert "Score: 0.000" in shell("benchproof run riddles --adapter direct_qa --out idle")
    Path("idle/report.json").unlink()
    Path("idle/episodes.jsonl").write_text(Path("idle/episodes.jsonl").read_text()[:-100])
    assert "1 episode to finish" in shell("benchproof resume idle")
    assert "semantically equivalent" in shell("benchproof reproduce idle --out again")
    assert "Unresolved" in shell("benchproof compare idle again")
    shell("benchproof report idle --format html --out riddles.html")
    assert "riddles 0.1.0" in Path("riddles.html").read_text()


@pytest.mark.slow
def test_with_pip_from_a_git_url(clone):
    shell = new_environment(with_pip=True)
    shell(f"pip install git+{clone.as_uri()}")
    publish_a_family(shell)
    assert "torch" not in shell.packages()
    shell("pip uninstall --yes benchproof-sweep")
    assert "sweep" in shell.follow_the_advice("benchproof sweep --help")


@pytest.mark.slow
def test_from_wheels(wheels):
    shell = new_environment(with_pip=False)
    shell(f"uv pip install {' '.join(str(wheels[name]) for name in MEMBERS)}")
    publish_a_family(shell)
    for family in ("whatworked", "usages"):
        shell(f"benchproof validate {family}")


@pytest.mark.slow
def test_as_a_tool_of_uv(clone):
    shell = Place("tools")
    shell.variables = {"UV_TOOL_DIR": str(shell.folder), "UV_TOOL_BIN_DIR": f"{shell.folder}/bin"}
    shell(f"uv tool install --python {sys.executable} git+{clone.as_uri()}")
    assert "Score: 0.701" in shell(HEADLINE)
    assert "#subdirectory=plugins/botorch" in shell(
        f"{HEADLINE} --adapter control:botorch", exits=2
    )


@pytest.mark.slow
def test_the_core_with_one_adapter_and_then_what_is_missing(clone):
    shell = new_environment(with_pip=False)
    shell(f"uv pip install {clone}/core")
    assert "Score: 0.000" in shell.follow_the_advice("benchproof run usages --adapter direct_qa")
    shell.follow_the_advice("benchproof run usages --adapter openai:model --dry-run")
    assert "openai" in shell.packages()
    assert not shell.packages() & {"anthropic", "mcp", "scikit-learn", "torch", "dask"}


@pytest.mark.parametrize("member", MEMBERS)
@pytest.mark.slow
def test_a_member_needs_only_what_it_declares(wheels, member):
    shell = new_environment(with_pip=False)
    shell(f"uv pip install {' '.join(str(wheels[name]) for name in needed_by(member))}")
    shell("benchproof doctor")
    module = member.removesuffix("-core").replace("-", "_")
    assert list(shell.folder.glob(f"lib/*/site-packages/{module}/py.typed"))
    shell(f"python -c 'from {module} import *'")
    heavy = {
        "scikit-learn": "workflows",
        "dask": "dask",
        "openai": "openai",
        "anthropic": "anthropic",
    }
    assert {heavy[name] for name in shell.packages() & heavy.keys()} <= {member.partition("-")[2]}
