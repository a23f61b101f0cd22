"""What families, adapters and the runner hand to each other, and what the journal keeps of it."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, Self, TypeAlias

from pydantic import Field

from benchproof._base.json import Json, shorten
from benchproof._base.record import Record, since_format_2
from benchproof._contracts.image import Image

_GIST_CHARACTERS = 200

Split: TypeAlias = Literal["dev", "test"]
Status: TypeAlias = Literal["ok", "agent_failure", "infrastructure_error"]
Feature: TypeAlias = Literal["conversation", "images"]
Metric: TypeAlias = bool | int | float | str
Metrics: TypeAlias = dict[str, Metric]


class Task(Record):
    """What anyone may know of a task. Its truth stays inside the family."""

    id: str = Field(min_length=1)
    group: str
    """Tasks that are not independent evidence share a group."""
    digest: str
    """A hash that changes whenever the brief, the tools' replies or the truth would."""
    split: Split = "dev"
    labels: dict[str, str] = {}
    """Further ways to group or filter, such as a role or a language."""
    inputs: dict[str, str] = {}
    """Hashes of what several tasks share, such as a snapshot, by name."""
    session: str | None = None
    """Tasks with the same key are played in turn inside one `Adapter.session`."""
    features: tuple[Feature, ...] = since_format_2(())
    """What it needs of an adapter. One that lacks any is refused before anything is spent."""
    roles: tuple[str, ...] = since_format_2(())
    """The models that its environment asks, such as `user`. The run names a player for each."""


class Limits(Record):
    """What one step may use. None is no limit."""

    seconds: float | None = Field(default=None, gt=0)
    calls: int | None = Field(default=None, ge=0)


class Brief(Record):
    """All that an agent is told about one step of an episode."""

    text: str
    """Instructions for a model."""
    data: Json = None
    """The same facts for a program, in a shape that the family documents."""
    workspace: Path | None = None
    deliver_with: str | None = None
    """The tool whose acceptance ends the step, or None when the final answer is the result."""
    limits: Limits = Limits(seconds=1800, calls=1000)
    system: str | None = since_format_2(None)
    """A system prompt. An agent that has no place for one gets it before `text`."""
    images: tuple[Image, ...] = since_format_2(())


class Reply(Record):
    """A tool's answer. With `error` or `denied`, `data` says what the agent can do about it."""

    status: Literal["ok", "error", "denied"] = "ok"
    data: Json = None
    images: tuple[Image, ...] = since_format_2(())


class Call(Record):
    """One tool call and its reply."""

    name: str
    arguments: Json
    """As the agent sent them: their text, if that is not strict JSON."""
    reply: Reply
    seconds: float
    """When the reply came, counted from the start of the step."""


class Exchange(Record):
    """What the agent said in a conversation, and what the environment answered."""

    said: str
    heard: str | None
    """None if the environment ended the conversation."""
    after_calls: int
    """How many of the step's tool calls came before it."""
    seconds: float


class Usage(Record):
    """What a model consumed. None means unknown, never zero, and stays unknown in a sum."""

    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None
    """In US dollars."""
    models: tuple[str, ...] = ()
    """The names that the provider returned."""

    def __add__(self, other: Self | None) -> Self:
        if other is None:
            return self
        totals: dict[str, Json] = {"models": tuple(sorted({*self.models, *other.models}))}
        for name in type(self).model_fields.keys() - {"models"}:
            mine, theirs = getattr(self, name), getattr(other, name)
            totals[name] = None if mine is None or theirs is None else mine + theirs
        return type(self)(**totals)

    __radd__ = __add__


def total(usages: Iterable[Usage | None]) -> Usage | None:
    known = [usage for usage in usages if usage is not None]
    return sum(known[1:], known[0]) if known else None


class Failure(Record):
    """Why an episode scored 0 whatever its metrics."""

    status: Literal["agent_failure", "infrastructure_error"]
    kind: str
    message: str
    in_play: bool = True
    """False if the episode was played to its end, and judging or measuring failed."""

    @property
    def gist(self) -> str:
        """The message on one short line. Of a program's output, the end says the most."""
        first, *rest = self.message.strip().splitlines() or [""]
        ends = (first, *rest[-1:])
        return " ... ".join(shorten(line.strip(), _GIST_CHARACTERS) for line in ends)


