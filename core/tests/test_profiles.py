"""From metrics to scores, and from a TOML file to a profile."""

from pathlib import Path

import pytest
import toy

import benchproof as bp

TOML = 'name = "mine"\nfamily = "toy"\n[weights]\ncloseness = 0.25\nexact = 0.75\n'


def profile(**fields):
    return bp.ScoringProfile(**{"name": "p", "family": "toy", "weights": {"closeness": 1}} | fields)


def missing_by(miss):
    """An agent that guesses too high by `miss(task number, repeat)`, or not at all for None."""

    async def play(step):
        number = int(step.task_id[1:])
        if (amount := miss(number, step.repeat)) is not None:
            await step.call("submit", {"value": 10 * number + amount})

    return play


@pytest.mark.parametrize(
    ("fields", "metrics", "expected"),
    [
        ({}, {"a": 0.5, "b": True}, (0.875, True)),
        ({}, {"a": 1}, (0.25, False)),
        ({"pass_threshold": 0.25}, {"a": 1}, (0.25, True)),
        ({"renormalise": True}, {"a": 0.5}, (0.5, True)),
        ({"renormalise": True}, {}, (0, False)),
        ({"zero_if": [{"metric": "c"}], "pass_threshold": 0}, {"b": 1, "c": True}, (0, False)),
        ({"zero_if": [{"metric": "c"}]}, {"b": 1, "c": False}, (0.75, True)),
        ({"zero_if": [{"metric": "c"}]}, {"b": 1}, (0.75, True)),
        ({"zero_if": [{"metric": "c", "one_of": ["x", "y"]}]}, {"b": 1, "c": "y"}, (0, False)),
    ],
)
def test_grading(fields, metrics, expected):
    assert profile(weights={"a": 0.25, "b": 0.75}, **fields).grade(metrics) == expected


@pytest.mark.parametrize("weights", [[0.1] * 10, [0.3333333] * 3, [0.1666667] * 6])
def test_a_perfect_episode_scores_exactly_1(weights):
    named = {str(number): weight for number, weight in enumerate(weights)}
    assert profile(weights=named, pass_threshold=1).grade(dict.fromkeys(named, True)) == (1, True)


@pytest.mark.parametrize("value", [1.5, -0.1, "high"])
def test_only_shares_can_be_weighted(value):
    with pytest.raises(bp.UsageError, match="weights the metric 'closeness'"):
        profile().grade({"closeness": value})


@pytest.mark.parametrize(
    ("group_by", "mean", "groups"),
    [
        ((), 0.85, {}),
        (("group",), 0.85, {"g0": 0.85, "g1": 0.9, "g2": 0.8}),
        (("parity", "group"), 0.85, {"even": 0.9, "odd": 0.8}),
    ],
)
def test_groups_are_the_outermost_level(run, group_by, mean, groups):
    agent = missing_by(lambda number, _: 10 * number)
    report = run(agent, options={"size": 4}, profile=profile(group_by=group_by)).report
    assert (report.score.mean, report.groups) == (pytest.approx(mean), pytest.approx(groups))


def test_a_large_group_weighs_no_more_than_a_small_one(run):
    agent = missing_by(lambda number, _: 60 if number == 1 else 0)
    report = run(agent, tasks=["t0", "t3", "t1"]).report
    assert report.score.mean == pytest.approx(0.7)
    assert (report.metrics["exact"].mean, report.metrics["side"].mean) == (0.5, None)
    assert report.metrics["exact"].counts == {"false": 1, "true": 2}


def test_excluded_episodes_are_listed_but_failures_always_count(run):
    agent = missing_by(lambda number, _: [0, 30, None][number])
    exclude = profile(exclude_if=[{"metric": "side", "one_of": ["above"]}])
    report = run(agent, options={"size": 3}, profile=exclude).report
    assert (len(report.episodes), report.excluded, report.score.mean) == (3, 1, 0.5)
    everything = profile(exclude_if=[{"metric": "scope", "one_of": [3]}])
    assert run(agent, options={"size": 3}, profile=everything).report.score.mean == 0
    finished = run("perfect", options={"size": 3}, profile=everything)
    assert finished.report.score is None
    assert "3 excluded by the profile" in bp.render([finished])


