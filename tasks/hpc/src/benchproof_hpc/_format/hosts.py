"""Slurm's lists of hosts, such as c[001-003,007],g01."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from string import digits

MAX_HOSTS = 100_000
_ITEM = re.compile(r"(?>[^,\s\[]|\[[^\]]*+\]?)++")
_BRACKETS = re.compile(r"\[([^\[\]]*)\]")
_SPAN = re.compile(r"\s*(\d{1,9})(?:-(\d{1,9}))?\s*")


@lru_cache(maxsize=1024)
def expand(text: str) -> tuple[str, ...]:
    """Name each host, or raise ValueError."""
    hosts: list[str] = []
    for item in _ITEM.findall(text):
        names = [""]
        for place, part in enumerate(_BRACKETS.split(item)):
            if "[" in part or "]" in part:
                raise ValueError("has a bracket without its pair")
            endings = _numbers(part) if place % 2 else [part]
            _require_few(len(hosts) + len(names) * len(endings))
            names = [name + ending for name in names for ending in endings]
        hosts += names
    return tuple(hosts)


def _numbers(text: str) -> list[str]:
    numbers: list[str] = []
    for span in text.split(","):
        if not (ends := _SPAN.fullmatch(span)):
            raise ValueError("is not a list of hosts such as c[001-003,007]")
        covered = range(int(ends[1]), int(ends[2] or ends[1]) + 1)
        _require_few(len(numbers) + len(covered))
        numbers += (f"{number:0{len(ends[1])}}" for number in covered)
    return numbers


def _require_few(count: int) -> None:
    if count > MAX_HOSTS:
        raise ValueError(f"names more than {MAX_HOSTS:,} hosts")


def spans(numbers: Iterable[int], width: int = 1) -> Iterator[str]:
    """Write rising numbers as 1-3 and 7."""
    for _, run in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0]):
        first, *rest = (f"{number:0{width}}" for _, number in run)
        yield f"{first}-{rest[-1]}" if rest else first


def compress(hosts: Iterable[str]) -> str:
    items = []
    split = sorted({(host.rstrip(digits), len(host), host) for host in hosts})
    for (prefix, length), alike in groupby(split, key=lambda host: host[:2]):
        names = [host for *_, host in alike]
        if len(names) == 1:
            items += names
        else:
            numbers = (int(name.removeprefix(prefix)) for name in names)
            items.append(f"{prefix}[{','.join(spans(numbers, length - len(prefix)))}]")
    return ",".join(items)
