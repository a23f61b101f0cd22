"""Shares of variance and effects from sweeps, against the exhaustive truth and against rivals.

    python benchmarks/study_tuning.py CACHE [--development] [--seeds N] [--alone]

It needs optuna and hypershap. CACHE is a folder for the truth, the sweeps and the rivals' answers.
"""

import argparse
import json
import math
import statistics
import time
import warnings
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import _study_peers as peers
from benchproof_study import analyze
from study_problems import DEVELOPMENT, REPORTED, Range

SWEEPS = [("random", 40), ("random", 100), ("TPE", 40), ("TPE", 100)]


def cached(path, compute):
    if not path.exists():
        path.write_text(json.dumps(compute()))
    return json.loads(path.read_text())


def truth_of(problem, cache):
    return np.array(cached(cache / f"{problem.name}.json", lambda: problem.table().tolist()))


def summarize(table):
    """Return each parameter's mean outcome by value, its share alone, and its total share."""
    axes = range(table.ndim)
    means = [table.mean(axis=tuple(other for other in axes if other != axis)) for axis in axes]
    alone = np.array([each.var() for each in means]) / table.var()
    return means, alone, np.array([table.var(axis=axis).mean() for axis in axes]) / table.var()


def ours(problem, rows, seed):
    """Like the rivals, it is told which are ranges, and their scales. It is not told their ends."""
    frame = pd.DataFrame(rows)
    levels = [name for name, each in problem.space.items() if not isinstance(each, Range)]
    frame[levels] = [[f"{row[name]}" for name in levels] for row in rows]
    ranges = [
        f"{name}:{'log' if each.log else 'linear'}"
        for name, each in problem.space.items()
        if name not in levels
    ]
    return analyze(frame, "score", factors=list(problem.space), ranges=ranges, seed=seed)


def judge(problem, analysis, truth):
    """Return our answer in the rivals' form, and whether each interval holds the truth."""
    means, alone, total = summarize(truth)
    shares = {each.factor: each for each in analysis.importance}
    curves = {each.factor: each for each in analysis.curves}
    answer, covered = {"shares": [], "means": []}, defaultdict(list)
    for number, (name, values) in enumerate(zip(problem.space, problem.values(), strict=True)):
        share = shares.get(name)
        answer["shares"].append(share.share if share else 0)
        covered["share"].append(bool(share) and share.low <= alone[number] <= share.high)
        covered["total"].append(
            bool(share) and share.total_low <= total[number] <= share.total_high
        )
        covered["width"].append(share.high - share.low if share else 1)
        if curve := curves.get(name):
            scale = np.log if curve.log else np.array
            stops = scale([point.value for point in curve.points])
            middle, low, high = (
                np.interp(scale(values), stops, [getattr(point, end) for point in curve.points])
                for end in ("mean", "low", "high")
            )
            covered["curve"] += list((low <= means[number]) & (means[number] <= high))
            answer["means"].append(middle)
            continue
        levels = [{0: "off", 1: "on"}[each] if values == (0, 1) else str(each) for each in values]
        true = dict(zip(levels, means[number], strict=True))
        found = dict.fromkeys(true, 0.0)
        for effect in (each for each in analysis.effects if each.factor == name):
            found[effect.to] = effect.mean or 0
            if effect.low is not None:
                wanted = true[effect.to] - true[effect.from_]
                covered["effect"].append(effect.low <= wanted <= effect.high)
        answer["means"].append(list(found.values()))
    return answer, covered


def errors(answer, truth):
    """Return the summed error of the shares, and that of the average effects.

    Optuna scales shares to sum to 1, so all are scaled so. A rival may mean the share alone, the
    total share or something between, and is held to whichever of the three it comes nearest.
    """
    means, alone, total = summarize(truth)
    shares = np.abs(answer["shares"]) / (np.abs(answer["shares"]).sum() or 1)
    targets = [each / each.sum() for each in (alone, total, alone + total)]
    of_shares = [np.abs(shares - each).sum() for each in targets]
    if "means" not in answer:
        return of_shares, math.nan
    # A curve, or a factor's levels, about its own mean: in standard deviations of the outcome.
    misses = [np.std(np.subtract(*pair)) for pair in zip(answer["means"], means, strict=True)]
    return of_shares, statistics.fmean(misses) / truth.std()


def measure(problem, cache, seeds, alone):
    truth = truth_of(problem, cache)
    for seed in range(seeds):
        for sampler, runs in SWEEPS:
            stem, longest = f"{problem.name}-{sampler}-{seed}", max(n for _, n in SWEEPS)
            sweep = partial(peers.sweep, problem, sampler, longest, seed)
            rows = cached(cache / f"{stem}.json", sweep)[:runs]
            answer, covered = judge(problem, ours(problem, rows, seed), truth)
            answers = {"study": answer}
            if not alone:
                rivals = partial(peers.answers, problem, rows, seed)
                answers |= cached(cache / f"{stem}-{runs}.json", rivals)
            found = {method: errors(each, truth) for method, each in answers.items()}
            yield problem.name, f"{sampler}, {runs} runs", found, covered


def report(label, cases):
    methods, shares, effects = list(cases[0][2]), [], []
    for method in methods:
        by_target = np.mean([found[method][0] for _, _, found, _ in cases], axis=0)
        shares.append(by_target[0] if method == "study" else by_target.min())
        effects.append(np.mean([found[method][1] for _, _, found, _ in cases]))
    cells = [f"{each:.3f}" for each in (*shares, *effects) if not math.isnan(each)]
    for kind in ("share", "total", "effect", "curve", "width"):
        cells.append(f"{np.mean([hit for *_, covered in cases for hit in covered[kind]]):.0%}")
    print(f"| {label} | {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("cache", type=Path)
    parser.add_argument("--development", action="store_true")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--alone", action="store_true", help="without the rivals")
    given = parser.parse_args()
    given.cache.mkdir(exist_ok=True)
    warnings.simplefilter("ignore", FutureWarning)
    print("Errors of shares: study, fANOVA, PED-ANOVA, HyperSHAP. Of effects: study, fANOVA,")
    print(
        "HyperSHAP. Coverage: shares, total shares, effects, curves. Width of a share's interval."
    )
    cases = []
    for problem in DEVELOPMENT if given.development else REPORTED:
        own = list(measure(problem, given.cache, given.seeds, given.alone))
        report(problem.name, own)
        cases += own
    for kind in dict.fromkeys(case[1] for case in cases):
        report(kind, [case for case in cases if case[1] == kind])
    report("all", cases)
    print(f"{len(cases)} sweeps, {time.process_time():.0f} CPU seconds")


if __name__ == "__main__":
    main()