@pytest.mark.parametrize(
    ("misses", "renormalise", "expected"),
    [
        ([0, 80], True, 0.5 * 0.6 + 0.3 * 0.6),
        ([0, 80], False, 0.3 + 0.3 * 0.8),
        ([0, 0], True, 1),
        ([0, 0], False, 1),
        ([None, None], True, 0),
        ([0], True, 1),
        ([0], False, 0.5),
    ],
)
def test_dimensions_across_repeats(run, misses, renormalise, expected):
    robust = profile(
        weights={"closeness": 0.5},
        across_repeats={"consistency": 0.3, "all_pass": 0.2},
        renormalise=renormalise,
    )
    agent = missing_by(lambda _, repeat: misses[repeat])
    report = run(agent, tasks=["t0"], repeats=len(misses), profile=robust).report
    assert report.score.mean == pytest.approx(expected)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"family": "other"}, "scores the family 'other', not 'toy'"),
        ({"weights": {"speed": 1}}, "does not measure: speed"),
        ({"zero_if": [{"metric": "rude"}]}, "does not measure: rude"),
        ({"group_by": ["role"]}, "groups by 'role', but the task 't0' has only: group, parity"),
        ({"weights": {"scope": 1}}, "weights scope. Only booleans"),
        ({"weights": {"side": 1}}, "weights side. Only booleans"),
        ({"zero_if": [{"metric": "exact", "one_of": ["false"]}]}, "without quotes"),
        ({"exclude_if": [{"metric": "scope", "one_of": ["3"]}]}, "without quotes"),
        ({"zero_if": [{"metric": "closeness", "one_of": [50]}]}, "It lies from 0 to 1"),
        ({"zero_if": [{"metric": "side", "one_of": ["abvoe"]}]}, "one of: above, not above"),
        ({"zero_if": [{"metric": "side"}]}, "whether side is true, which it never is"),
    ],
)
def test_a_profile_that_does_not_fit_is_refused_before_anything_runs(run, fields, cause):
    with pytest.raises(bp.UsageError, match=cause):
        run(profile=profile(**fields))
    assert list(Path().iterdir()) == []
    stored = run("perfect")
    with pytest.raises(bp.UsageError, match=cause):
        bp.rescore(stored, profile=profile(**fields), out="again")
    assert not Path("again").exists()


@pytest.mark.parametrize(("name", "warns"), [("toy", True), ("mine", False)])
def test_a_file_that_borrows_an_installed_name_is_pointed_out(toy_cli, name, warns):
    Path("p.toml").write_text(TOML.replace("mine", name))
    said = toy_cli("run", "toy", "--adapter", "async", "--profile", "p.toml").stderr
    assert ("Give it a name of its own" in said) == warns


@pytest.mark.parametrize(
    "content", [TOML.encode(), TOML.encode("utf-8-sig"), TOML.replace("\n", "\r\n").encode()]
)
def test_a_file_is_stored_whole_however_it_was_saved(run, content):
    Path("mine.toml").write_bytes(content)
    expected = profile(name="mine", weights={"closeness": 0.25, "exact": 0.75})
    assert run(profile="mine.toml").manifest.profile == expected != toy.PROFILE


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TOML.replace("0.25", "0.5").encode(), "the weights sum to 1.25, not 1"),
        (TOML.replace("0.25", "-0.25").encode(), "weights.closeness: Input should be greater"),
        (TOML.replace("0.25", "nan").encode(), "weights.closeness: Input should be a finite"),
        (TOML.replace("0.25", "0,25").encode(), "line 4"),
        (f"renormalize = true\n{TOML}".encode(), "renormalize: unknown name"),
        (f"threshold = 0.5\n{TOML}".encode(), "Did you mean 'pass_threshold'?"),
        (f"{TOML}renormalise = true".encode(), "renormalise is no weight: move it above"),
        (f"{TOML}pass_threshold = 0.7".encode(), "pass_threshold is no weight"),
        (TOML.replace("0.25", "false").encode(), "the weight of closeness must be a number"),
        (b"", "name: Field required"),
        (TOML.encode("utf-16"), "not UTF-8"),
        pytest.param(b"a = " + b"[" * 5000, "nested", id="deep"),
        (None, "No such file"),
    ],
)
def test_a_wrong_file_is_named_with_its_cause(toy_cli, content, cause):
    if content is not None:
        Path("p.toml").write_bytes(content)
    message = toy_cli("run", "toy", "--adapter", "async", "--profile", "p.toml", exits=2).stderr
    assert message.startswith("Error: p.toml: ")
    assert cause in message
