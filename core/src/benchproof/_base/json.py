"""Strict JSON in, canonical JSON out, and validation errors in plain words."""

import difflib
import hashlib
import json
import math
import tomllib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from pydantic import BaseModel, ValidationError

from benchproof._base.errors import UsageError
from benchproof._base.secrets import without_secrets

Json: TypeAlias = Any
"""Any value that JSON can hold."""

Model = TypeVar("Model", bound=BaseModel)

MAX_DEPTH = 64
MEBIBYTE = 1 << 20
_TOO_DEEP = f"values are nested more than {MAX_DEPTH} deep"
_PROBLEMS_SHOWN = 5


def _from_numpy(value: Any) -> Json:
    if not hasattr(value, "tolist"):
        raise TypeError(f"JSON cannot hold a {type(value).__name__}")
    return value.tolist()


encode = json.JSONEncoder(ensure_ascii=False, default=_from_numpy).encode


def parse_json(text: str | bytes) -> Json:
    """Parse JSON, raising ValueError for duplicate keys, NaN, infinities and deep nesting."""
    try:
        value = json.loads(text, object_pairs_hook=_refuse_duplicates)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise ValueError(f"not valid JSON: {error.msg} at {where}") from None
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    _check_values(value, ())
    return value


def _refuse_duplicates(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        [(repeated, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"duplicate key {shorten(repeated)!r}: give each key once")
    return mapping


def _check_values(value: Json, path: tuple[str | int, ...]) -> None:
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"{_dotted(path)}: {json.dumps(value)} is not a finite number")
    if isinstance(value, dict | list):
        if len(path) >= MAX_DEPTH:
            raise ValueError(_TOO_DEEP)
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            _check_values(item, (*path, key))


def storable(value: Json) -> Json:
    """Copy a plugin's value as it will read back from the journal."""
    if value is None or (type(value) is str and value.isascii()):
        return value
    # Models do emit half of a surrogate pair, which UTF-8 cannot hold.
    text = encode(value).encode(errors="replace").decode()
    suspect = "NaN" in text or "Infinity" in text or text.count("{") + text.count("[") > MAX_DEPTH
    return parse_json(text) if suspect else json.loads(text)


def digest(value: Json | bytes | Path) -> str:
    """Return the SHA-256 of bytes, of a file, or of a JSON value whatever the order of its keys."""
    if isinstance(value, Path):
        with value.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    if not isinstance(value, bytes):
        value = json.dumps(value, sort_keys=True, separators=(",", ":"), allow_nan=False).encode()
    return hashlib.sha256(value).hexdigest()


def read_bytes(path: Path, *, max_mebibytes: int) -> bytes:
    """Read a user's file, or raise a UsageError that names it."""
    try:
        if path.stat().st_size > max_mebibytes * MEBIBYTE:
            raise UsageError(f"{path}: larger than the limit of {max_mebibytes} MiB.")
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}.") from error


def read_json(path: Path, model: type[Model], *, max_mebibytes: int = 16) -> Model:
    """Read a JSON file into a pydantic model, or raise a UsageError naming file and cause."""
    content = read_bytes(path, max_mebibytes=max_mebibytes)
    try:
        return model.model_validate(parse_json(content))
    except ValueError as error:
        raise UsageError(f"{path}: {explain(error)}{_guess(error, model)}") from error


def read_toml(path: Path, model: type[Model]) -> Model:
    """Read a TOML file of up to 1 MiB as `read_json` reads JSON."""
    content = read_bytes(path, max_mebibytes=1)
    try:
        return model.model_validate(tomllib.loads(content.decode("utf-8-sig")))
    except UnicodeDecodeError as error:
        raise UsageError(f"{path}: not UTF-8, which TOML requires. Save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path}: not valid TOML: {error}.") from error
    except RecursionError as error:
        raise UsageError(f"{path}: values are nested too deeply.") from error
    except ValueError as error:
        raise UsageError(f"{path}: {explain(error)}{_guess(error, model)}") from error


def _guess(error: ValueError, model: type[BaseModel]) -> str:
    for problem in error.errors() if isinstance(error, ValidationError) else ():
        if problem["type"] == "extra_forbidden" and len(problem["loc"]) == 1:
            names = [field.alias or name for name, field in model.model_fields.items()]
            if close := difflib.get_close_matches(shorten(str(problem["loc"][0])).lower(), names):
                return f". Did you mean {close[0]!r}?"
    return ""


def explain(error: ValueError) -> str:
    """Say on one line what is wrong with some input."""
    if not isinstance(error, ValidationError):
        return str(error)
    problems = []
    for problem in error.errors(include_url=False)[:_PROBLEMS_SHOWN]:
        message = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "model_type":
            message = "Input should be an object"
        elif problem["type"] == "extra_forbidden":
            message = "unknown name"
        elif problem["type"] != "value_error" and isinstance(problem["input"], str | int | float):
            message += f", got {shorten(json.dumps(problem['input']))}"
        if problem["loc"]:
            message = f"{_dotted(problem['loc'])}: {message}"
        problems.append(message)
    if error.error_count() > _PROBLEMS_SHOWN:
        problems.append(f"and {error.error_count() - _PROBLEMS_SHOWN} more")
    return "; ".join(problems)


def shorten(text: str, length: int = 60) -> str:
    if len(text) > length:
        # Cut first, the front of a key would no longer be recognised.
        text = without_secrets(text)
    return text if len(text) <= length else text[: length - 3] + "..."


def _dotted(path: Sequence[str | int]) -> str:
    return ".".join(shorten(str(part)) for part in path) or "value"
