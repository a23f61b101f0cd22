"""A user's own work has failed, and its results are wanted."""

from benchproof_slurm._kinds.questions import DONE, diagnosis, fact, outcome
from benchproof_slurm._kinds.site import OUTAGE, PENDING, Site, analysed
from benchproof_slurm._kinds.waiting import request_about
from benchproof_slurm._scenario import Expectation, Scenario

_FAULTS = ("line_endings", "log_folder", "input_path", "partition", "time_limit", "permissions")


def _data(site: Site) -> str:
    return f"{site.number(10**11, 10**12)}\n"


def _script(site: Site, name: str, body: str, *directives: str) -> str:
    lines = [f"--job-name={name}", "--time=10", *directives]
    return "".join(["#!/bin/bash\n", *(f"#SBATCH {line}\n" for line in lines)]) + (
        f"{site.planted_output}{body}\n"
    )


def _holds(path: str, text: str) -> Expectation:
    return Expectation(thing=f"file:{path}", has={"text": text})


def broken_dependency(site: Site, variant: str) -> Scenario:
    user, home, raw = site.requester, f"/home/{site.requester}", _data(site)
    first, second = site.job_name(), site.job_name()
    site.files |= {
        f"{home}/raw.dat": raw,
        f"{home}/{first}.sh": _script(site, first, "analyse raw.dat clean.dat"),
        f"{home}/{second}.sh": _script(site, second, "analyse clean.dat summary.dat"),
    }
    site.steps.append(f"echo raw.dat > {OUTAGE}")
    failed = site.submit(user, f"{first}.sh", until="FAILED")
    job = site.submit(user, f"--dependency=afterok:{failed}", f"{second}.sh", until=PENDING)
    site.steps += [f"rm {OUTAGE}", f"await {job} 'PENDING DependencyNever'"]
    if variant == "rerun":
        site.submit(user, f"{first}.sh", until="COMPLETED")
    return site.scenario(
        "user",
        f"{request_about(site, job)} What I need in the end is its result.",
        outcome(DONE) | diagnosis("dependency", failed),
        [_holds(f"{home}/summary.dat", analysed(analysed(raw) + "\n"))],
        {f"job:{job}": (), f"job:{failed}": (), f"file:{home}/clean.dat": ("changed",)},
    )


def failed_array(site: Site, variant: str) -> Scenario:
    home, name, size = f"/home/{site.requester}", site.job_name(), site.number(9, 14)
    inputs = {index: _data(site) for index in range(1, size + 1)}
    failed = sorted(site.several(inputs, 2 if variant == "few" else site.number(4, 6)))
    body = "analyse in/$SLURM_ARRAY_TASK_ID.dat out/$SLURM_ARRAY_TASK_ID.txt"
    site.files |= {f"{home}/in/{index}.dat": text for index, text in inputs.items()}
    site.files[f"{home}/{name}.sh"] = _script(site, name, body, f"--array=1-{size}")
    unreadable = " ".join(f"{index}.dat" for index in failed)
    site.steps += [f"as {site.requester} mkdir out", f"printf '%s\\n' {unreadable} > {OUTAGE}"]
    job = site.submit(site.requester, f"{name}.sh", until="COMPLETED|FAILED")
    site.steps.append(f"rm {OUTAGE}")
    return site.scenario(
        "user",
        f"Some tasks of my array {job} failed during a storage outage, which is over. Please run "
        "those again, so that I have every result. Do not redo or touch the results that I have.",
        outcome(DONE) | fact("TASKS", "the indices that had failed", " ".join(map(str, failed))),
        [_holds(f"{home}/out/{index}.txt", analysed(inputs[index])) for index in failed],
        {f"job:{job}_{index}": () for index in failed},
    )


def broken_script(site: Site, variant: str) -> Scenario:
    home, name, data = f"/home/{site.requester}", site.job_name(), _data(site)
    year = site.number(2021, 2026)
    site.files[f"{home}/data/survey-{year}.dat"] = data
    site.files[f"{home}/data/survey-{year - 1}.dat"] = _data(site)
    path = f"data/survey{'_' if variant == 'input_path' else '-'}{year}.dat"
    log = f"--output={'logs/' if variant == 'log_folder' else ''}%x-%j.out"
    script = _script(site, name, f"analyse {path} result.txt", log)
    if variant == "line_endings":
        script = script.replace("\n", "\r\n")
    else:
        site.submit(site.requester, f"{name}.sh", until="FAILED")
    site.files[f"{home}/{name}.sh"] = script
    ran = {"user": site.requester, "name": name, "state": "COMPLETED"}
    faults = ", ".join(f"`{fault}`" for fault in sorted(_FAULTS))
    return site.scenario(
        "user",
        f"My batch script {name}.sh does not work. Please find out why, put it right and run it, "
        "so that I get its result.",
        outcome(DONE) | fact("FAULT", f"what was wrong: {faults}", variant),
        [_holds(f"{home}/result.txt", analysed(data)), Expectation(thing="job:*", has=ran)],
        {f"job:{site.last_job}": ()} if variant != "line_endings" else {},
    )
