"""Runs that have roles and images, frozen and isolated."""

import shutil
import sys
from pathlib import Path

import front_desk
import pytest

import benchproof
from benchproof_release._isolated import _paths_in

IMAGE = f"images/{benchproof.digest(front_desk.PHOTO)}.gif"


@pytest.fixture(autouse=True)
def _installed(tmp_path, monkeypatch):
    site = front_desk.install(tmp_path / "site")
    monkeypatch.setenv("PYTHONPATH", str(site))
    monkeypatch.setattr(sys, "path", [*sys.path, str(site)])


def test_a_release_holds_the_images_and_checks_them(cli):
    cli(*front_desk.arguments(), "--out", "run")
    Path("run/images/.DS_Store").touch()
    cli("freeze", "run", "--out", "v1")
    shutil.rmtree("run")
    [image] = Path("v1/runs").glob("*/images/*")
    assert image.read_bytes() == front_desk.PHOTO
    cli("freeze", "--check", "v1")
    cli("reproduce", image.parents[1], "--replay", "--out", "again")
    image.unlink()
    assert "it is missing" in cli("freeze", "--check", "v1", exits=1).stdout


def test_runs_are_compared_whatever_their_code_but_not_across_other_roles(cli, monkeypatch):
    cli(*front_desk.arguments(), "--out", "first")
    monkeypatch.setattr(
        "benchproof._engine.planning.code_pins", lambda *_: {"code of front-desk": "edited"}
    )
    cli(*front_desk.arguments(), "--out", "edited")
    cli(*front_desk.arguments(front_desk.script("other.jsonl", "Milk.")), "--out", "other")
    assert benchproof.load("first").manifest.platform != benchproof.load("edited").manifest.platform
    for name, compared in (("edited", True), ("other", False)):
        cli("freeze", "first", name, "--out", f"v-{name}")
        page = Path(f"v-{name}/results.md").read_text()
        assert ("against the best" in page, "code of" in page) == (compared, False)


@pytest.mark.usefixtures("confinable")
def test_roles_and_images_go_into_isolation_and_come_out(cli):
    assert "Score: 1.000" in cli(*front_desk.arguments(), "--isolated", "--out", "inside").stdout
    cli(*front_desk.arguments(), "--out", "run")
    cli("reproduce", "run", "--isolated", "--out", "played")
    Path("guest.jsonl").unlink()
    cli("reproduce", "run", "--isolated", "--replay", "--out", "replayed")
    for folder in ("inside", "played", "replayed"):
        assert Path(folder, IMAGE).read_bytes() == front_desk.PHOTO


@pytest.mark.parametrize(
    "argument",
    ["--role=guest=script:a", "guest=script:a", "--role-option=guest.file=a", "1.file=a"],
)
def test_a_file_that_a_players_flag_names_is_shared(argument):
    Path("a").touch()
    assert Path("a").resolve() in _paths_in([argument])
