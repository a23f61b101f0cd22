"""The base of every record, and how stored records grow without changing what is stored."""

import inspect
from functools import cache
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field

FORMAT_VERSION = 2
"""The newest format that this release reads. A file has the lowest one that can hold it."""

Stored = TypeVar("Stored", bound=BaseModel)


class _SignatureOnDemand:
    """Until it is built, a model would show the signature of whichever ancestor has been."""

    def __get__(self, instance: object, owner: type[BaseModel]) -> inspect.Signature:
        if instance is None and owner.model_rebuild(force=True, raise_errors=False):
            return inspect.signature(owner)
        raise AttributeError("__signature__")


class Record(BaseModel):
    """A frozen pydantic model that refuses unknown fields. Also the base for plugin options."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def __pydantic_init_subclass__(cls, **settings: Any) -> None:
        super().__pydantic_init_subclass__(**settings)
        if not cls.__pydantic_complete__:
            cls.__signature__ = _SignatureOnDemand()  # type: ignore[assignment]


def since_format_2(default: Any) -> Any:
    """Declare a field that is left out while it has its default, so that older digests hold."""
    return Field(default=default, exclude_if=lambda value: value == default)


def stamped(record: Stored) -> Stored:
    """Give a record that is about to be stored the lowest format that can hold it."""
    version = 2 if _uses_format_2(record) else 1
    same = version == getattr(record, "format", version)
    return record if same else record.model_copy(update={"format": version})


def _uses_format_2(record: BaseModel) -> bool:
    values = vars(record)
    for name, default in _newer_fields(type(record)):
        if values[name] != default:
            return True
    for value in values.values():
        for member in value if type(value) is tuple else (value,):
            # Not isinstance, which is slow for pydantic's models.
            if hasattr(member, "__pydantic_fields__") and _uses_format_2(member):
                return True
    return False


@cache
def _newer_fields(model: type[BaseModel]) -> list[tuple[str, Any]]:
    return [(name, field.default) for name, field in model.model_fields.items() if field.exclude_if]
