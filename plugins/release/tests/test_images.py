"""One real image, with podman, skopeo and a registry on the loopback interface."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

import benchproof
from benchproof_release._identity import ImageIdentity

pytestmark = [pytest.mark.usefixtures("confinable"), pytest.mark.xdist_group("images")]

CHECKOUT = Path(__file__).resolve().parents[3]
PROGRAMS = ("podman", "skopeo", "docker-registry", "mmdebstrap", "git")
MEMBERS = ("core", "profiles/standard", "tasks/whatworked")
MEMBERS += ("plugins/fitters", "plugins/sandbox", "plugins/surface")
RUN = ["run", "whatworked", "--adapter", "control:ridge-main", "--task", "airfoil", "--isolated"]


def shell(*command, **settings):
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, **settings)
    assert done.returncode == 0, done.stderr
    return done.stdout


def private_store(folder):
    folder.mkdir()
    (folder / "storage.conf").write_text(
        f'[storage]\ndriver = "vfs"\ngraphroot = "{folder}/graph"\nrunroot = "{folder}/run"\n'
    )
    return str(folder / "storage.conf")


def commit(source):
    shell("git", "-C", source, "add", "--all")
    identity = ["-c", "user.name=benchproof", "-c", "user.email=benchproof@localhost"]
    shell("git", "-C", source, *identity, "commit", "--quiet", "--message", "A revision")


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def host(require, tmp_path_factory):
    require(all(map(shutil.which, PROGRAMS)), f"images need {', '.join(PROGRAMS)}")
    folder = tmp_path_factory.mktemp("registry")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {
        "version": "0.1",
        "storage": {"filesystem": {"rootdirectory": str(folder)}},
        "http": {"addr": f"127.0.0.1:{port}"},
    }
    (folder / "config.yml").write_text(json.dumps(settings))
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(["docker-registry", "serve", folder / "config.yml"], **quiet) as server:
        while not listening(port):
            assert server.poll() is None
            time.sleep(0.05)
        yield f"127.0.0.1:{port}"
        server.terminate()


@pytest.fixture(scope="module")
def published(host, tmp_path_factory):
    """An image that was built and pushed, and a report that was made in it."""
    folder = tmp_path_factory.mktemp("published")
    source = folder / "source"
    for member in MEMBERS:
        junk = shutil.ignore_patterns("__pycache__", "tests")
        shutil.copytree(CHECKOUT / member, source / member, ignore=junk)
    shutil.copy(CHECKOUT / "constraints.txt", source)
    shell("git", "init", "--quiet", source)
    commit(source)
    store = private_store(folder / "store")
    where = ["--source", source, "--registry", f"{host}/benchproof"]
    command = [sys.executable, "-m", "benchproof"]
    env = os.environ | {"CONTAINERS_STORAGE_CONF": store}
    image = json.loads(shell(*command, "image", "whatworked", *where, "--publish", env=env))
    shell(*command, *RUN, "--image", "whatworked", *where, "--out", folder / "run", env=env)
    yield SimpleNamespace(image=image, source=source, store=store, run=folder / "run")
    shell("podman", "rmi", "--all", "--force", env=env)


@pytest.fixture
def empty_store(tmp_path, monkeypatch):
    monkeypatch.setenv("CONTAINERS_STORAGE_CONF", private_store(tmp_path / "store"))
    yield
    shell("podman", "rmi", "--all", "--force")


@pytest.fixture
def full_store(published, monkeypatch):
    monkeypatch.setenv("CONTAINERS_STORAGE_CONF", published.store)


def impostor(name, labels):
    Path("context").mkdir()
    Path("context/Containerfile").write_text("FROM scratch\nCOPY Containerfile /\n")
    flags = [f"--label={label}={value}" for label, value in labels.items()]
    shell("podman", "build", *flags, "--tag", name, "context")


def test_the_report_says_where_it_was_made(published):
    image, report = published.image, benchproof.load(published.run).report
    assert (image["origin"], image["published"]) == ("built", True)
    assert image["construction_seconds"] > 0
    assert report.venue.scope == "canonical_reference"
    assert report.venue.image["origin"] == "store"
    assert report.timings["image_construction"] == 0
    assert all(report.venue.image[key] == image[key] for key in ("tag", "id", "digest"))


@pytest.mark.usefixtures("empty_store")
def test_it_is_restored_by_digest_into_an_empty_store_and_reproduces(cli, published, host):
    flags = ["--isolated", "--registry", f"{host}/benchproof", "--out", "again"]
    result = cli("reproduce", published.run, *flags)
    assert result.stdout.endswith("reports are semantically equivalent\n")
    image = benchproof.load("again").report.venue.image
    assert (image["origin"], image["id"]) == ("registry", published.image["id"])


def test_outside_its_image_a_canonical_report_does_not_reproduce(cli, published):
    assert '"venue.scope"' in cli("reproduce", published.run, "--out", "again", exits=1).stdout


@pytest.mark.usefixtures("empty_store")
@pytest.mark.parametrize("copies_labels", [False, True])
def test_a_tag_moved_in_the_registry_is_refused(cli, published, host, copies_labels):
    repository = f"{host}/moved-{int(copies_labels)}"
    impostor("other", ImageIdentity.among(published.image).labels if copies_labels else {})
    shell("podman", "push", "--tls-verify=false", "other", f"{repository}:{published.image['tag']}")
    flags = ["--isolated", "--registry", repository, "--out", "again"]
    assert "has moved" in cli("reproduce", published.run, *flags, exits=1).stderr
    assert not Path("again").exists()


@pytest.mark.usefixtures("empty_store")
def test_a_tag_moved_in_the_store_is_refused(cli, published):
    impostor(f"localhost/benchproof:{published.image['tag']}", {})
    result = cli("reproduce", published.run, "--isolated", "--out", "again", exits=1)
    assert "has moved" in result.stderr


@pytest.mark.usefixtures("full_store")
def test_nothing_is_published_unasked_forced_or_dirty(cli, published, host):
    shutil.copytree(published.source, "source")
    command = ["image", "whatworked", "--source", "source", "--registry", f"{host}/untouched"]
    assert json.loads(cli(*command).stdout)["digest"] is None
    assert "never published" in cli(*command, "--publish", "--force", exits=2).stderr
    Path("source/constraints.txt").write_text("")
    assert "uncommitted" in cli(*command, "--publish", exits=2).stderr
    listing = ["skopeo", "list-tags", "--tls-verify=false", f"docker://{host}/untouched"]
    assert b"404" in subprocess.run(listing, capture_output=True).stderr


@pytest.mark.usefixtures("empty_store")
def test_another_recipe_or_a_missing_commit_builds_nothing(cli, published):
    Path("other.toml").write_text('runner = "whatworked"\nmembers = ["benchproof-core"]\n')
    command = ["reproduce", published.run, "--isolated", "--out", "again"]
    result = cli(*command, "--source", published.source, "--image", "other.toml", exits=2)
    assert "is not the one that the report names" in result.stderr
    shutil.copytree(published.source, "source", ignore=shutil.ignore_patterns(".git"))
    shell("git", "init", "--quiet", "source")
    Path("source/new").touch()
    commit("source")
    assert "lacks the commit" in cli(*command, "--source", "source", exits=2).stderr


@pytest.mark.parametrize("field", ImageIdentity.model_fields)
def test_every_part_of_the_identity_is_in_the_tag(cli, published, field):
    report = json.loads((published.run / "report.json").read_text())
    report["venue"]["image"][field] = {"platform": "linux/arm64"}.get(field, "a" * 40)
    Path("edited.json").write_text(json.dumps(report))
    result = cli("reproduce", "edited.json", "--isolated", "--out", "again", exits=2)
    assert "does not follow" in result.stderr


STAND_IN = """#!{python}
import json, os, pathlib, shutil, sys

