"""`run --dry-run`: what a run would do, with nothing played or stored."""

import contextlib
import json
from collections.abc import Iterator
from typing import Any

from benchproof._contracts.step import prompt_of
from benchproof._engine.building import blaming
from benchproof._engine.episode import derive_seed, limited
from benchproof._engine.planning import plan_request
from benchproof._plugins.registry import Registry

_TASKS_SHOWN = 50


def dry_run(registry: Registry, **request: Any) -> Iterator[str]:
    manifest, plugins = plan_request(registry, **request)
    assert plugins.corpus is not None
    ids, first = [task.id for task in manifest.tasks], manifest.tasks[0]
    more = f" and {len(ids) - _TASKS_SHOWN} more" if len(ids) > _TASKS_SHOWN else ""
    yield str(manifest.identity)
    yield f"Options: {json.dumps(manifest.options)}"
    yield f"Adapter options: {json.dumps(manifest.adapter.options)}"
    yield from (f"Note: {note}" for note in manifest.notes)
    yield f"Scope: {len(ids) * manifest.repeats} episodes of {len(ids)} tasks"
    yield f"Tasks: {', '.join(ids[:_TASKS_SHOWN])}{more}"
    with blaming(registry, "families", plugins.corpus.name):
        opened = plugins.corpus.family.open(first, derive_seed(manifest.seed, first.id, 0))
        with contextlib.closing(opened) as environment:
            briefs, tools = environment.briefs, environment.tools
    yield from (f"Role {role}: {player.spec}" for role, player in manifest.roles.items())
    yield from (f"Tool {name}: {tool.description}" for name, tool in tools.items())
    if not briefs:
        yield f"The first prompt, of {first.id}, is known only once its environment has started."
        return
    brief = limited(briefs[0], manifest.limits)
    if brief.system:
        yield from ("", "The system prompt:", "", *brief.system.splitlines())
    yield from ("", f"The first prompt, of {first.id}:", "")
    yield from prompt_of(brief, has_tools=bool(tools)).splitlines()
    yield from (f"[An image: {image.media_type}, {image.digest[:12]}]" for image in brief.images)
