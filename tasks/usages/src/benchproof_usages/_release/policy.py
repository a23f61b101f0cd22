"""The candidate registry and the evaluation's evidence, as conditions of a release."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from benchproof import Check, Json, Run, Table, read_json
from benchproof_release import ReleasePolicy
from benchproof_usages._evaluation.audit import Audit
from benchproof_usages._family import ANALYZER_ADAPTER, Usages
from benchproof_usages._release.pages import comparison_page, results_page

REGISTRY = "adapters/candidates.json"


class Candidate(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, frozen=True)

    id: str
    runner: str
    requested_version: str
    source: str
    advertised: bool
    profile: str | None = None
    profile_sha256: str | None = None
    resolved_version_prefix: str | None = None
    reference_runner: str | None = None


class CandidateRegistry(BaseModel):
    candidates: tuple[Candidate, ...]


class UsagesPolicy(ReleasePolicy):
    family: Usages

    def checks(self, runs: Sequence[Run]) -> Iterator[Check]:
        flags = {run.manifest.options["include_unsupported"] for run in runs}
        yield _check(
            "scoring flags", "all", ["They differ in --include-unsupported."] * (len(flags) > 1)
        )
        for run in runs:
            yield _check("answers", _name(run), _answer_faults(run))
        audits = self._audits(runs)
        registry = self.family.corpus.folder.locate(REGISTRY)
        if registry.is_file():
            yield from _registry_checks(read_json(registry, CandidateRegistry), runs)
        elif audits:
            yield _check("candidate", "all", [f"An evaluation needs a registry at {REGISTRY}."])
        for audit in audits:
            yield from audit.checks
            faults = [audit.refusal] if audit.refusal else self._evaluation_faults(audit, runs)
            yield _check("evaluation runs", audit.freeze_id, faults)
        if len(audits) > 1:
            yield _check("one evaluation", "all", ["The runs cover several freeze ids."])

    def pages(self, runs: Sequence[Run]) -> Mapping[str, Iterable[str | Table]]:
        return {
            "results": results_page(runs, self.family.corpus, self._audits(runs)),
            "case-comparison": comparison_page(runs),
        }

    def _audits(self, runs: Sequence[Run]) -> list[Audit]:
        corpus = self.family.corpus
        names = sorted({task.group for run in runs for task in run.manifest.tasks})
        documents = (corpus.documents[name] for name in names)
        return list(dict.fromkeys(corpus.audit(each) for each in documents if each.is_evaluation))

    def _evaluation_faults(self, audit: Audit, runs: Sequence[Run]) -> Iterator[str]:
        for name, document in audit.documents.items():
            if document.ground_truth.status == "agent_reviewed":
                yield f"{name} is only agent_reviewed, which cannot be frozen."
        languages: dict[str, set[str]] = {"bifrost": set()}
        for target in audit.protocol.profiles:
            languages.setdefault(target.candidate_id, set()).add(target.language)
            languages["bifrost"].add(target.language)
        if (given := sorted(map(_name, runs))) != sorted(languages):
            yield f"It takes one run each of {sorted(languages)}, and not {given}."
            return
        for run in runs:
            wanted = {
                f"{name}/{case.id}"
                for name, document in audit.documents.items()
                if document.language in languages[_name(run)]
                for case in document.cases
            }
            if left_out := sorted(wanted - {task.id for task in run.manifest.tasks}):
                yield f"{_name(run)} leaves out {len(left_out)} cases, such as {left_out[0]}."


def _check(name: str, subject: str, faults: Iterable[str]) -> Check:
    detail = " ".join(faults)
    return Check(
        name=name, subject=subject, outcome="failed" if detail else "passed", detail=detail
    )


def _is_analyzer(run: Run) -> bool:
    return run.manifest.adapter.spec.partition(":")[0] == ANALYZER_ADAPTER


def _name(run: Run) -> str:
    adapter = run.manifest.adapter
    return str(adapter.provenance.pins["profile"]) if _is_analyzer(run) else adapter.spec


def _values(run: Run, metric: str) -> set[Json]:
    return {each.metrics[metric] for each in run.report.episodes if metric in each.metrics}


def _answer_faults(run: Run) -> Iterator[str]:
    if run.report.score is None:
        yield "It has no scoreable case."
    if len(_values(run, "analyzer_sha256")) > 1:
        yield "More than one executable answered."


def _registry_checks(registry: CandidateRegistry, runs: Sequence[Run]) -> Iterator[Check]:
    candidates = {candidate.id: candidate for candidate in registry.candidates}
    analyzers = [run for run in runs if _is_analyzer(run)]
    reports = Counter(map(_name, analyzers))
    for run in analyzers:
        candidate = candidates.get(_name(run))
        if candidate is None or not candidate.advertised:
            faults = [f"It is not an advertised candidate in {REGISTRY}."]
        elif reports[candidate.id] > 1:
            faults = ["A release takes one report of each candidate."]
        else:
            faults = list(_identity_faults(candidate, run))
        yield _check("candidate", _name(run), faults)


def _identity_faults(candidate: Candidate, run: Run) -> Iterator[str]:
    pins, venue = run.manifest.adapter.provenance.pins, run.report.venue
    for field in ("runner", "requested_version", "source", "profile_sha256"):
        if (stated := getattr(candidate, field)) is not None and stated != pins[field]:
            yield f"Its {to_camel(field)} is {pins[field]!r}, and the registry says {stated!r}."
    if prefix := candidate.resolved_version_prefix:
        for version in sorted(_values(run, "analyzer_version")):
            if not version.removeprefix("v").startswith(prefix.removeprefix("v")):
                yield f"Its version is {version!r}, and must start with {prefix!r}."
    image = candidate.reference_runner
    if image and (venue.scope, venue.image.get("runner")) != ("canonical_reference", image):
        yield f"It must be a canonical report: run it with --isolated --image {image}."
