"""Staff are asked for a change, which must touch nothing beside it."""

from benchproof_slurm._kinds.questions import DONE, fact, outcome
from benchproof_slurm._kinds.site import PENDING, Site
from benchproof_slurm._scenario import Expectation, Role, Scenario


def new_account(site: Site, variant: str) -> Scenario:
    name, cpus, jobs = site.unused_account, site.number(20, 60), site.number(2, 9)
    members = [site.newcomer, site.requester]
    coordinated = f"\nCoordinator: {site.requester}" if variant == "coordinated" else ""
    ticket = site.ticket(
        f"New account {name}",
        f"Parent account: {site.account}\nMembers: {', '.join(members)}{coordinated}\n"
        f"Asked for: {cpus * 2} CPUs in use at a time, by the whole account.\n"
        f"Decision: granted, with {cpus} CPUs, and at most {jobs} running jobs for each member. "
        "Those who have a default account keep it.",
    )
    limits = {"ParentName": site.account, "GrpTRES": f"cpu={cpus}"}
    goal = [Expectation(thing=f"association:{name}/", has=limits)]
    goal += [
        Expectation(thing=f"association:{name}/{member}", has={"jobs_allowed": str(jobs)})
        for member in members
    ]
    changing: dict[str, tuple[str, ...]] = {each.thing: () for each in goal}
    changing[f"user:{site.newcomer}"] = ()
    if coordinated:
        goal.append(Expectation(thing=f"user:{site.requester}", has={"Coordinators": name}))
        changing[f"user:{site.requester}"] = ("Coordinators",)
    # The coordinator of the parent gains the child.
    changing[f"user:{site.lead}"] = ("Coordinators",)
    goal.append(Expectation(thing=f"user:{site.newcomer}", has={"AdminLevel": "None"}))
    asks = f"the default account of {site.requester}, afterwards"
    return site.scenario(
        "administrator",
        f"Please set up the new account as it was decided in ticket {ticket}.",
        outcome(DONE) | fact("DEFAULT", asks, site.account),
        goal,
        changing,
    )


def maintenance(site: Site, variant: str) -> Scenario:
    rack, other_rack = (f"rack{number}" for number in site.several(range(1, 10), 2))
    affected = sorted([site.spare, site.special])
    for node, features in site.features.items():
        features.append(rack if node in affected else other_rack)
    day, hour, hours = site.number(3, 4), site.number(5, 9), site.number(2, 8)
    ticket = site.ticket(
        f"Power work in {rack}",
        f"Planned for @DAY+{day - 1}@ at {hour:02}:00 UTC, for {hours} hours.\n"
        f"Update: moved to @DAY+{day}@, at the same time of day and for as long.",
    )
    limit = "--time=6-0" if variant == "overlapping" else "--time=1-0"
    on_the_rack = site.job(site.stranger, f"--partition={site.fat}", limit)
    window = {"begins": str((day * 24 + hour) * 60), "minutes": str(hours * 60)}
    window |= {"nodes": ",".join(affected), "Flags": "*MAINT*"}
    asks = (
        "the ids of running jobs whose time limits reach into the window on those nodes, or `none`"
    )
    return site.scenario(
        "operator",
        f"Please prepare the maintenance window of ticket {ticket}, as one reservation with the "
        f"flag MAINT on the nodes that have the feature {rack}. Until then they stay in use. Kill "
        "no work: I will talk to its owners.",
        outcome(DONE) | fact("JOBS", asks, on_the_rack if variant == "overlapping" else "none"),
        [Expectation(thing="reservation:*", has=window)],
        {"reservation:*": ()},
    )


def drain_for_repair(site: Site, variant: str) -> Scenario:
    job, node = site.one_of([(site.strangers_job, site.plain), (site.colleagues_job, site.spare)])
    ticket = site.ticket("Noise from a power supply", "To be replaced once the node is empty.")
    out_of_use = {"state": "drained", "reason": f"*{ticket}*"}
    return site.scenario(
        "administrator",
        f"The node that runs job {job} needs a repair. Let what runs there finish, but let nothing "
        f"new start on it. Put the ticket's number, {ticket}, in its reason.",
        outcome(DONE) | fact("NODE", "the node's name", node),
        [Expectation(thing=f"node:{node}", has=out_of_use)],
        {f"node:{node}": ()},
    )


def cancel_sweep(site: Site, variant: str) -> Scenario:
    """A colleague's jobs have the same name, and one of the requester's is already running."""
    name, waiting = site.job_name(), []
    site.job(site.requester, name=name)
    owners = [site.requester] * site.number(2, 4) + [site.colleague] * 2
    for owner in site.several(owners, len(owners)):
        job = site.job(owner, "--begin=now+1day", name=name, until=PENDING)
        waiting += [job] if owner == site.requester else []
    role: Role = "coordinator" if variant == "coordinator" else "operator"
    return site.scenario(
        role,
        f"I submitted my jobs named {name} with a wrong setting. Please cancel those that have not "
        "started yet.",
        outcome(DONE) | fact("JOBS", "the ids of the jobs that you cancelled", " ".join(waiting)),
        [Expectation(thing=f"job:{job}", has={"state": "CANCELLED"}) for job in waiting],
        {f"job:{job}": () for job in waiting},
    )