arguments = sys.argv[1:]
if arguments[0] == "run":
    pathlib.Path({log!r}).write_text(json.dumps(arguments))
    [output] = [each.split(":")[0][9:] for each in arguments if each.endswith(":/output:rw")]
    shutil.copytree({run!r}, output + "/run")
elif arguments[0] != "load":
    os.execv({podman!r}, ["podman", *arguments])
"""


@pytest.mark.usefixtures("full_store")
@pytest.mark.parametrize("engine", ["docker", "podman"])
def test_an_engine_is_asked_for_the_same_confinement(cli, published, engine, tmp_path, monkeypatch):
    places = {"log": str(tmp_path / "log"), "run": str(published.run), "python": sys.executable}
    Path("bin").mkdir()
    Path("bin", engine).write_text(STAND_IN.format(podman=shutil.which("podman"), **places))
    Path("bin", engine).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}:{os.environ['PATH']}")
    Path("data").mkdir()
    flags = ["--image", "whatworked", "--source", published.source, "--readable", "data"]
    cli(*RUN, *flags, "--engine", engine, "--out", "out")
    asked = json.loads(Path("log").read_text())
    assert {"--network=none", "--read-only", "--cap-drop=ALL", "--pull=never"} <= {*asked}
    assert f"--volume={tmp_path}/data:{tmp_path}/data:ro" in asked
    assert f"--user={os.geteuid() or 65532}:{os.getegid() or 65532}" in asked
    assert sum(each.endswith(":rw") for each in asked) == 1
    # Podman would refuse a --workdir, as the image has no such folder.
    assert (f"--workdir={tmp_path}" in asked) == (engine == "docker")
    assert (f"--chdir={tmp_path}" in asked) == (engine == "podman")
    assert any(each.startswith(f"--tmpfs={tmp_path}/") for each in asked) == (engine == "podman")
    assert benchproof.load("out").report.venue.isolation == engine
