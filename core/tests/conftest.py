"""The toy plugins, in this process and installed for others."""

import itertools
import os
import sys
from pathlib import Path

import pytest

import benchproof as bp

SUPPORT = Path(__file__).parent / "support"
sys.path.append(str(SUPPORT))

import helpers  # noqa: E402
import quiz  # noqa: E402
import toy  # noqa: E402


@pytest.fixture(scope="session")
def _scanned():
    """Reading every distribution's metadata costs more than most tests do."""
    return bp.Registry()._installed


@pytest.fixture
def registry(_scanned):
    registry = bp.Registry()
    registry._installed = {
        kind: [plugin for plugin in plugins if plugin.distribution == "benchproof-core"]
        for kind, plugins in _scanned.items()
    }
    for kind, plugins in toy.PLUGINS.items():
        for name, target in plugins.items():
            registry.add(kind, name, getattr(toy, target))
    return registry


@pytest.fixture
def run(registry):
    """Run the toy family with a spec, an adapter class or a function that plays a step."""
    numbers = itertools.count()

    def start(player="async", *, family=None, **settings):
        if not isinstance(player, str):
            custom = player if isinstance(player, type) else helpers.adapter(player)
            registry.add("adapters", "custom", custom)
            player = "custom"
        if family:
            registry.add("families", "toy", family)
        settings.setdefault("out", f"run{next(numbers)}")
        return bp.run("toy", player, registry=registry, **settings)

    return start


@pytest.fixture
def play_quiz(registry):
    """Run the quiz family. Classes given as `model`, `helper` or `environment` replace its own."""
    numbers = itertools.count()
    registry.add("profiles", "quiz", quiz.PROFILE)

    def start(*, model=quiz.Model, helper=quiz.Helper, environment=quiz.Counting, **settings):
        registry.add("families", "quiz", type("Quiz", (quiz.Quiz,), {"environment": environment}))
        registry.add("adapters", "model", model)
        registry.add("adapters", "helper", helper)
        defaults = {"out": f"quiz{next(numbers)}", "roles": {"host": "helper"}}
        return bp.run(
            "quiz", settings.pop("adapter", "model"), registry=registry, **defaults | settings
        )

    return start


@pytest.fixture
def toy_cli(cli, registry):
    return lambda *words, exits=0: cli(*words, exits=exits, registry=registry)


@pytest.fixture
def install(tmp_path_factory, monkeypatch):
    """Install a distribution for this process and its children. Returns its folder."""
    site = tmp_path_factory.mktemp("site")
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", f"{site}{os.pathsep}{SUPPORT}")

    def write(name, plugins, *, version="1.0", source=None):
        module = name.replace("-", "_")
        info = site / f"{module}.dist-info"
        info.mkdir(exist_ok=True)
        (info / "METADATA").write_text(
            f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\nSummary: About {name}.\n"
        )
        (info / "entry_points.txt").write_text(
            "".join(
                f"[benchproof.{kind}]\n"
                + "".join(f"{key} = {module}:{target}\n" for key, target in entries.items())
                for kind, entries in plugins.items()
            )
        )
        if source is not None:
            (site / f"{module}.py").write_text(source)
            modules.append(module)
        return info

    modules = []
    yield write
    for module in modules:
        sys.modules.pop(module, None)


@pytest.fixture
def installed_toy(install):
    return install("toy", toy.PLUGINS)
