"""`script:FILE`: plays tool calls, words and answers from a JSON Lines file."""

import io
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, NonNegativeInt, model_validator

from benchproof import (
    Adapter,
    AgentFailure,
    Json,
    Provenance,
    Registry,
    Step,
    Task,
    UsageError,
    digest,
    explain,
    read_bytes,
)

_ANY_TASK = "*"
_MAX_MEBIBYTES = 512


class _ScriptedCall(BaseModel):
    model_config = ConfigDict(extra="allow")

    name: str | None = None
    arguments: Json = None
    say: Json = None
    """Words for a conversation, in place of a call."""

    @model_validator(mode="after")
    def _calls_or_says(self) -> Self:
        if self.name is None and not isinstance(self.say, str):
            raise ValueError('give the "name" of a tool, or the words to "say"')
        return self


class _Row(BaseModel):
    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    task_id: str
    repeat: NonNegativeInt | None = None
    step: NonNegativeInt | None = None
    tool_calls: list[_ScriptedCall] | None = None
    final_answer: Json = None

    def unknown_keys(self) -> Iterator[str]:
        for part in (self, *(self.tool_calls or ())):
            yield from part.model_extra or ()


class _AsWritten(dict[str, Json]):
    """An object that keeps duplicate keys when dumped, so that a tool can refuse them."""

    def __init__(self, pairs: list[tuple[str, Json]]) -> None:
        super().__init__(pairs)
        self._pairs = pairs

    def items(self) -> Any:
        return self._pairs


def _parse_row(line: str) -> _Row:
    try:
        fields = json.loads(line, object_pairs_hook=_AsWritten)
    except json.JSONDecodeError as error:
        raise ValueError(
            f"not valid JSON ({error.msg}, column {error.colno}). Write one object on each line."
        ) from None
    except RecursionError:
        raise ValueError("values are nested too deeply") from None
    if isinstance(fields, list):
        raise ValueError("a list. Write one object on each line, without brackets around them.")
    row = _Row.model_validate(fields)
    for part in (fields, *(fields.get("tool_calls") or ())):
        if len(part.items()) > len(part):
            [(key, _)] = Counter(key for key, _ in part.items()).most_common(1)
            raise ValueError(f"the key {key!r} is given twice")
    try:
        json.dumps(row.final_answer, allow_nan=False)
    except ValueError:
        raise ValueError("final_answer holds NaN or an infinity. Write null instead.") from None
    return row


class ScriptAdapter(Adapter):
    """Plays the most specific row for each step, whatever the tools reply."""

    harmless = True
    task_features = ("conversation", "images")

    def __init__(self, argument: str, options: Any, registry: Registry) -> None:
        super().__init__(argument, options, registry)
        if not argument:
            raise UsageError("Name the file to play: script:FILE.")
        self._path = Path(argument).expanduser().resolve()
        content = read_bytes(self._path, max_mebibytes=_MAX_MEBIBYTES)
        self._digest = digest(content)
        # Lines, not rows: text is several times smaller than what it parses to.
        self._lines: dict[tuple[str, int | None, int | None], tuple[int, str]] = {}
        self._unknown_keys: set[str] = set()
        try:
            text = content.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise UsageError(f"{self._path}: not UTF-8. Save it as UTF-8 ({error}).") from error
        for number, line in enumerate(io.StringIO(text, newline=None), start=1):
            if line.strip():
                self._add_line(number, line)
        if not self._lines:
            raise UsageError(f"{self._path}: the script has no rows.")

    def _add_line(self, number: int, line: str) -> None:
        try:
            row = _parse_row(line)
        except ValueError as error:
            raise UsageError(f"{self._path}, line {number}: {explain(error)}") from error
        key = (row.task_id, row.repeat, row.step)
        if key in self._lines:
            raise UsageError(
                f"{self._path}, line {number}: line {self._lines[key][0]} already plays "
                f"{row.task_id!r}. Give each row its own 'repeat'."
            )
        self._lines[key] = (number, line)
        self._unknown_keys.update(row.unknown_keys())

    def provenance(self) -> Provenance:
        return Provenance(argument=str(self._path), pins={"script": self._digest})

    def prepare(self, tasks: Sequence[Task]) -> Iterable[str]:
        if self._unknown_keys:
            yield f"The script's keys {', '.join(sorted(self._unknown_keys))} are not used."
        scripted = {task_id for task_id, _, _ in self._lines}
        missing = [task.id for task in tasks if task.id not in scripted]
        if missing and _ANY_TASK not in scripted:
            yield (
                f"The script has no row for {len(missing)} of {len(tasks)} tasks, such as "
                f"{missing[0]!r}. They score 0; select tasks with --task to leave them out."
            )

    async def play(self, step: Step) -> Json:
        row = self._row_for(step)
        for call in row.tool_calls or ():
            if call.name is None:
                await step.say(call.say)
            else:
                await step.call(call.name, call.arguments)
        # A plain copy: only tools refuse duplicate keys.
        return json.loads(json.dumps(row.final_answer))

    def _row_for(self, step: Step) -> _Row:
        for task_id in (step.task_id, _ANY_TASK):
            for repeat in (step.repeat, None):
                for index in (step.index, None):
                    if found := self._lines.get((task_id, repeat, index)):
                        return _parse_row(found[1])
        raise AgentFailure("nothing_delivered", "The script has no row for this episode.")
