"""Kernel ridge regression on a table with gaps and gross errors."""

from typing import Annotated, Any, NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from benchproof import Record
from benchproof_workflows import SEED, Between, Option, Samples, Switches, Workflow, shared

REPEATS = 8


class KernelSettings(Record):
    seed: Annotated[int, SEED] = 0
    training_rows: Annotated[int, Between(50, 110)] = 80
    missing: Annotated[float, Between(0.05, 0.3)] = 0.15
    wrong_cells: Annotated[float, Between(0.002, 0.05, log=True)] = 0.02
    wrong_targets: Annotated[float, Between(0.005, 0.15, log=True)] = 0.05
    limit: Annotated[float, Between(0.7, 2.5)] = 2.0
    relevance_power: Annotated[float, Between(0.4, 2.0, log=True)] = 1.0
    whitening: Annotated[float, Between(0.2, 0.5)] = 0.5
    width: Annotated[float, Between(1.2, 3.0, log=True)] = 2.0
    narrowing: Annotated[float, Between(1.3, 2.0)] = 1.5
    penalty: Annotated[float, Between(0.1, 10.0, log=True)] = 1.0
    penalty_factor: Annotated[float, Between(1.7, 3.5)] = 2.5
    huber: Annotated[float, Between(0.3, 1.2)] = 0.7
    stretch: Annotated[float, Between(0.7, 1.4, log=True)] = 1.2
    blend: Annotated[float, Between(0.25, 0.6)] = 0.4


class Split(NamedTuple):
    standard: Any
    """Standardised features, the training rows first, with 0 in the gaps."""
    gaps: Any
    train_target: Any
    test_target: Any


