"""What several kinds of plugin promise."""

import json
import os
import subprocess
import sys

import benchproof
from benchproof import Json
from benchproof_kit._subject import NotApplicable, Subject, require

_PROTOCOLS = {
    "families": benchproof.TaskFamily,
    "adapters": benchproof.Adapter,
    "fitters": benchproof.Fitter,
    "profiles": benchproof.ScoringProfile,
    "reporters": benchproof.Reporter,
    "executors": benchproof.Executor,
}
_HEAVY = {"dask", "datasets", "jax", "matplotlib", "pandas", "polars", "pyarrow", "scipy"}
_HEAVY |= {"sklearn", "tensorflow", "torch", "transformers"}
_LISTING = """
import json, sys, benchproof
kind, name, options = json.loads(sys.argv[1])
registry = benchproof.Registry()
tasks = benchproof.list_tasks(name, options=options) if kind == "families" else []
if kind == "profiles":
    registry.load(kind, name)
tasks = [task.model_dump(mode="json") for task in tasks]
print("\\n" + json.dumps({"modules": list(sys.modules), "tasks": tasks}))
"""


def list_afresh(subject: Subject) -> Json:
    """List in a new process, whose hash seed is not ours."""
    if not subject.registry.find(subject.kind, subject.name).version:
        raise NotApplicable("it is not installed, so another process cannot find it")
    request = json.dumps([subject.kind, subject.name, dict(subject.options)], default=str)
    done = subprocess.run(
        [sys.executable, "-P", "-c", _LISTING, request],
        env=os.environ | {"PYTHONHASHSEED": "random"},
        capture_output=True,
        text=True,
    )
    require(not done.returncode, f"listing failed: {done.stderr.strip()[-500:]}")
    return json.loads(done.stdout.splitlines()[-1])


def loads(subject: Subject) -> None:
    subject.registry.load(subject.kind, subject.name, _PROTOCOLS.get(subject.kind, object))


def listing_is_light(subject: Subject) -> None:
    """For families and profiles. The other kinds are listed from metadata, and never imported."""
    heavy = ", ".join(sorted(_HEAVY.intersection(list_afresh(subject)["modules"])))
    require(not heavy, f"listing imports {heavy}. Import it inside the function that needs it")
