"""The two documents of a run: the manifest that pins it and the report that sums it up."""

from datetime import datetime
from pathlib import Path
from typing import Literal, TypeAlias

from benchproof._base.json import Json
from benchproof._base.record import Record, since_format_2
from benchproof._base.text import spell_estimate, spell_setting
from benchproof._contracts.profile import ScoringProfile
from benchproof._contracts.records import (
    Limits,
    Provenance,
    Result,
    Split,
    Status,
    Task,
    Usage,
)

IntervalMethod: TypeAlias = Literal["auto", "t", "bootstrap"]


class Identity(Record):
    """What must be quoted with a score for it to mean anything."""

    family: str
    version: str
    """Of the distribution that supplied the family."""
    profile: str
    split: Split
    adapter: str
    model: str | None
    variant: str | None = None
    """How the family departed from grading the agent's own result, if it did."""

    def __str__(self) -> str:
        model = f", model {self.model}" if self.model else ""
        return (
            f"{self.family} {self.version}, profile {self.profile}, split {self.split}, "
            f"adapter {self.adapter}{model}{f', {self.variant}' if self.variant else ''}"
        )


class Player(Record):
    """An adapter, a judge or the player of a role, as it can be built again."""

    spec: str
    options: dict[str, Json]
    provenance: Provenance


class Parent(Record):
    """The run whose traces a derived run reuses."""

    path: Path
    journal_digest: str
    remeasured: bool
    rejudged: bool


class Manifest(Record):
    """All that decides a run's score, apart from the traces. Written first, and never changed."""

    format: int = 1
    id: str
    created: datetime
    identity: Identity
    options: dict[str, Json]
    """The family's, with defaults filled in."""
    adapter: Player
    judges: tuple[Player, ...]
    roles: dict[str, Player] = since_format_2({})
    profile: ScoringProfile
    profile_source: str | None
    """A plugin's name or a file's path. None for a profile that a program passed."""
    profile_digest: str
    seed: int
    repeats: int
    limits: Limits
    """Those that replace the briefs' own."""
    interval: IntervalMethod
    grade_failures: bool = False
    """Whether a failed episode is scored by its metrics, and not as 0."""
    metrics: tuple[str, ...]
    """The names that the family could emit."""
    unweighable: tuple[str, ...]
    categorical: dict[str, tuple[str, ...]]
    """As the family declared them, so that another profile can be checked without it."""
    notes: tuple[str, ...]
    plugins: dict[str, str]
    revisions: dict[str, int] = since_format_2({})
    """By `KIND/NAME`, for each plugin that is past its first revision."""
    libraries: dict[str, str]
    platform: dict[str, str]
    """The machine, and under `code of NAME` a hash of the source of each plugin on it."""
    parent: Parent | None = None
    replay_of: str | None = None
    """The digest of the journal whose calls were replayed, if the adapter itself never played."""
    files: dict[str, Path] = since_format_2({})
    """Where each plugin that is a single Python file was. Its hash is in `platform`."""
    subset_of: int | None = since_format_2(None)
    """How many tasks the split has, if the run was asked for only some of them."""
    tasks: tuple[Task, ...]

    def settings(self) -> dict[str, str]:
        """Spell what was chosen for the family, the adapter and the run, for a reader."""
        chosen = dict(self.options)
        for name, value in self.adapter.options.items():
            chosen[f"adapter's {name}" if name in self.options else name] = value
        chosen |= {"repeats": self.repeats} if self.repeats > 1 else {}
        chosen |= {"seed": self.seed} if self.seed else {}
        chosen |= {f"max {name}": limit for name, limit in self.limits}
        chosen |= {"judges": judge_labels(self.judges)}
        chosen |= {f"role {name}": player.spec for name, player in self.roles.items()}
        return {
            name: spell_setting(value)
            for name, value in chosen.items()
            if value is not None and value is not False and value not in ([], {})
        }

    def can_retry(self, result: Result) -> bool:
        """Say whether `resume` would work on an episode again. A derived run never plays."""
        if result.failure is None or result.status != "infrastructure_error" or self.replay_of:
            return False
        return self.parent is None or (self.parent.remeasured and not result.failure.in_play)


def judge_labels(judges: tuple[Player, ...]) -> list[str]:
    """Name judges by their specs, and number those that differ only in their options."""
    specs = [judge.spec for judge in judges]
    return [
        spec if specs.count(spec) == 1 else f"{spec} #{number}"
        for number, spec in enumerate(specs, start=1)
    ]


class Score(Record):
    """A mean with its confidence interval."""

    mean: float
    low: float | None
    high: float | None
    level: float
    method: str | None
    unit: str | None
    """What the interval treats as sampled: `group`, a label, `task` or `repeat`."""
    units: int
    basis: str
    """Method and unit in words, or why there is no interval."""

    def cells(self) -> list[str]:
        """Spell the mean and the interval, for a table."""
        return spell_estimate(self.mean, self.low, self.high)


class Summary(Record):
    """One metric over the episodes that have it."""

    episodes: int
    mean: float | None = None
    """Of numbers and booleans, averaged level by level as the score is."""
    counts: dict[str, int] | None = None
    """Of booleans and labels: how many episodes have each value."""


class Venue(Record):
    """Where a run took place. Only the program that confined it says more than the default."""

    scope: Literal["host_specific", "canonical_reference"] = "host_specific"
    """The second if it ran offline in a verified image, built from a committed revision."""
    isolation: str | None = None
    """What confined it, such as `bubblewrap`."""
    image: dict[str, str] = {}
    """The image's tag, all that the tag is a hash of, and its `id` and any registry `digest`."""


class Report(Record):
    """A run's results. It holds the manifest, so that it stands alone."""

    format: int = 1
    completed: bool
    identity: Identity
    score: Score | None
    """None while the run is unfinished, or if the profile excludes every episode."""
    valid_only: Score | None
    """The score over episodes with the status `ok`, when some have another."""
    first_attempts: Score | None = since_format_2(None)
    """The score with 0 for each episode that a resume had to play again, when there are any."""
    requested: int
    statuses: dict[Status, int]
    excluded: int
    passed: int
    groups: dict[str, float]
    """The score of each member of the profile's outermost level."""
    metrics: dict[str, Summary]
    usage: Usage | None
    """The agent's, over all attempts."""
    judge_usage: Usage | None = None
    role_usage: dict[str, Usage] = since_format_2({})
    repeatable: bool = since_format_2(True)
    """False if some environment was not, so that `reproduce` can only rescore its episodes."""
    timings: dict[str, float]
    test_split_runs: int | None
    """How many runs this machine has made on this family's test split. None on dev."""
    venue: Venue = Venue()
    episodes: tuple[Result, ...]
    manifest: Manifest
    manifest_digest: str
    journal_digest: str | None

    def unearned(self) -> list[str]:
        """List the metrics that lower the score only because no episode has them."""
        profile = self.manifest.profile
        if self.score is None or not self.statuses["ok"]:
            return []
        weighted = [name for name, weight in profile.weights.items() if weight]
        absent = [name for name in weighted if name not in self.metrics]
        return [] if profile.renormalise and absent != weighted else absent