class KernelRegression(Workflow):
    family = "kernel_regression"
    utility = "1 / (1 + MSE / the target's variance) on the test part, averaged over eight splits."
    Settings = KernelSettings
    options = (
        Option("impute", "gaps take the column's mean", "gaps are regressed on other columns"),
        Option("clip", "standardised features", "the same, clipped at {limit} deviations"),
        Option("whiten", "correlated features", "covariance to the power -{whitening} applied"),
        Option("weigh", "equal features", "each times |correlation| ** {relevance_power}"),
        Option("kernel", "linear kernel", "Gaussian kernel"),
        Option("narrow", "width {width}", "width divided by {narrowing}", needs="kernel"),
        Option(
            "penalise",
            "penalty {penalty}",
            "penalty times {penalty_factor}",
            further=("penalty times {penalty_factor} squared",),
        ),
        Option("squash", "the target itself", "asinh of the target, mapped back"),
        Option("huber", "squared loss", "Huber loss, by two more fits", costs=(1, 3)),
        Option("stretch", "predictions as they are", "their spread times {stretch}"),
        Option("blend", "the kernel model alone", "{blend} of a neighbours' average mixed in"),
    )

    def __init__(self, data: Samples, settings: KernelSettings) -> None:
        super().__init__(data, settings)
        generator, self.cut = np.random.default_rng(settings.seed), settings.training_rows
        self.splits = [self.damaged_split(generator) for _ in range(REPEATS)]

    def damaged_split(self, generator: np.random.Generator) -> Split:
        rows = generator.permutation(len(self.data.target))[: self.cut + 200]
        features, target = self.data.features[rows], self.data.target[rows].astype(float)
        wrong = generator.random(features.shape) < self.settings.wrong_cells
        features = features + wrong * generator.normal(0, 5 * features.std(axis=0), features.shape)
        gaps = generator.random(features.shape) < self.settings.missing
        known = np.where(gaps, np.nan, features)[: self.cut]
        deviation = np.maximum(np.nanstd(known, axis=0), 0.1 * features.std(axis=0) + 1e-6)
        standard = np.where(gaps, 0, features - np.nanmean(known, axis=0)) / deviation
        wrong = generator.permutation(self.cut)[: round(self.settings.wrong_targets * self.cut)]
        target[wrong] += 4 * target.std() * generator.choice([-1, 1], len(wrong))
        target = (target - np.median(target[: self.cut])) / target[: self.cut].std()
        return Split(standard, gaps, target[: self.cut], target[self.cut :])

    def summary(self) -> dict[str, Any]:
        train = self.splits[0].standard[: self.cut]
        spectrum = np.linalg.eigvalsh(train.T @ train / self.cut)[::-1]
        return {"features": train.shape[1], "covariance_eigenvalues": spectrum.round(2).tolist()}

    def run(self, on: Switches) -> float:
        return float(np.mean([self.score(repeat, on) for repeat in range(REPEATS)]))

    def score(self, repeat: int, on: Switches) -> float:
        split, preparation = self.splits[repeat], (repeat, on.impute, on.clip, on.whiten, on.weigh)
        target = np.arcsinh(2 * split.train_target) / 2 if on.squash else split.train_target
        centre = target.mean()
        predicted = self.fit(preparation, on.kernel, on.narrow, on.penalise, on.squash, on.huber)
        if on.blend:
            average = self.neighbours(preparation) @ (target - centre)
            predicted = predicted + self.settings.blend * (average - predicted)
        if on.stretch:
            predicted = predicted * self.settings.stretch
        predicted = np.clip(predicted + centre, target.min(), target.max())
        if on.squash:
            predicted = np.sinh(2 * predicted) / 2
        error = np.square(predicted - split.test_target).mean()
        return float(1 / (1 + error / split.test_target.var()))

    @shared
    def features(self, repeat: int, impute: bool, clip: bool, whiten: bool, weigh: bool) -> Any:
        split, limit = self.splits[repeat], self.settings.limit if clip else np.inf
        features = np.clip(split.standard, -limit, limit)
        covariance = features[: self.cut].T @ features[: self.cut] / self.cut
        covariance += 0.05 * np.eye(len(covariance))
        if impute:
            precision = np.linalg.inv(covariance)
            features = np.where(split.gaps, -features @ precision / np.diag(precision), features)
        if whiten:
            sizes, axes = np.linalg.eigh(covariance)
            features = features @ (axes * sizes**-self.settings.whitening) @ axes.T
        if weigh:
            train, target = features[: self.cut], split.train_target - split.train_target.mean()
            relevance = np.abs(target @ train) / (np.linalg.norm(train, axis=0) + 1e-6)
            features = features * relevance**self.settings.relevance_power
        return features / np.sqrt(features[: self.cut].var(axis=0).sum())

    @shared
    def gram(self, preparation: tuple[Any, ...], kernel: bool, narrow: bool) -> Any:
        features = self.features(*preparation)
        if not kernel:
            return features @ features[: self.cut].T
        width = self.settings.width / (self.settings.narrowing if narrow else 1)
        return np.exp(-cdist(features, features[: self.cut], "sqeuclidean") / width**2)

    @shared
    def fit(
        self,
        preparation: tuple[Any, ...],
        kernel: bool,
        narrow: bool,
        penalise: int,
        squash: bool,
        huber: bool,
    ) -> Any:
        """Predict the test part, less the training part's mean."""
        train, test = np.split(self.gram(preparation, kernel, narrow), [self.cut])
        target = self.splits[preparation[0]].train_target
        target = np.arcsinh(2 * target) / 2 if squash else target
        target = target - target.mean()
        penalty = self.settings.penalty * self.settings.penalty_factor**penalise
        weights = np.ones(self.cut)
        for _ in range(3 if huber else 1):
            inverse = np.linalg.inv(train + np.diag(penalty / weights))
            left_out_errors = inverse @ target / np.diag(inverse)
            sizes = np.abs(left_out_errors) / (self.settings.huber * target.std())
            weights = 1 / np.maximum(1, sizes)
        return test @ (inverse @ target)

    @shared
    def neighbours(self, preparation: tuple[Any, ...]) -> Any:
        """Return each test row's weights on the training rows."""
        train, test = np.split(self.features(*preparation), [self.cut])
        weights = (0.05 + cdist(test, train, "sqeuclidean")) ** -3
        return weights / weights.sum(axis=1, keepdims=True)
