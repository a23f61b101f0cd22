"""The generated corpus: its reach, its consistency, and that only doing the work scores."""

import itertools
import os
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

import pytest
from hpc_agents import SWEEP, Built, know_nothing, write_script

import benchproof as bp
from benchproof_hpc import Bundle
from benchproof_hpc._format.corpus import SCENARIOS, build_bundles
from benchproof_hpc._format.spec import CATEGORIES, ROLES
from benchproof_hpc._questions.wording import WORDINGS
from benchproof_hpc._scoring.measure import measure
from benchproof_hpc._tools.brief import write_brief
from benchproof_hpc._tools.methods import METHODS


def serving(bundles):
    """Arguments that run these clusters as a plugin's, which also spares generating them again."""
    registry = bp.Registry()
    registry.add("hpc_environments", "built", Built(bundles))
    return {"registry": registry, "options": {"environments": "built"}}


def dev_tasks(bundles):
    specs = [spec for bundle in bundles for spec in bundle.tasks]
    return [spec for spec in specs if spec.benchmark_split == "dev" and spec.truth.fields]


@pytest.mark.parametrize("split", ["dev", "test"])
def test_each_split_has_every_role_in_every_category(corpus, split):
    specs = [spec for spec in corpus.specs.values() if spec.benchmark_split == split]
    assert {(spec.role, spec.qcat) for spec in specs} == set(itertools.product(ROLES, CATEGORIES))
    assert {spec.question_kind for spec in specs} == set(WORDINGS)
    assert {spec.truth.status for spec in specs} == {"answered", "declined", "unknown"}


def test_the_embedded_corpus_is_the_released_one_and_passes_every_check(corpus):
    checks = bp.validate("hpc")
    assert {check.outcome for check in checks} == {"passed"}
    assert Counter(check.name for check in checks)["hashes"] == len(corpus.snapshots) == 40
    assert len(METHODS) == 17


@pytest.mark.parametrize("seed", range(10))
def test_the_reference_solves_every_task(seed, bundles, monkeypatch):
    monkeypatch.setenv("BENCHPROOF_UNLOCK_TEST", "1")
    # Outside CI, each further seed is tried on one scenario, in turn.
    whole = seed == 0 or os.environ.get("CI")
    scenarios = SCENARIOS if whole else [SCENARIOS[seed % len(SCENARIOS)]]
    served = serving(build_bundles(bp.Registry(), scenarios, seed) if seed else bundles)
    runs = [bp.run("hpc", "hpc-reference", split=split, **served) for split in ("dev", "test")]
    scores = {result.task: result.score for run in runs for result in run.report.episodes}
    assert len(scores) > (280 if whole else 25)
    assert {task: score for task, score in scores.items() if score < 1} == {}


def test_agents_that_know_nothing_score_next_to_nothing(bundles):
    specs = dev_tasks(bundles)
    agents = know_nothing(specs, dev_tasks(build_bundles(bp.Registry(), SCENARIOS, 1)))
    adapter = write_script(Path("script.jsonl"), specs, agents["always unknown"], SWEEP)
    swept = bp.run("hpc", adapter, **serving(bundles))
    replies = {episode.task: episode.trace.calls for episode in swept.episodes()}

    def score(answer, sweeping):
        """Every agent would get the same replies, so the calls are made only once."""
        by_cluster = defaultdict(list)
        for spec in specs:
            step = bp.StepTrace(
                calls=replies[spec.task_id] if sweeping else (), answer=answer(spec)
            )
            metrics = measure(spec, bp.Trace(steps=(step,)), judged=False)
            by_cluster[spec.environment_id].append(swept.manifest.profile.grade(metrics)[0])
        return fmean(map(fmean, by_cluster.values()))

    assert score(agents["always unknown"], True) == pytest.approx(swept.report.score.mean)
    for name, sweeping in itertools.product(agents, (False, True)):
        assert score(agents[name], sweeping) <= 0.1, name


def test_another_seed_shares_no_cluster(bundles):
    others = build_bundles(bp.Registry(), SCENARIOS[:1], 1)
    assert {each.name for each in others}.isdisjoint(each.name for each in bundles)


def test_look_alikes_get_the_same_form_and_labels(corpus):
    forms, statuses = defaultdict(set), defaultdict(set)
    for spec in corpus.specs.values():
        form = write_brief(spec).text.rpartition("\n\n")[2]
        forms[spec.question_kind].add((form, spec.difficulty))
        statuses[spec.question_kind].add(spec.truth.status)
    assert {len(each) for each in forms.values()} == {1}
    assert all("answered" in each for each in statuses.values())


def test_a_brief_has_role_and_user_but_no_truth(corpus):
    for spec in corpus.specs.values():
        brief = write_brief(spec).model_dump_json()
        assert spec.role in brief
        assert spec.user in brief
        names = [field.value for field in spec.truth.fields if field.kind == "name"]
        hidden = {*spec.truth.forbidden, *spec.truth.rules, *names} - {None, spec.user}
        assert [each for each in hidden if each in brief] == []


def test_scheduler_telemetry_and_power_agree(corpus):
    for snapshot in list(corpus.snapshots.values())[::5]:
        power = snapshot.rows("power/node_power_*.csv")
        rack_of = {row["node"]: row["rack_id"] for row in snapshot.rows("inventory/node_map.csv")}
        watts = Counter()
        for row in power:
            watts[rack_of[row["node"]], row["timestamp"]] += row["power_w"]
            assert row["power_w"] <= (row["cap_w"] or row["power_w"])
        for row in snapshot.rows("rack/*.csv"):
            drawn = watts[row["rack_id"], row["timestamp"]] / 1000
            assert row["power_kw"] == pytest.approx(drawn, abs=0.006)
        now = power[-1]["timestamp"]
        energy = sum(row["power_w"] for row in power if row["timestamp"] < now) / 12_000
        billed = sum(row["it_kwh"] for row in snapshot.rows("power/cluster_energy_*.csv"))
        assert billed == pytest.approx(energy, abs=0.02)
        latest = {(row["node_id"], row["metric_name"]): row["value"] for row in snapshot.series}
        running = [job for job in snapshot.state("jobs") if job["state"] == "RUNNING"]
        for node in snapshot.state("nodes"):
            cores = sum(job["num_cpus"] for job in running if job["node"] == node["name"])
            load = latest[node["name"], "cpu_util_pct"]
            assert cores <= node["cpus"]
            assert load <= 102 * cores / node["cpus"]
            assert (load > 0) == (node["state"] == "MIXED")


def test_two_clusters_of_one_name_are_refused(bundles):
    twin = Bundle(bundles[0].name, {}, [])
    with pytest.raises(bp.UsageError, match="Two environments"):
        bp.list_tasks("hpc", **serving([bundles[0], twin]))
