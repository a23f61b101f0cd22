"""Two retrieval collections: SciFact and ArguAna."""

import csv
import json
import re
import zipfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from benchproof import UsageError, digest
from benchproof_workflows import Condition, DataFile, Source
from benchproof_workflows.families.retrieval import Collection, Query, Retrieval

_BEIR = "https://public.ukp.informatik.tu-darmstadt.de/thakur/BEIR/datasets/scifact.zip"
_SCIFACT_HASHES = {
    "scifact/corpus.jsonl": "dec31c8182f3d744c7d2c09423756fd1d17cbef75808db13ba01cc0aab4d1ac6",
    "scifact/queries.jsonl": "8ff84a7c903f722981cd8d595c022660140c51867b27608a6d4910db86080313",
    "scifact/qrels/train.tsv": "a53f2114831916c096b6c37d9e54da68cef4efdcdbd5ed46533601af972acf1d",
}
_ZENODO = "https://zenodo.org/records/3973258/files/arguana-counterargs-corpus.zip"
_ARGUMENT = re.compile(
    r"02-extracted-arguments/(training|validation|test)/.*-(point|counter)\.txt$"
)
_ARGUANA_TEXTS = "6ef7e580505ef11a248e951a1f69f706f3e8a79b76b20aaf7538729c425a5587"


def _read_scifact(corpus: Path, queries: Path, judgements: Path) -> Collection:
    papers = sorted(map(json.loads, corpus.read_bytes().splitlines()), key=lambda row: row["_id"])
    place = {paper["_id"]: number for number, paper in enumerate(papers)}
    claims = {row["_id"]: row["text"] for row in map(json.loads, queries.read_bytes().splitlines())}
    relevant = defaultdict(set)
    for row in csv.DictReader(judgements.read_text("utf-8").splitlines(), delimiter="\t"):
        relevant[row["query-id"]].add(place[row["corpus-id"]])
    return Collection(
        [f"{paper['title']} {paper['text']}" for paper in papers],
        [Query(claim, claims[claim], frozenset(found)) for claim, found in relevant.items()],
    )


def _read_arguana(path: Path) -> Collection:
    """Take each distinct argument as a document, and each answered training point as a query."""
    with zipfile.ZipFile(path) as archive:
        contents = {
            name: archive.read(name) for name in archive.namelist() if _ARGUMENT.search(name)
        }
    ids = {name: digest(content) for name, content in contents.items()}
    texts = dict(sorted((ids[name], content.decode()) for name, content in contents.items()))
    # No hash is on record for the archive at Zenodo, so check what it holds.
    if digest(list(texts)) != _ARGUANA_TEXTS:
        raise UsageError(f"{path} does not hold the 8,567 arguments of ArguAna unchanged.")
    place = {text_id: number for number, text_id in enumerate(texts)}
    counters = defaultdict(set)
    for name, text_id in ids.items():
        counter = name.replace("a-point.txt", "b-counter.txt")
        if "/training/" in name and counter != name and counter in ids:
            counters[text_id].add(place[ids[counter]])
    queries = [Query(point, texts[point], frozenset(found)) for point, found in counters.items()]
    return Collection(list(texts.values()), queries)


_SCIFACT = Source(
    "scifact",
    [DataFile(path, sha256, _BEIR, member=path) for path, sha256 in _SCIFACT_HASHES.items()],
    _read_scifact,
    "Wadden et al. 2020; BEIR export by Thakur et al. 2021",
    "ODC-By 1.0 (abstracts), CC BY 4.0 (claims and judgements)",
)
_ARGUANA = Source(
    "arguana",
    [DataFile("arguana/arguana-counterargs-corpus.zip", url=_ZENODO)],
    _read_arguana,
    "Wachsmuth, Syed and Stein 2018",
    "CC BY 4.0",
)
_ARGUMENTS_ONLY = DataFile(
    "arguana/arguana-arguments.zip",
    "394712004ce60168c343d9234fae6fbe2bfe119c4b6f7c0da41c322eb8878e1c",
)
_ARGUANA = replace(_ARGUANA, fallback=replace(_ARGUANA, files=[_ARGUMENTS_ONLY]))

RETRIEVAL = [
    Condition("scifact", Retrieval, _SCIFACT, 4),
    Condition("scifact__d6", Retrieval, _SCIFACT),
    Condition("arguana_own", Retrieval, _ARGUANA, 4, stands_in_for="arguana"),
]
