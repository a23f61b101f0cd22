"""The sets of tables on which fitters are compared."""

from pathlib import Path
from typing import Any

import benchproof


def rows(surfaces: Path | None) -> dict[str, dict[str, Any]]:
    """Return the arguments of `benchproof.run` for each row. `surfaces` is a folder of tables."""
    found: dict[str, dict[str, Any]] = {
        "four, B=8": {"options": {"suite": "four"}},
        "paired, B=20": {"options": {"suite": "paired"}},
        "paired, B=20, rules": {"options": {"suite": "paired", "rules": True}},
        "added, B=32": {"options": {"suite": "added"}},
    }
    if surfaces is not None:
        tasks = benchproof.list_tasks("whatworked", options={"corpus": surfaces})
        for size, budget in (("4", 8), ("6", 20)):
            found[f"surfaces d={size}, B={budget}"] = {
                "options": {"corpus": surfaces, "budget": budget},
                "tasks": [task.id for task in tasks if task.labels["options"] == size],
            }
    return found
