"""Values as Slurm prints them. Each function raises ValueError with what the value is not."""

import re
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from itertools import product

from benchproof_hpc._format.hosts import expand
from benchproof_hpc._format.times import moment, seconds, stamp

JOB_ID = re.compile(r"\d+(?:[_+](?:\d+|\[[\d,%:.-]+\]?))?")
STATES = (
    *("BOOT_FAIL", "CANCELLED", "COMPLETED", "COMPLETING", "DEADLINE", "FAILED", "NODE_FAIL"),
    *("OUT_OF_MEMORY", "PENDING", "PREEMPTED", "REQUEUED", "RESIZING", "REVOKED", "RUNNING"),
    *("SUSPENDED", "TIMEOUT"),
)
_SIZE = re.compile(r"(\d{1,18}(?:[.,]\d+)?)([kmgtp]?)[nc]?", re.IGNORECASE)
_COUNT = re.compile(r"(\d{1,9}(?:\.\d+)?(?:e\+?0?\d)?)(k?)", re.IGNORECASE)
_SAVED_DAYS = ("%Y/%m/%d", "%d.%m.%Y", "%d %b %Y")


def state(cell: str) -> str:
    # "CANCELLED by 1234" names a user.
    word = re.split(r"\s+b(?:y\b|\+)", cell, flags=re.IGNORECASE)[0].upper().rstrip("+ ")
    meant = [each for each in STATES if each.startswith(word)]
    return meant[0] if cell.endswith("+") and len(meant) == 1 else word


def time(cell: str, zone: tzinfo) -> str:
    if re.fullmatch(r"\d{9,10}", cell):
        return stamp(datetime.fromtimestamp(int(cell), UTC))
    with suppress(ValueError):
        return stamp(moment(cell, zone))
    for day, hour in product(_SAVED_DAYS, ("%H:%M:%S", "%H:%M")):
        with suppress(ValueError):
            return stamp(moment(datetime.strptime(cell, f"{day} {hour}").isoformat(), zone))
    if re.match(r"\d\d?/\d\d?\b", cell):
        raise ValueError("may have day or month first: write times as 2026-02-10T14:00:00")
    raise ValueError("is not a time such as 2026-02-10T14:00:00")


def duration(cell: str) -> float:
    bare = re.fullmatch(r"\d{1,12}(?:\.\d+)?", cell)
    total = float(cell) if bare else seconds(cell.replace(",", "."))
    if total is None:
        raise ValueError("is not a duration such as 1-02:30:00")
    return total


def count(cell: str) -> int:
    if match := _COUNT.fullmatch(cell):
        return round(float(match[1]) * (1024 if match[2] else 1))
    raise ValueError("is not a count")


def mebibytes(cell: str) -> float:
    if match := _SIZE.fullmatch(cell):
        power = " kmgtp".index(match[2].lower() or " ")
        return round(float(match[1].replace(",", ".")) * 1024.0 ** (power - 2), 1)
    raise ValueError("is not a size such as 2048K")


def exit_code(cell: str) -> str:
    # A spreadsheet takes 0:9 for a time of day, and saves 00:09:00.
    if match := re.fullmatch(r"(\d{1,3}):(\d{1,3})(?::00)?", cell):
        return f"{int(match[1])}:{int(match[2])}"
    raise ValueError("is not an exit code such as 1:0")


def hosts(cell: str) -> str:
    expand(cell)
    return cell


def tres(cell: str) -> dict[str, str]:
    """Read trackable resources, as in cpu=4,mem=8G,gres/gpu=1."""
    pairs = [part.partition("=") for part in cell.casefold().split(",")]
    if not all(equals for _, equals, _ in pairs):
        raise ValueError("is not a list such as cpu=4,mem=8G")
    return {name.strip(): amount.strip() for name, _, amount in pairs}


def gpus(resources: dict[str, str]) -> int:
    """A site may track GPUs as a whole, by type, or both."""
    typed = (amount for name, amount in resources.items() if name.startswith("gres/gpu:"))
    return count(resources["gres/gpu"]) if "gres/gpu" in resources else sum(map(count, typed))
