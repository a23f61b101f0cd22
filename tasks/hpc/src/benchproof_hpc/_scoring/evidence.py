"""Whether the replies that an agent got hold the facts that its answer needs."""

from collections.abc import Iterable, Iterator

from benchproof import Call, Json
from benchproof_hpc._format.snapshot import Row
from benchproof_hpc._format.spec import Evidence
from benchproof_hpc._tools.methods import tool_of


def is_retrieved(evidence: Evidence, calls: Iterable[Call]) -> bool:
    return any(_shows(call, evidence) for call in calls)


def _shows(call: Call, evidence: Evidence) -> bool:
    reply = call.reply
    if reply.status == "denied":
        # A denial cites its rule, and so is evidence of the policy.
        about_policy = tool_of(evidence.call) == "rbac"
        return about_policy and bool(evidence.text) and evidence.text in str(reply.data)
    if reply.status != "ok":
        return False
    if evidence.record:
        return any(_has(record, evidence.record) for record in _records(reply.data, {}))
    if tool_of(call.name) != tool_of(evidence.call):
        return False
    if evidence.text:
        texts = (value for record in _records(reply.data, {}) for value in record.values())
        return any(isinstance(text, str) and evidence.text in text for text in texts)
    asked = call.arguments if isinstance(call.arguments, dict) else {}
    shared = (_has(asked, {name: value}) for name, value in evidence.arguments.items())
    return any(shared) if evidence.arguments else call.name == evidence.call


def _has(record: Row, wanted: Row) -> bool:
    return all(
        name in record and (record[name] == value or str(record[name]) == str(value))
        for name, value in wanted.items()
    )


def _records(data: Json, outer: Row) -> Iterator[Row]:
    """Yield every record with the fields of those around it, as a node's name is of its metrics."""
    if isinstance(data, list):
        for item in data:
            yield from _records(item, outer)
    elif isinstance(data, dict):
        record = outer | data
        yield record
        for value in data.values():
            if isinstance(value, list | dict):
                yield from _records(value, record)
