"""Choosing a run's tasks: by split, id, pattern and label, and then a seeded sample."""

import difflib
import fnmatch
import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from benchproof._base.errors import UsageError
from benchproof._contracts.records import Split, Task
from benchproof._engine.building import Corpus
from benchproof._scoring.levels import group_of
from benchproof._store.test_split import require_unlocked, require_unlocked_for

Where = Mapping[str, str | Sequence[str]]
"""For each label, the value or the values that a task may have."""

_VALUES_SHOWN = 20


class UnknownTask(UsageError):
    """A task was named that the corpus does not have."""


def select_tasks(
    corpus: Corpus, split: Split | None, names: Sequence[str], where: Where | None = None
) -> list[Task]:
    """Choose tasks of one split, in the order of their ids. A name is an id, or else a pattern."""
    named = [corpus.tasks[name] for name in sorted(set(names)) if name in corpus.tasks]
    if split == "test":
        require_unlocked()
    require_unlocked_for(named)
    split = split or (named[0].split if named else "dev")
    for task in named:
        if task.split != split:
            raise UsageError(
                f"The task {task.id!r} is in the {task.split} split, and this run is on {split}. "
                "A run covers one split."
            )
    ids = sorted(task.id for task in corpus.tasks.values() if task.split == split)
    if names:
        patterns = (name for name in names if name not in corpus.tasks)
        matched = [each for name in patterns for each in _matching(corpus, split, ids, name)]
        ids = sorted({*matched, *(task.id for task in named)})
    if not ids:
        raise UsageError(f"The family {corpus.name!r} has no {split} tasks under these options.")
    tasks = [corpus.tasks[task_id] for task_id in ids]
    for label, values in (where or {}).items():
        tasks = _labelled(tasks, label, [values] if isinstance(values, str) else values)
    return tasks


def _matching(corpus: Corpus, split: Split, ids: Sequence[str], name: str) -> list[str]:
    listing = f"See 'benchproof list tasks {corpus.name}'."
    if not re.search(r"[*?\[]", name):
        guess = _guess(name, corpus.tasks)
        raise UnknownTask(f"No task is named {name!r} under these options.{guess} {listing}")
    if matched := [task_id for task_id in ids if fnmatch.fnmatchcase(task_id, name)]:
        return matched
    raise UnknownTask(f"No {split} task matches {name!r} under these options. {listing}")


def _labelled(tasks: Sequence[Task], label: str, values: Iterable[str]) -> list[Task]:
    labels = {"group", *(name for task in tasks for name in task.labels)}
    label = _one_of(label, labels, "has the label")
    present = {value for task in tasks if (value := group_of(task, label)) is not None}
    wanted = {_one_of(value, present, f"has the {label}") for value in values}
    return [task for task in tasks if group_of(task, label) in wanted]


def _one_of(typed: str, known: Collection[str], having: str) -> str:
    """Find what was meant, in any letter case, or say what there is."""
    alike = [each for each in known if each.casefold() == typed.strip().casefold()]
    if typed in known or len(alike) == 1:
        return typed if typed in known else alike[0]
    shown = sorted(known)[:_VALUES_SHOWN]
    more = f" and {len(known) - len(shown):,} more" if len(known) > len(shown) else ""
    raise UsageError(
        f"None of these tasks {having} {typed!r}.{_guess(typed, known)} "
        f"They have: {', '.join(shown)}{more}."
    )


def _guess(typed: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(typed, known, n=1)
    return f" Did you mean {close[0]!r}?" if close else ""


def sample(tasks: Sequence[Task], limit: int | None, seed: int) -> list[Task]:
    """Take a task from each group in turn. A larger sample holds the smaller, seed for seed."""
    if limit is None or limit >= len(tasks):
        return list(tasks)

    def lot(name: str) -> bytes:
        return hashlib.sha256(f"{seed}\0{name}".encode()).digest()

    group_lots = {group: lot(f"group {group}") for group in {task.group for task in tasks}}
    taken: Counter[str] = Counter()
    turns = []
    for task in sorted(tasks, key=lambda task: lot(task.id)):
        taken[task.group] += 1
        turns.append((taken[task.group], group_lots[task.group], task.id))
    chosen = {task_id for _, _, task_id in sorted(turns)[:limit]}
    return [task for task in tasks if task.id in chosen]
