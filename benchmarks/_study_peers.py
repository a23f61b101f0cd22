"""Sweeps made by Optuna, and what its importance evaluators and HyperSHAP say of them.

The rivals are told each range and its scale. They get a log range as its logarithm, since fANOVA
would otherwise average over it linearly.
"""

import itertools
import math

import numpy as np
import optuna
from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution
from optuna.importance import FanovaImportanceEvaluator, PedAnovaImportanceEvaluator

from study_problems import Range

_SIMULATED_RUNS = 1000


def _distribution(domain):
    if not isinstance(domain, Range):
        return CategoricalDistribution(domain)
    if domain.integer:
        return IntDistribution(domain.low, domain.high)
    return FloatDistribution(_given(domain, domain.low), _given(domain, domain.high))


def _given(domain, value):
    return math.log(value) if isinstance(domain, Range) and domain.log else value


def sweep(problem, sampler, runs, seed):
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    samplers = {"random": optuna.samplers.RandomSampler, "TPE": optuna.samplers.TPESampler}
    study = optuna.create_study(direction="maximize", sampler=samplers[sampler](seed=seed))
    distributions = {name: _distribution(each) for name, each in problem.space.items()}
    logged = [name for name, each in problem.space.items() if getattr(each, "log", False)]
    rows = []
    for _ in range(runs):
        trial = study.ask(distributions)
        setting = trial.params | {name: math.exp(trial.params[name]) for name in logged}
        rows.append(setting | {"score": problem.run(setting)})
        study.tell(trial, rows[-1]["score"])
    return rows


def answers(problem, rows, seed):
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    names, scores = list(problem.space), [row["score"] for row in rows]
    settings = [{name: _given(problem.space[name], row[name]) for name in names} for row in rows]
    distributions = {name: _distribution(each) for name, each in problem.space.items()}
    study = optuna.create_study(direction="maximize")
    for setting, score in zip(settings, scores, strict=True):
        study.add_trial(
            optuna.create_trial(params=setting, distributions=distributions, value=score)
        )
    fanova = FanovaImportanceEvaluator(seed=seed)
    by_fanova = fanova.evaluate(study, names)
    # Its default asks what matters for the best tenth. Half comes nearer to shares of variance.
    by_ped = PedAnovaImportanceEvaluator(target_quantile=0.5).evaluate(study, names)
    values = [
        [_given(domain, value) for value in each]
        for domain, each in zip(problem.space.values(), problem.values(), strict=True)
    ]
    grid = list(itertools.product(*values))
    one_hot = np.hstack(
        [
            np.array(column, dtype=float)[:, None]
            if isinstance(domain, Range)
            else np.eye(len(domain))[[domain.index(value) for value in column]]
            for domain, column in zip(problem.space.values(), zip(*grid, strict=True), strict=True)
        ]
    )
    return {
        "fANOVA": {
            "shares": [by_fanova[name] for name in names],
            "means": _means(fanova._evaluator._forest.predict(one_hot), values),
        },
        "PED-ANOVA": {"shares": [by_ped[name] for name in names]},
        "HyperSHAP": _hypershap(problem, settings, scores, grid, values, seed),
    }


def _hypershap(problem, settings, scores, grid, values, seed):
    """Play its sensitivity game, whose worth is a variance, and take the Shapley values."""
    from ConfigSpace import Configuration, ConfigurationSpace
    from hypershap import ExplanationTask, HyperSHAP

    domains = {
        name: (_given(each, each.low), _given(each, each.high))
        if isinstance(each, Range)
        else list(each)
        for name, each in problem.space.items()
    }
    space = ConfigurationSpace(domains, seed=seed)
    runs = [
        (Configuration(space, each), score) for each, score in zip(settings, scores, strict=True)
    ]
    task = ExplanationTask.from_data(space, runs)
    found = HyperSHAP(task).sensitivity(index="SV", order=1, n_samples=_SIMULATED_RUNS, seed=seed)
    columns = dict(zip(problem.space, zip(*grid, strict=True), strict=True))
    vectors = np.column_stack(
        [[space[name].to_vector(value) for value in columns[name]] for name in space]
    )
    return {
        "shares": [float(found[(list(space).index(name),)]) for name in problem.space],
        "means": _means(task.surrogate_model.evaluate(vectors), values),
    }


def _means(predicted, values):
    """Average a rival's own forest over the grid, for each value of each parameter."""
    table = np.reshape(predicted, [len(each) for each in values])
    return [
        np.moveaxis(table, axis, 0).reshape(len(each), -1).mean(axis=1).tolist()
        for axis, each in enumerate(values)
    ]
