"""A whatworked agent: it buys a fixed design, and lets a ridge with pair terms fill in the rest."""

import json
import sys

DESIGN = ["0011", "0101", "0110", "1000", "1001", "1010", "1100", "0001"]


def send(**message):
    print(json.dumps(message), flush=True)


def call(name, **arguments):
    send(type="call", name=name, arguments=arguments)
    return json.loads(sys.stdin.readline())


task = json.loads(sys.stdin.readline())["data"]
masks = [mask.ljust(len(task["options"]), "0") for mask in DESIGN[: task["budget"]]]
reply = call("observe", masks=masks)
send(type="log", message=f"Observed {reply['data']}")
call("submit", fitter="ridge-pair")
