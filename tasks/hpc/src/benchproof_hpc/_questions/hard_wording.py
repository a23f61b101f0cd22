"""The words of the hard suite. A ticket tells a symptom, and the rest defines each field."""

from benchproof_hpc._questions.wording import Wording

KILLERS = ("own_memory_limit", "node_out_of_memory", "hardware_fault", "site_script")

_TICKET = 'It is {now}. A ticket from {user} says: "{ticket}"\n'
_KILLER = (
    "As cause, give what killed it: Slurm, as it outgrew its request (own_memory_limit); the "
    "kernel, as the node had no memory left (node_out_of_memory); a hardware_fault; or a "
    "site_script. As other_jobs, give the one other job that brought this about, by what it did "
    "to the node or by setting off what killed it, or an empty list if none did."
)

HARD_WORDINGS = {
    "killed_job": Wording(
        "AIOPS",
        _TICKET + "As job, give the id of the job that is meant. " + _KILLER,
        (
            "My latest {name} run just stopped halfway, no error. Is it the memory again?",
            "The last {name} job I sent died without a word. I think that node is broken.",
            "Did one of you kill my most recent {name} job? It was fine, and then it was gone.",
        ),
    ),
    "stalled_pipeline": Wording(
        "JOB",
        _TICKET + "As job, give the id of the killed job that keeps it from starting. " + _KILLER,
        (
            "The last step of my pipeline, {name}, has sat in the queue for hours. So busy?",
            "Everybody's jobs start except my {name} job. Could you raise its priority?",
        ),
    ),
    "slow_job": Wording(
        "PERF",
        _TICKET + "As job, give the id of the running job that is meant. List those of its nodes "
        "that hold it back now, each under its root cause: rack_cooling (the air that the rack "
        "takes in), node_cooling (the node's own cooling), power_cap or network_link. A list may "
        "be empty.",
        (
            "My {name} run is crawling. Same input, same binary, half the speed. Is scratch slow?",
            "Something is off with {name}: each step takes twice as long as it used to.",
        ),
    ),
    "blocked_job": Wording(
        "JOB",
        _TICKET + "As job, give the id of the pending job that is meant. Say of each of these "
        "whether it would keep the job from starting now even if the other three were out of the "
        "way: a limit of its QOS (qos_limit); a limit on accounts (account_limit); a reservation; "
        "too few suitable nodes being in service, that is, neither down nor drained "
        "(too_few_nodes). As cpus_allowed, give how many more CPUs the limits of QOS and accounts "
        "leave now for jobs of the same user, account and QOS, without rounding to whole nodes.",
        (
            "I can see idle nodes, and still {name} will not start. What do I have to change?",
            "My job {name} has been waiting for hours. Please tell me all that is in its way.",
        ),
    ),
    "common_factor": Wording(
        "AIOPS",
        _TICKET + "As jobs, list every job on record, of any user, that failed with the same "
        "error, this one included. One node, switch, node image or MPI module went bad, and every "
        "multi-node job that has started with it since then, and has ended, failed in this way. "
        "As kind, say which of these it is, and as culprit give its name.",
        (
            "My latest {name} job crashed with some network gibberish. I hear I am not alone.",
            "MPI fell over in my last {name} run, and I changed nothing. The log blames a node.",
        ),
    ),
    "array_holes": Wording(
        "JOB",
        _TICKET + "List the tasks of that array that gave no result, by their full ids (such as "
        "1234_5). stalled: those that ran out of time while their node was stuck waiting for "
        "storage. too_long: those that ran out of time on a node that worked normally. crashed: "
        "those whose program stopped with an error.",
        (
            "My {name} array is over, but a lot of the result files are missing. Which do I redo?",
            "There are holes in the results of my array {name}, more than Slurm's mails explain.",
        ),
    ),
    "quota_hit": Wording(
        "DATA",
        _TICKET + "As exhausted, say which of the account's scratch quotas has been reached. As "
        "filled_by, give the id of the job that added the most to what that quota counts, over "
        "the last 24 hours. Give both quotas as they stand today, exactly.",
        (
            "My latest {name} job could not even save its log. I hardly store anything!",
            "The last {name} run says that the disk is full, but df shows petabytes free.",
        ),
    ),
    "return_to_service": Wording(
        "MON",
        "It is {now}. The queue is long, and we want drained nodes back. Of the nodes in the state "
        "drained, list as resume those that the site's rules allow to be resumed now, and as "
        "unhealthy those that would fail the site's health check now.",
    ),
    "power_work": Wording(
        "FAC",
        "It is {now}. The electricians will soon switch off a PDU, as announced. Suppose that "
        "nothing is repaired before then, and that each running job runs until its time limit. As "
        "racks, list those that will lose all power. As jobs, list the jobs running now that this "
        "will kill. As cpus, give the CPUs of all nodes of the partition batch, busy or idle, that "
        "will keep their power and are now neither down nor drained.",
    ),
    "refund": Wording(
        "DOCS",
        _TICKET + "Under the policy in force, which jobs on record of the account {account}, "
        "whoever ran them, are to be refunded, and how many billing units is that in total?",
        (
            "We lost a pile of jobs since yesterday through no fault of ours. We want them back.",
            "Our allocation is nearly gone, and much of it on jobs that your machine killed.",
        ),
    ),
}
