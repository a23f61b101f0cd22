"""Moments and durations as clusters write them."""

import re
from datetime import UTC, datetime, tzinfo

_DURATION = re.compile(r"(?:(\d{1,6})-)?(?:(\d{1,9}):)?(\d{1,9}):(\d\d?(?:\.\d{1,9})?)")


def moment(text: str, zone: tzinfo = UTC) -> datetime:
    """Read ISO 8601, or raise ValueError. A time that names no zone is in `zone`."""
    parsed = datetime.fromisoformat(text.strip().upper().removesuffix("UTC").strip())
    try:
        return (parsed if parsed.tzinfo else parsed.replace(tzinfo=zone)).astimezone(UTC)
    except OverflowError as error:
        raise ValueError(f"{text} is out of range") from error


def stamp(when: datetime) -> str:
    return f"{when:%Y-%m-%dT%H:%M:%S}Z"


def seconds(text: str) -> float | None:
    """Read Slurm's [[D-]H:]M:S."""
    match = _DURATION.fullmatch(text.strip())
    if match is None:
        return None
    days, hours, minutes, rest = (float(part or 0) for part in match.groups())
    return ((days * 24 + hours) * 60 + minutes) * 60 + rest


def clock(total: float) -> str:
    minutes, rest = divmod(round(total), 60)
    return f"{minutes // 60:02}:{minutes % 60:02}:{rest:02}"


def span(total: int) -> str:
    """Write a duration as Slurm does, with the days apart."""
    days = f"{total // 86400}-" if total >= 86400 else ""
    return f"{days}{total // 3600 % 24:02}:{total // 60 % 60:02}:{total % 60:02}"
