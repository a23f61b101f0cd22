"""Run a command once for each of its operations on a run's files, with kill -9 just before it.

Usage: die_everywhere.py TEMPLATE WORD... The Nth try works in ./N, a copy of TEMPLATE. It forks,
so that the imports are paid for once.
"""

import itertools
import os
import shutil
import signal
import sys

import filelock  # noqa: F401
import toy

import benchproof
from benchproof._cli import main


def die_at(moment):
    count = itertools.count()
    write = os.write

    def tick():
        if next(count) == moment:
            os.kill(os.getpid(), signal.SIGKILL)

    def audit(event, arguments):
        changes = event in ("os.mkdir", "os.rename", "os.remove", "os.truncate") or (
            event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        )
        if changes and "plays.log" not in str(arguments[0]):
            tick()

    def write_half(descriptor, content):
        tick()
        return write(descriptor, content[: 600 if len(content) > 600 else None])

    sys.dont_write_bytecode = True
    sys.addaudithook(audit)
    os.write = write_half


registry = benchproof.Registry()
registry.add("families", "toy", toy.Family)
benchproof.render([benchproof.run("toy", "async", out="warm-up", registry=registry)])
for moment in itertools.count():
    shutil.copytree(sys.argv[1], str(moment))
    if not os.fork():
        os.chdir(str(moment))
        die_at(moment)
        main(sys.argv[2:], obj=registry)
    status = os.waitstatus_to_exitcode(os.wait()[1])
    if status != -signal.SIGKILL:
        sys.exit(status)
