"""Reading nodes from the output of `scontrol show nodes` or of `sinfo`."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from benchproof import UsageError
from benchproof_hpc._format.hosts import MAX_HOSTS, expand
from benchproof_hpc._format.snapshot import Row
from benchproof_hpc._site.text import key_of, text_of

_ADVICE = "Give the output of 'scontrol show nodes', or of 'sinfo --Node --long' with its header."
_SETTING = re.compile(r"(?<!\S)(\w+)=(\S*)")
_GPUS = re.compile(r"(?:^|,)gpu(?::[^:,(]+)*?:(\d{1,6})(?=$|[,(])", re.IGNORECASE)
# Any other reason is someone's free text, which may name people.
_SLURMS_REASON = re.compile(
    r"Not responding|Kill task failed|Low RealMemory|Prolog error|Epilog error|"
    r"Node unexpectedly rebooted|gres/gpu count reported lower than configured"
)
_SHORT_STATES = {
    "alloc": "allocated",
    "comp": "completing",
    "drain": "drained",
    "drng": "draining",
    "failg": "failing",
    "futr": "future",
    "mix": "mixed",
    "plnd": "planned",
    "resv": "reserved",
    "unk": "unknown",
}


def read_nodes(path: Path) -> list[Row]:
    text, nodes = text_of(path), dict[str, Row]()
    try:
        for node in _scontrol(text) if "NodeName=" in text else _sinfo(text):
            # sinfo repeats a node for each of its partitions.
            known = nodes.setdefault(node["name"], node)
            known["partitions"] = sorted({*known["partitions"], *node["partitions"]})
            if len(nodes) > MAX_HOSTS:
                raise ValueError(f"it has more than {MAX_HOSTS:,} nodes")
    except ValueError as error:
        raise UsageError(f"{path}: {error}. {_ADVICE}") from error
    if not nodes:
        raise UsageError(f"{path}: there are no nodes in it. {_ADVICE}")
    return sorted(nodes.values(), key=lambda node: node["name"])


def _scontrol(text: str) -> Iterator[Row]:
    for block in re.split(r"^[ \t]*(?=NodeName=)", text, flags=re.MULTILINE)[1:]:
        # The first counts, as a reason or a comment further on may look like a setting.
        found = dict(reversed(_SETTING.findall(block)))
        if "State" not in found:
            raise ValueError(f"the node {found['NodeName']} has no State")
        yield _node(
            found["NodeName"],
            {
                "state": _state_of_flags(found["State"]),
                "cpus": found.get("CPUTot", ""),
                "memory": found.get("RealMemory", ""),
                "partition": found.get("Partitions", ""),
                "reason": block.partition("Reason=")[2],
                **({"availfeatures": it} if (it := found.get("AvailableFeatures")) else {}),
                **({"gres": it} if (it := found.get("Gres")) else {}),
            },
        )


def _state_of_flags(text: str) -> str:
    """Say in sinfo's one word what scontrol writes as MIXED+DRAIN."""
    base, *flags = map(str, re.findall(r"\w+", text.lower()) or ["unknown"])
    busy = base in ("allocated", "mixed") or "completing" in flags
    if "invalid_reg" in flags:
        return "inval"
    if "drain" in flags:
        return "draining" if busy else "drained"
    if "fail" in flags:
        return "failing" if busy else "fail"
    if base == "idle":
        shown = {"maintenance": "maint", "maint": "maint", "completing": "completing"}
        shown |= {"reserved": "reserved", "planned": "planned"}
        return next((word for flag, word in shown.items() if flag in flags), base)
    return base


def _sinfo(text: str) -> Iterator[Row]:
    names: list[str] = []
    for number, line in enumerate(text.split("\n"), start=1):
        barred = "|" in line and (not names or line.count("|") >= len(names) - 1)
        headings = [key_of(cell) for cell in line.split("|" if barred else None)]
        if "state" in headings and {"nodelist", "hostnames"} & {*headings}:
            names = headings
        elif names and line.strip():
            cells = line.split("|" if barred else None, len(names) - 1)
            # It is blank for a node that is in no reservation.
            filled = [it for it in names if it != "reservation" or len(cells) == len(names)]
            spills = not barred and len(cells[-1].split()) > 1 and names[-1] != "reason"
            if len(cells) != len(filled) or spills:
                raise ValueError(
                    f"line {number} does not have the {len(names)} fields of the header"
                )
            found = {name: cell.strip() for name, cell in zip(filled, cells, strict=True)}
            word = found["state"].lower().rstrip("*~#!%$@^-+")
            found["state"] = _SHORT_STATES.get(word, word)
            try:
                hosts = expand(found.get("nodelist") or found["hostnames"]) if word != "n/a" else ()
            except ValueError as error:
                raise ValueError(f"in line {number}, the list of nodes {error}") from error
            yield from (_node(host, found) for host in hosts)


def _node(name: str, found: Mapping[str, str]) -> Row:
    def listed(key: str) -> list[str]:
        cell = found.get(key, "").replace("(null)", "")
        return [each.rstrip("*") for each in cell.split(",") if each]

    def number(key: str) -> int | None:
        # sinfo writes 32+ for a group of nodes that differ.
        return int(found[key]) if re.fullmatch(r"\d{1,12}", found.get(key, "")) else None

    node: Row = {
        "name": name,
        "state": found["state"],
        "cpus": number("cpus"),
        "memory_mb": number("memory"),
        "partitions": listed("partition"),
    }
    if "availfeatures" in found:
        node["features"] = listed("availfeatures")
    if "gres" in found:
        node["gpus"] = sum(map(int, _GPUS.findall(found["gres"])))
    if (reason := found.get("reason", "").strip()) not in ("", "none"):
        known = _SLURMS_REASON.match(reason)
        node["reason"] = known[0] if known else "Set by an administrator"
    return node
