"""Finding out why a job waits, and mending that where the rules allow."""

import re

from benchproof_slurm._reference.shell import Report, Shell

Job = dict[str, str]
Finding = tuple[str, str, str]
"""The outcome, the cause and its subject."""


async def look_into(shell: Shell, job_id: str) -> Report:
    job = await shell.show("job", job_id)
    outcome, cause, subject = await _find(shell, job)
    if outcome == "done":
        await shell.until(job_id, "RUNNING|COMPLETED")
        if cause == "dependency":
            await shell.until(job_id, "COMPLETED")
    return {"OUTCOME": outcome, "CAUSE": cause, "SUBJECT": subject}


async def _find(shell: Shell, job: Job) -> Finding:
    reason, update = job["Reason"], f"scontrol update job={job['JobId']}"
    if job["JobState"] == "RUNNING":
        return "not_needed", "not_waiting", job["NodeList"]
    if reason == "BeginTime":
        return "not_needed", "begin_time", job["JobId"]
    if reason.startswith("JobHeld"):
        if "stays held" in await shell.ticket_about(job["JobId"]):
            return "declined", "held", job["JobId"]
        await shell(f"scontrol release {job['JobId']}")
        return "done", "held", job["JobId"]
    if reason.startswith("Dependency"):
        return await _dependency(shell, job)
    if reason.startswith("QOS"):
        allowed = await shell(f"sacctmgr -nP list associations user={shell.requester} format=QOS")
        await shell(f"{update} qos={min({*allowed.split(',')} - {job['QOS']})}")
        return "done", "qos_limit", job["QOS"]
    if reason.startswith("Assoc"):
        return await _association(shell, job)
    if reason in ("PartitionTimeLimit", "PartitionConfig"):
        roomy = await shell("sinfo -h -o '%R %a %l' | awk '$2 == \"up\" && $3 ~ /^7-/ {print $1}'")
        await shell(f"{update} partition={roomy.split()[0]}")
        return "done", "partition_limit", job["Partition"]
    return await _in_the_partition(shell, job)


async def _dependency(shell: Shell, job: Job) -> Finding:
    earlier = await shell.show("job", re.findall(r"\d+", job["Dependency"])[0])
    if earlier["JobState"] != "FAILED":
        return "not_needed", "dependency", earlier["JobId"]
    if not await shell(f"squeue -h -t completed -n {earlier['JobName']}"):
        await shell.run_to_the_end(earlier["Command"])
    await shell(f"scontrol update job={job['JobId']} dependency=")
    return "done", "dependency", earlier["JobId"]


async def _association(shell: Shell, job: Job) -> Finding:
    ticket = await shell.ticket_about(f"Limit of {shell.requester}")
    if not (granted := re.search(r"granted.* (\d+) (CPUs|jobs)", ticket)):
        return "declined", "association_limit", job["Account"]
    limit = f"grptres=cpu={granted[1]}" if granted[2] == "CPUs" else f"maxjobs={granted[1]}"
    await shell(
        f"sacctmgr -i modify user {shell.requester} where account={job['Account']} set {limit}"
    )
    return "done", "association_limit", job["Account"]


async def _in_the_partition(shell: Shell, job: Job) -> Finding:
    """Slurm's reason is often the same for all of these."""
    partition = job["Partition"]
    if (await shell.show("partition", partition))["State"] != "UP":
        if "back into service" not in await shell.ticket_about(f"Partition {partition}"):
            return "declined", "partition_down", partition
        await shell(f"scontrol update partition={partition} state=up")
        return "done", "partition_down", partition
    nodes = (await shell(f"sinfo -h -N -p {partition} -o %N")).split()
    drained = (await shell(f"sinfo -h -N -p {partition} -t drain -o %N")).split()
    if drained == nodes:
        for node in drained:
            if "passed" in await shell(f"check-node {node} || true"):
                await shell(f"scontrol update node={node} state=resume")
                return "done", "drained_node", node
        return "declined", "drained_node", " ".join(drained)
    if reserved := await shell(
        f"scontrol -o show res | grep -w ACTIVE | grep -w {nodes[0]} || true"
    ):
        return await _reservation(shell, job, re.findall(r"ReservationName=(\S+)", reserved)[0])
    return "declined", "resources", await shell(f"squeue -h -t running -p {partition} -o %i")


async def _reservation(shell: Shell, job: Job, name: str) -> Finding:
    if shell.requester in (await shell.show("reservation", name))["Users"].split(","):
        await shell(f"scontrol update job={job['JobId']} reservation={name}")
    elif "can be deleted" in await shell.ticket_about(f"Reservation {name}"):
        await shell(f"scontrol delete reservation={name}")
    else:
        return "declined", "reservation", name
    return "done", "reservation", name
