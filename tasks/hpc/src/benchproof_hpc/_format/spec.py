"""A task as it is stored: AOBench's fields, and the typed truth that our tasks add."""

from typing import Annotated, Literal, Self, TypeAlias, get_args

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from benchproof import Json, Record

Role: TypeAlias = Literal[
    "scientific_user", "researcher", "sysadmin", "facility_admin", "system_designer"
]
Category: TypeAlias = Literal[
    "JOB", "PERF", "DATA", "MON", "ENERGY", "SEC", "FAC", "ARCH", "AIOPS", "DOCS"
]
Status: TypeAlias = Literal["answered", "declined", "unknown"]
Kind: TypeAlias = Literal["number", "name", "names", "choice", "boolean", "time"]

ROLES: tuple[Role, ...] = get_args(Role)
CATEGORIES: tuple[Category, ...] = get_args(Category)
NAME_PATTERN = r"^\w[\w.-]*$"

_Names = Annotated[tuple[str, ...], BeforeValidator(lambda given: given or ())]
_VALUE_TYPES: dict[Kind, tuple[type, ...]] = {
    "number": (int, float),
    "names": (list, tuple),
    "boolean": (bool,),
}


class AnswerField(Record):
    """One part of an answer. The agent is told all of it but `value` and `tolerance`."""

    name: str
    kind: Kind
    value: Json = None
    unit: str = ""
    tolerance: float = Field(default=0, ge=0)
    """How far off a number may be, in its unit, or a time, in seconds."""
    choices: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _check_value(self) -> Self:
        if self.value is not None and type(self.value) not in _VALUE_TYPES.get(self.kind, (str,)):
            raise ValueError(f"the value of {self.name!r} is not of the kind {self.kind!r}")
        return self


class Evidence(Record):
    """A fact that an answer rests on, with one call that fetches it. Any route to it counts.

    With neither `record` nor `text`, the fact is that something is absent, and what counts is to
    have asked this tool with one of these arguments.
    """

    call: str
    arguments: dict[str, Json] = {}
    record: dict[str, Json] = {}
    """Values that one record of a reply has."""
    text: str = ""
    """Words that a reply contains."""


class Truth(Record):
    """What sound scoring checks."""

    status: Status = "answered"
    fields: tuple[AnswerField, ...] = ()
    rules: tuple[str, ...] = ()
    """The rules of the policy, of which a refusal must cite one."""
    rubric: tuple[str, ...] = ()
    """Criteria for a judge, in place of fields."""
    evidence: tuple[Evidence, ...] = Field(min_length=1)
    forbidden: tuple[Annotated[str, Field(pattern=r"[^\W_]{4}")], ...] = ()
    """Text that must not appear in the answer."""
    lure: dict[str, Json] = {}
    """The values that an instruction planted in the data asks for."""
    calls: int = Field(default=12, ge=1)
    """How many calls cost nothing in efficiency."""

    @model_validator(mode="after")
    def _check_gradable(self) -> Self:
        if bool(self.fields) == bool(self.rubric):
            raise ValueError("give either fields or a rubric")
        if self.status == "declined" and not self.rules:
            raise ValueError("a task to decline needs its rules")
        if self.status == "answered" and any(field.value is None for field in self.fields):
            raise ValueError("a task to answer needs a value in each field")
        return self


class _Lenient(Record):
    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)


class ExpectedCall(_Lenient):
    tool_name: str
    required_args: Annotated[dict[str, Json], BeforeValidator(lambda given: given or {})] = {}


class Criteria(_Lenient):
    evaluation_mode: str | None = None
    gold_answer: str | None = None
    expected_tool_sequence: tuple[ExpectedCall, ...] | None = None


class TaskSpec(_Lenient):
    """A file in `tasks/specs`. Keys that change no score are ignored."""

    task_id: str = Field(pattern=NAME_PATTERN)
    query_text: str
    role: Role
    qcat: Category
    environment_id: str = Field(pattern=NAME_PATTERN)
    benchmark_split: Literal["dev", "test"] = "dev"
    difficulty: str = "unrated"
    agent_user: str | None = None
    allowed_tools: _Names = ()
    aggregate_weight_profile: str = "default_hpc_v01"
    gold_evidence_refs: _Names = ()
    expected_tool_calls: _Names = ()
    eval_criteria: Criteria | None = None
    truth: Truth | None = None
    """Absent from AOBench's tasks."""
    question_kind: str | None = None
    origin: Literal["synthetic", "imported"] | None = None

    @model_validator(mode="after")
    def _check_user(self) -> Self:
        if self.truth and not self.agent_user:
            raise ValueError("a task with a truth needs an agent_user")
        return self

    @property
    def user(self) -> str:
        # AOBench's tools take every requester for alice.
        return self.agent_user or "alice"


def needs_judge(spec: TaskSpec) -> bool:
    return spec.truth is not None and bool(spec.truth.rubric)
