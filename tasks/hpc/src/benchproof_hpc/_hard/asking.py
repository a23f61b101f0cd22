"""What the incidents share in putting a question: its blanks, and the facts behind its answer."""

from collections.abc import Mapping, Sequence

from benchproof import Json
from benchproof_hpc._format.spec import AnswerField, Evidence
from benchproof_hpc._hard.world import Job, User, World
from benchproof_hpc._questions.asking import Draft

_CALLS = 40


def ask(
    world: World,
    kind: str,
    fields: Sequence[AnswerField],
    evidence: Sequence[Evidence],
    user: User | None = None,
    **blanks: str,
) -> Draft:
    blanks |= {"now": world.stamp(0), "user": user.name if user else ""}
    owners = [user.name] if user else []
    return Draft(kind, blanks, fields, evidence, owners=owners, calls=_CALLS)


def choice(name: str, value: str, choices: Sequence[str]) -> AnswerField:
    return AnswerField(name=name, kind="choice", value=value, choices=tuple(choices))


def listed(job: Job, **filters: Json) -> Evidence:
    """That the job was found, by default under its user and name."""
    filters = filters or {"user": job.user.name, "name": job.name}
    record = {"job_id": job.id, "state": job.state}
    return Evidence(call="slurm__query_jobs", arguments=filters, record=record)


def detailed(job: Job, **record: Json) -> Evidence:
    asked = {"job_id": job.id}
    return Evidence(call="slurm__job_details", arguments=asked, record=asked | record)


def sampled(node: str, metric: str, nodes: str = "") -> Evidence:
    arguments = {"metric_name": metric, "nodes": nodes or node}
    record = {"node_id": node, "metric_name": metric}
    return Evidence(call="telemetry__summarize", arguments=arguments, record=record)


def logged(host: str, text: str) -> Evidence:
    return Evidence(call="logs__search_system", arguments={"hosts": host}, text=text)


def printed(job: Job, **filters: str) -> Evidence:
    record = {"job_id": job.id, "output": job.output}
    filters = filters or {"job_id": job.id}
    return Evidence(call="logs__search_output", arguments=filters, record=record)


def documented(name: str) -> Evidence:
    return Evidence(call="docs__retrieve", arguments={"query": name}, record={"doc_name": name})


def shown(call: str, record: Mapping[str, Json], **arguments: Json) -> Evidence:
    return Evidence(call=call, arguments=arguments, record=dict(record))
