"""The shared-estimator protocol: keep what an agent measured, and swap how it is used."""

import os
from collections.abc import Iterable
from pathlib import Path

import benchproof
from benchproof import Registry, Run, UsageError


def refit(
    parent: Run | str | os.PathLike[str],
    fitter: str | None = None,
    *,
    project: bool = False,
    rules: bool | None = None,
    corpus: Path | None = None,
    jobs: int = 1,
    out: str | os.PathLike[str] | None = None,
    registry: Registry | None = None,
    listeners: Iterable[object] = (),
) -> Run:
    """Grade a fitter on each episode's observations, those of failed episodes too, as a new run.

    `project` repairs each table by the rules: the fitter's, or without one the agent's own.
    The fitter is told the rules if the agent was, unless `rules` says otherwise.
    """
    parent = parent if isinstance(parent, Run) else benchproof.load(parent)
    manifest = parent.manifest
    if manifest.identity.family != "whatworked":
        raise UsageError(f"{parent.path} is a run of {manifest.identity.family}, not whatworked.")
    if fitter is None and not project:
        raise UsageError("Name a fitter with --fitter, or give --project.")
    if fitter is not None and fitter.endswith(".py"):
        registry = registry or Registry()
        fitter = registry.add_file(fitter)
    with_rules = fitter is not None and (manifest.options["rules"] if rules is None else rules)
    options = {"refit": fitter, "refit_rules": with_rules, "project": project}
    shown = dict.fromkeys(["delivered_recovery", "recovery", *manifest.profile.show])
    return benchproof.rescore(
        parent,
        profile=manifest.profile.model_copy(update={"show": (*shown,)}),
        options=options | ({"corpus": corpus} if corpus else {}),
        grade_failures=fitter is not None,
        jobs=jobs,
        out=out,
        registry=registry,
        listeners=listeners,
    )
