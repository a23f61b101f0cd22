"""Writing small corpora, and playing fixed answers on them."""

import subprocess
from pathlib import Path

import yaml

import benchproof as bp

FILES = {
    "cart.py": "def total():\n    pass\n",
    "till.py": "from cart import total\n\nsum = total() + total()\nother = total\n",
}


def symbol(path, line, start, end=None, name="total", **more):
    span = {
        "start": {"line": line, "character": start},
        "end": {"line": line, "character": start + len(name) if end is None else end},
    }
    location = {"uri": f"benchmark://source/{path}", "range": span}
    return {"location": location, "kind": "function", "displayName": name, **more}


DECLARATION = symbol("cart.py", 0, 4)
IMPORT = symbol("till.py", 0, 17)
CALL = symbol("till.py", 2, 6)
SECOND_CALL = symbol("till.py", 2, 16)
OTHER = symbol("till.py", 3, 8)
REFERENCES = {"declaration": DECLARATION, "expectedUsages": [CALL]}
LOOKUP = {"operation": "definition", "usage": CALL, "expectedDeclaration": DECLARATION}


def at(authored, wider=0):
    """The location that a player returns for an authored symbol in ASCII text."""
    span = authored["location"]["range"]
    return {
        "path": authored["location"]["uri"].removeprefix("benchmark://source/"),
        "line": span["start"]["line"] + 1,
        "column": span["start"]["character"] + 1,
        "end_column": span["end"]["character"] + 1 + wider,
    }


def write_files(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode())


def write_corpus(*cases, files=FILES, name="shop", **fields):
    root = Path("corpus").resolve()
    document = {
        "schemaVersion": 2,
        "language": "python",
        "source": {"kind": "fixture", "path": "fixtures/shop"},
        "corpus": {"partition": "development", "selection": "analyzer_informed"},
        "groundTruth": {"status": "legacy_unattributed", "reviewers": []},
        "referencePolicy": "bindings_optional",
        "cases": [{"id": f"case-{number}", **case} for number, case in enumerate(cases)],
    }
    write_files(root / "fixtures/shop", files)
    write_files(root, {f"benchmarks/cases/{name}.yaml": yaml.safe_dump(document | fields)})
    return root


def answered(corpus, *answers, adapter="lsp", **options):
    """Play the corpus's only case with an answer for each step, and return the episode."""
    remaining = list(answers)

    class Fixed(bp.Adapter):
        async def play(self, step):
            answer = remaining.pop(0)
            arguments = {"locations": answer} if isinstance(answer, list) else answer
            reply = await step.call("submit", arguments)
            if reply.status == "denied":
                raise bp.InfrastructureError("denied", reply.data)

    registry = bp.Registry()
    registry.add("adapters", adapter, Fixed)
    out = f"run-{len(list(Path().glob('run-*')))}"
    run = bp.run(
        "usages", adapter, options={"corpus": corpus, **options}, out=out, registry=registry
    )
    assert not remaining
    [episode] = run.episodes()
    return episode


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    command = ["git", "-C", folder, *identity, "-c", "commit.gpgsign=false", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def commit(folder, files):
    write_files(folder, files)
    git(folder, "init", "--quiet")
    git(folder, "add", ".")
    git(folder, "commit", "--quiet", "--allow-empty", "--message", "Change")
    return git(folder, "rev-parse", "HEAD").strip()
