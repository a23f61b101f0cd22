"""Kernel ridge regression on a table with gaps and gross errors."""

from typing import Annotated, Any

import numpy as np
from scipy.spatial.distance import cdist

from benchproof import Record
from benchproof_workflows import SEED, Between, Option, Samples, Switches, Workflow, shared


class KernelSettings(Record):
    seed: Annotated[int, SEED] = 0
    training_rows: Annotated[int, Between(60, 150)] = 100
    feature_share: Annotated[float, Between(0.85, 1.0)] = 1.0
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


class KernelRegression(Workflow):
    family = "kernel_regression"
    utility = "1 / (1 + MSE / the target's variance), on the test part."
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
        kept = data.subset(settings.seed, 1.0, settings.feature_share)
        generator, self.cut = np.random.default_rng(settings.seed), settings.training_rows
        rows = generator.permutation(len(kept.target))[: self.cut + 300]
        features, target = kept.features[rows], kept.target[rows].astype(float)
        wrong = generator.random(features.shape) < settings.wrong_cells
        features = features + wrong * generator.normal(0, 5 * features.std(axis=0), features.shape)
        self.gaps = generator.random(features.shape) < settings.missing
        known = np.where(self.gaps, np.nan, features)[: self.cut]
        deviation = np.maximum(np.nanstd(known, axis=0), 0.1 * features.std(axis=0) + 1e-6)
        self.standard = np.where(self.gaps, 0, features - np.nanmean(known, axis=0)) / deviation
        wrong = generator.random(self.cut) < settings.wrong_targets
        target[: self.cut] += wrong * generator.normal(0, 4 * target.std(), self.cut)
        target = (target - np.median(target[: self.cut])) / target[: self.cut].std()
        self.train_target, self.test_target = np.split(target, [self.cut])

    def summary(self) -> dict[str, Any]:
        train = self.standard[: self.cut]
        spectrum = np.linalg.eigvalsh(train.T @ train / self.cut)[::-1]
        return {"features": train.shape[1], "covariance_eigenvalues": spectrum.round(2).tolist()}

    def run(self, on: Switches) -> float:
        preparation = on.impute, on.clip, on.whiten, on.weigh
        target = np.arcsinh(2 * self.train_target) / 2 if on.squash else self.train_target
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
        error = np.square(predicted - self.test_target).mean()
        return float(1 / (1 + error / self.test_target.var()))

    @shared
    def features(self, impute: bool, clip: bool, whiten: bool, weigh: bool) -> Any:
        limit = self.settings.limit if clip else np.inf
        features = np.clip(self.standard, -limit, limit)
        covariance = features[: self.cut].T @ features[: self.cut] / self.cut
        covariance += 0.05 * np.eye(len(covariance))
        if impute:
            precision = np.linalg.inv(covariance)
            features = np.where(self.gaps, -features @ precision / np.diag(precision), features)
        if whiten:
            sizes, axes = np.linalg.eigh(covariance)
            features = features @ (axes * sizes**-self.settings.whitening) @ axes.T
        if weigh:
            train, target = features[: self.cut], self.train_target - self.train_target.mean()
            relevance = np.abs(target @ train) / (np.linalg.norm(train, axis=0) + 1e-6)
            features = features * relevance**self.settings.relevance_power
        return features / np.sqrt(features[: self.cut].var(axis=0).sum())

    @shared
    def gram(self, preparation: tuple[bool, ...], kernel: bool, narrow: bool) -> Any:
        features = self.features(*preparation)
        if not kernel:
            return features @ features[: self.cut].T
        width = self.settings.width / (self.settings.narrowing if narrow else 1)
        return np.exp(-cdist(features, features[: self.cut], "sqeuclidean") / width**2)

    @shared
    def fit(
        self,
        preparation: tuple[bool, ...],
        kernel: bool,
        narrow: bool,
        penalise: int,
        squash: bool,
        huber: bool,
    ) -> Any:
        """Predict the test part, less the training part's mean."""
        train, test = np.split(self.gram(preparation, kernel, narrow), [self.cut])
        target = np.arcsinh(2 * self.train_target) / 2 if squash else self.train_target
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
    def neighbours(self, preparation: tuple[bool, ...]) -> Any:
        """Return each test row's weights on the training rows."""
        train, test = np.split(self.features(*preparation), [self.cut])
        weights = (0.05 + cdist(test, train, "sqeuclidean")) ** -3
        return weights / weights.sum(axis=1, keepdims=True)
