"""A whole evaluation over three tiny repositories. Its reviewers are placeholders."""

import hashlib
import json
from pathlib import Path

from small_corpus import FILES, LOOKUP, REFERENCES, commit, git, write_corpus, write_files

FREEZE = "trial-1"
MANIFESTS = {
    "selectionManifest": "evidence/selection.json",
    "reviewManifest": "evidence/review.json",
    "sourceLock": "evidence/sources.json",
}


def rank(*parts):
    return hashlib.sha256("\0".join(map(str, parts)).encode()).hexdigest()


def preregister(candidate="fake", **edits):
    """Write the corpus. An edit changes the record of its name before that is hashed."""
    root = Path("corpus").resolve()

    def link(file):
        return {"file": file, "sha256": hashlib.sha256((root / file).read_bytes()).hexdigest()}

    def record(name, **fields):
        content = json.loads(
            json.dumps({"format": "benchproof-evaluation-1", "freezeId": FREEZE, **fields})
        )
        edits.get(name, lambda content: None)(content)
        write_files(root, {f"evidence/{name}.json": json.dumps(content)})
        return link(f"evidence/{name}.json")

    target = {"candidateId": candidate, "language": "python"}
    protocol = record(
        "protocol",
        profiles=[target],
        eligibility="Has a function.",
        repositoriesPerProfile=1,
        declarationsPerRepository=1,
        replacementRule="The next rank.",
        claimScope="These repositories only.",
    )
    seed = commit(root, {})
    upstream = Path("upstream").resolve()
    write_files(upstream, FILES | {"pkg.txt": "", "pkg/run.sh": "true\n"})
    (upstream / "pkg/run.sh").chmod(0o755)
    (upstream / "pkg/link.txt").symlink_to("../pkg.txt")
    revision = commit(upstream, {})
    source = {"repo": "https://example.invalid/shop", "commit": revision}
    repositories = [{"name": name, "language": "python", **source} for name in "abc"]
    repositories.append({**repositories[0], "name": "huge", "excluded": "Too large."})
    population = record("population", protocol=protocol, repositories=repositories)
    commit(root, {})

    prefix = f"usagebench-{FREEZE}", seed, "python", candidate
    first, second, _ = sorted("abc", key=lambda name: rank(*prefix, name))
    declarations = [
        {"uri": "benchmark://source/cart.py", "line": 0, "character": 4, "caseId": "case-0"},
        {"uri": "benchmark://source/till.py", "line": 2, "character": 0, "excluded": "A variable."},
    ]
    draws = [
        {"name": first, "excluded": "Does not build."},
        {"name": second, "declarations": declarations},
    ]
    selection = record(
        "selection",
        protocol=protocol,
        protocolCommit=seed,
        population=population,
        profiles=[{**target, "repositories": draws}],
    )
    git(upstream, "archive", "--output", root / "evidence/shop.tar.gz", "HEAD")
    locked = {
        **source,
        "commitObject": git(upstream, "cat-file", "commit", "HEAD"),
        "tree": git(upstream, "rev-parse", "HEAD^{tree}").strip(),
        "archive": link("evidence/shop.tar.gz"),
    }
    lock = record("sources", selection=selection, sources=[locked])

    case = {"id": "case-0", **REFERENCES, "usageLookups": [LOOKUP]}
    reviews = []
    for name in ("first", "second"):
        parts = {
            part: f"evidence/{name}-{part}.txt"
            for part in ("packet", "prompt", "schema", "response")
        }
        write_files(root, {file: file for file in parts.values()})
        execution = {"id": name, **{part: link(file) for part, file in parts.items()}}
        opinions = [{"case": case, "execution": execution}]
        reviews.append(
            record(
                name, reviewer=name, kind="agent", provider=name, blinded=True, opinions=opinions
            )
        )
    adjudication = record(
        "adjudication",
        adjudicator="third",
        kind="human",
        attestation="Checked.",
        reviews=reviews,
        rulings=[{"case": case}],
    )
    record(
        "review", selection=selection, sourceLock=lock, reviews=reviews, adjudication=adjudication
    )
    document = {
        "source": {"kind": "git", **source},
        "corpus": {
            "partition": "evaluation",
            "selection": "pre_registered",
            "freezeId": FREEZE,
            **MANIFESTS,
        },
        "groundTruth": {
            "status": "human_adjudicated_agent_panel",
            "reviewers": ["first", "second"],
        },
        "cases": [case],
    }
    edits.get("document", lambda content: None)(document)
    return write_corpus(files={}, **document)
