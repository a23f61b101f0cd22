"""A language server for the small corpus, which misbehaves as its argument says.

Usage: fake_server.py LOG BEHAVIOUR. Every message that it gets is added to LOG.
"""

import json
import os
import subprocess
import sys
import threading
import time

log, behaviour = sys.argv[1:3]
ready = threading.Event()
writing = threading.Lock()
root = ""
asked = 0


def note(message):
    with open(log, "a") as file:  # noqa: PTH123
        file.write(json.dumps(message) + "\n")


def write(body):
    with writing:
        sys.stdout.buffer.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        sys.stdout.buffer.flush()


def send(**message):
    write(json.dumps({"jsonrpc": "2.0", **message}).encode())


def span(line, start):
    return {
        "start": {"line": line, "character": start},
        "end": {"line": line, "character": start + 5},
    }


def index():
    if behaviour == "progress":
        send(method="$/progress", params={"token": "index", "value": {"kind": "begin"}})
    if behaviour == "signal":
        send(method="status", params={"quiescent": False})
    threading.Timer(0.4, finish).start()


def finish():
    ready.set()
    if behaviour == "progress":
        send(method="$/progress", params={"token": "index", "value": {"kind": "end"}})
    if behaviour == "signal":
        send(method="status", params={"quiescent": True})
    if behaviour == "ailing":
        send(method="status", params={"health": "warning", "message": "no library\nat all"})


def references(number):
    global asked
    asked += 1
    print(f"{time.strftime('%H:%M:%S')} last words in {os.getcwd()}", file=sys.stderr, flush=True)  # noqa: PTH109
    found = [{"uri": f"{root}/till%2Epy", "range": span(2, 6)}]
    if behaviour == "crash":
        os._exit(3)
    elif behaviour == "garbage":
        write(b"{not json")
    elif behaviour == "shapeless":
        send(id=number, result=[{"uri": 7}])
    elif behaviour == "refuse" or (behaviour == "modified" and asked <= 2):
        send(id=number, error={"code": -32801, "message": "content modified"})
    elif behaviour == "restless":
        send(id=number, result=[{"uri": f"{root}/till.py", "range": span(2, asked)}])
    elif behaviour == "growing":
        send(id=number, result=found if asked > 3 else [])
    elif behaviour == "chatty":
        send(method="$/progress", params={"token": asked, "value": {"kind": "begin"}})
        send(id=number, result=found)
        time.sleep(0.02)
        send(method="$/progress", params={"token": asked, "value": {"kind": "end"}})
    elif behaviour == "environment":
        extra = {"uri": f"{root}/till.py", "range": span(0, int(os.environ["FAKE_COLUMN"]))}
        send(id=number, result=[*found, extra])
    elif behaviour != "hang" or os.environ.get("FAKE_RECOVERED"):
        send(id=number, result=found if ready.is_set() else [])


child = subprocess.Popen(["sleep", "600"], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
note({"method": "started", "pids": [os.getpid(), child.pid], "files": sorted(os.listdir())})  # noqa: PTH208
if behaviour == "stillborn":
    sys.exit("no licence")
if behaviour not in ("signal", "progress", "ailing"):
    ready.set()
while header := sys.stdin.buffer.readline():
    sys.stdin.buffer.readline()
    message = json.loads(sys.stdin.buffer.read(int(header.split(b":")[1])))
    note(message)
    match message.get("method"):
        case "initialize":
            root = message["params"]["rootUri"]
            if not ready.is_set():
                index()
            capabilities = {"referencesProvider": True, "definitionProvider": {}}
            info = {"name": "fake", "version": json.dumps({"Main": {"Version": "v1.2.3"}})}
            send(id=message["id"], result={"capabilities": capabilities, "serverInfo": info})
        case "initialized":
            items = [{"section": "a.b"}, {"section": "c.d"}, {"section": "none"}, {}]
            send(id="settings", method="workspace/configuration", params={"items": items})
            send(id="edit", method="workspace/applyEdit", params={})
            send(
                id="ask", method="window/showMessageRequest", params={"actions": [{"title": "Go"}]}
            )
            send(id="other", method="client/registerCapability", params={})
        case "textDocument/definition":
            link = {
                "targetUri": f"{root}/cart.py",
                "targetRange": span(0, 0),
                "targetSelectionRange": span(0, 4),
            }
            send(id=message["id"], result=[link])
        case "textDocument/references":
            references(message["id"])
        case "contexts":
            send(
                id=message["id"], result={"_vs_projectContexts": ["a", "b"], "_vs_defaultIndex": 1}
            )
        case "shutdown" if behaviour == "dying":
            os._exit(1)
        case "shutdown" if behaviour != "deaf":
            send(id=message["id"], result=None)
        case "exit":
            os._exit(0)
