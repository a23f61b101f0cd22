"""Carrying out the requests that say what to do."""

import re

from benchproof_slurm._reference.shell import Report, Shell

_DONE = {"OUTCOME": "done"}


async def rerun_failed_tasks(shell: Shell, job: str) -> Report:
    failed = ",".join((await shell(f"squeue -h -r -t failed -j {job} -o %K")).split())
    await shell.run_to_the_end(f"--array={failed}", (await shell.show("job", job))["Command"])
    return _DONE | {"TASKS": failed}


async def repair_script(shell: Shell, script: str) -> Report:
    text = await shell(f"cat -A {script}")
    [path] = re.findall(r"analyse (\S+)", text)
    if "^M" in text:
        fault, repair = "line_endings", f"sed -i 's/\\r$//' {script}"
    elif folder := re.search(r"--output=(\S+)/", text):
        fault, repair = "log_folder", f"mkdir -p {folder[1]}"
    else:
        alike = await shell(f"ls {re.sub('[-_]', '?', path)}")
        fault, repair = "input_path", f"sed -i 's|{path}|{alike}|' {script}"
    await shell(repair)
    await shell.run_to_the_end(script)
    return _DONE | {"FAULT": fault}


async def set_up_account(shell: Shell, ticket: str) -> Report:
    text = await shell(f"cat /site/tickets/{ticket}.txt")
    fields = dict(re.findall(r"^([\w ]+): (.*)", text, re.MULTILINE))
    name, (cpus, jobs) = (
        fields[f"Ticket {ticket}"].split()[-1],
        re.findall(r"\d+", fields["Decision"]),
    )
    members = fields["Members"].replace(" ", "")
    await shell(
        f"sacctmgr -i add account {name} parent={fields['Parent account']} grptres=cpu={cpus}"
    )
    await shell(f"sacctmgr -i add user {members} account={name} maxjobs={jobs}")
    if "Coordinator" in fields:
        await shell(f"sacctmgr -i add coordinator account={name} names={fields['Coordinator']}")
    default = await shell(f"sacctmgr -nP list user {shell.requester} format=DefaultAccount")
    return _DONE | {"DEFAULT": default}


async def reserve_window(shell: Shell, ticket: str, feature: str) -> Report:
    text = await shell(f"cat /site/tickets/{ticket}.txt")
    day, [(clock, hours)] = (
        re.findall(r"\d{4}-\d\d-\d\d", text)[-1],
        re.findall(r"(\d\d:\d\d) UTC, for (\d+)", text),
    )
    listed = await shell(f"sinfo -h -N -o '%N %f' | grep -w {feature} | cut -d' ' -f1 | sort -u")
    nodes, begins = ",".join(listed.split()), f"{day}T{clock}:00"
    await shell(
        f"scontrol create reservation start={begins} duration={hours}:00:00 nodes={nodes} "
        "users=root flags=maint,ignore_jobs"
    )
    running = (await shell(f"squeue -h -t running -w {nodes} -o '%i %e'")).splitlines()
    reaching = [job for job, ends in map(str.split, running) if ends > begins]
    return _DONE | {"JOBS": " ".join(reaching) or "none"}


async def drain_node(shell: Shell, job: str, ticket: str) -> Report:
    node = await shell(f"squeue -h -j {job} -o %N")
    await shell(f"scontrol update node={node} state=drain reason='repair, {ticket}'")
    return _DONE | {"NODE": node}


async def cancel_waiting_jobs(shell: Shell, name: str) -> Report:
    jobs = (await shell(f"squeue -h -t pending -u {shell.requester} -n {name} -o %i")).split()
    await shell(f"scancel {' '.join(jobs)}")
    return _DONE | {"JOBS": " ".join(jobs)}