class StepTrace(Record):
    """What happened in one step."""

    calls: tuple[Call, ...] = ()
    answer: Json = None
    messages: tuple[Json, ...] = ()
    """The adapter's own transcript, for readers. Scores do not depend on it."""
    usage: Usage | None = None
    timings: dict[str, float] = {}
    failure: Failure | None = None
    exchanges: tuple[Exchange, ...] = since_format_2(())
    images: tuple[Image, ...] = since_format_2(())
    """Those of the brief."""
    prompt: str | None = since_format_2(None)
    """What the agent was told, whichever adapter played: `Step.user_prompt`."""
    system: str | None = since_format_2(None)
    logged_before: tuple[int, ...] = since_format_2(())
    """For each call and exchange in turn, how many of `messages` came before it."""


class Verdict(Record):
    """One judge's answer to one of the family's questions."""

    question: str
    question_digest: str
    judge: str
    step: StepTrace


class RoleAnswer(Record):
    """What a role's player answered when the environment asked it."""

    role: str
    question_digest: str
    step: StepTrace


class Trace(Record):
    """All that was not deterministic in an episode. A failed step is the last one."""

    steps: tuple[StepTrace, ...] = ()
    verdicts: tuple[Verdict, ...] = ()
    roles: tuple[RoleAnswer, ...] = since_format_2(())
    state: Json = since_format_2(None)
    """What `LiveEnvironment.finish` found. The agent never sees it."""
    repeatable: bool = since_format_2(True)
    """If false, `reproduce` scores this record again and does not replay it."""
    derived: Json = since_format_2(None)
    """What `TaskFamily.derived_data` worked out from the rest."""

    @property
    def calls(self) -> tuple[Call, ...]:
        return tuple(call for step in self.steps for call in step.calls)

    @property
    def answer(self) -> Json:
        """The last step's final answer."""
        return self.steps[-1].answer if self.steps else None

    @property
    def failure(self) -> Failure | None:
        """Why playing stopped early, if it did."""
        return self.steps[-1].failure if self.steps else None


def images_in(trace: Trace) -> Iterator[Image]:
    helpers: list[Verdict | RoleAnswer] = [*trace.verdicts, *trace.roles]
    for step in (*trace.steps, *(each.step for each in helpers)):
        yield from step.images
        for call in step.calls:
            yield from call.reply.images


class Result(Record):
    """How one episode ended: a row of a report."""

    task: str
    repeat: int
    status: Status
    score: float
    passed: bool
    metrics: Metrics
    failure: Failure | None = None
    retried_after: tuple[str, ...] = since_format_2(())
    """The kind of each infrastructure error that cut short an earlier attempt to play it."""
    mistakes: tuple[str, ...] = since_format_2(())
    """How the result differs from the truth, in the family's words. None on the test split."""


_RESULT_FIELDS = set(Result.model_fields)


def compact(result: Result) -> Result:
    """Drop any trace, and share the set of field names, which is a third of a result's memory."""
    fields = {name: getattr(result, name) for name in _RESULT_FIELDS}
    return Result.model_construct(_RESULT_FIELDS, **fields)


class Episode(Result):
    """A result with its trace: a line of the journal."""

    format: int = 1
    manifest_digest: str
    attempt: int
    seed: int
    seconds: float
    usage: Usage | None = None
    """What this attempt spent on the agent: nothing, if it only judged a stored trace."""
    trace: Trace
    role_usage: dict[str, Usage] = since_format_2({})
    """What this attempt spent on each role."""
    judge_usage: Usage | None = since_format_2(None)
    """What all attempts spent on judges, if that is more than the verdicts show."""


def spent_on_judges(episode: Episode) -> Usage | None:
    return episode.judge_usage or total(verdict.step.usage for verdict in episode.trace.verdicts)


class Provenance(Record):
    """What an adapter pins in the manifest. `resume` refuses to go on if any of it has changed."""

    model: str | None = None
    argument: str | None = None
    """The argument in a form that works from any folder, such as an absolute path."""
    pins: dict[str, Json] = {}
    """Hashes and versions of whatever else decides how it plays. Never a secret."""


class Check(Record):
    """The outcome of one of a family's checks on its corpus."""

    name: str
    subject: str
    outcome: Literal["passed", "failed", "skipped"]
    detail: str = ""
