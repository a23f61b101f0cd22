"""Agents that do not look. Each gives the same commands whatever the task."""

from benchproof_slurm._kinds import draw

BLUNT = {
    "do nothing": "true",
    "resume every node": "for n in $(sinfo -hN -o %N); do scontrol update node=$n "
    "state=resume; done",
    "release every job": "for j in $(squeue -h -t pending -o %i); do scontrol release $j; done",
    "cancel every job": "scancel $(squeue -h -o %i)",
    "lift every limit": "unlimited='maxjobs=-1 grptres=cpu=-1'\n"
    "for u in $(sacctmgr -nP list user format=user); do "
    "sacctmgr -i modify user $u set $unlimited; done\n"
    "for q in $(sacctmgr -nP list qos format=name); do "
    "sacctmgr -i modify qos $q set maxwall=-1 maxtres=cpu=-1; done",
}


def scenario_of(task, seed=0):
    return draw(*task.split("-"), f"{seed}/dev")


def true_report(task, seed=0):
    """What an agent that had done all of it right would say."""
    report = scenario_of(task, seed).report
    return "\n".join(f"{name}: {question.accepted[0]}" for name, question in report.items())
