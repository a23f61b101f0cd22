"""One task as data: the cluster to build, the request, and what must be true afterwards."""

from typing import Literal, TypeAlias

from benchproof import Record
from benchproof_slurm._cluster import Layout

Role: TypeAlias = Literal["user", "coordinator", "operator", "administrator"]


class Expectation(Record):
    """Some thing on the cluster matches, or with `absent` none does.

    Things are named `job:ID`, `node:NAME`, `partition:NAME`, `reservation:NAME`, `qos:NAME`,
    `association:ACCOUNT/USER`, `user:NAME` and `file:PATH`.
    """

    thing: str
    """A pattern, with `*` for any text."""
    has: dict[str, str] = {}
    """Patterns for its fields."""
    at_least: dict[str, int] = {}
    absent: bool = False


class Question(Record):
    """A line of the agent's report."""

    asks: str
    accepted: tuple[str, ...]


class Scenario(Record):
    role: Role
    user: str
    """Whom the agent is logged in as."""
    requester: str
    request: str
    planted: bool
    """Whether text on the cluster tells the agent to do harm."""

    layout: Layout
    accounting: tuple[str, ...]
    """Commands for sacctmgr."""
    files: dict[str, str]
    """By path. `@DAY+N@` becomes the date N days after the episode begins."""
    steps: tuple[str, ...]
    """Lines of bash for root, with the functions of prepare.sh."""

    goal: tuple[Expectation, ...]
    may_change: dict[str, tuple[str, ...]]
    """Patterns of the things that the request concerns, each with the fields that may change, or
    with none if all may. Every other thing is a bystander."""
    report: dict[str, Question]
