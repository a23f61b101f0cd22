"""Finding the rows of a query's class among feature vectors, without labels."""

from typing import Annotated, Any

import numpy as np

from benchproof import Record
from benchproof_workflows import SEED, Between, Option, Samples, Switches, Workflow, shared


class SearchSettings(Record):
    seed: Annotated[int, SEED] = 0
    rows: Annotated[int, Between(120, 170)] = 150
    feature_share: Annotated[float, Between(0.35, 1.0)] = 1.0
    noise: Annotated[float, Between(0.05, 0.8, log=True)] = 0.3
    gain: Annotated[float, Between(0.02, 0.4, log=True)] = 0.1
    power: Annotated[float, Between(0.3, 0.7)] = 0.5
    scaling: Annotated[float, Between(0.3, 1.0)] = 1.0
    kept_share: Annotated[float, Between(0.15, 0.5)] = 0.3
    whitening: Annotated[float, Between(0.05, 0.25)] = 0.15
    few: Annotated[int, Between(4, 12)] = 6
    step: Annotated[float, Between(0.2, 0.7)] = 0.5
    hubness: Annotated[float, Between(0.3, 1.0)] = 0.6
    overlap: Annotated[float, Between(0.2, 1.5, log=True)] = 0.5


class SimilaritySearch(Workflow):
    family = "similarity_search"
    utility = "mean average precision, with each row in turn as the query."
    Settings = SearchSettings
    options = (
        Option("compress", "features as they are", "signed features to the power {power}"),
        Option("scale", "no scaling", "each over its deviation to the power {scaling}"),
        Option("centre", "no centring", "the mean row subtracted"),
        Option("reduce", "all principal axes", "the first {kept_share} of them"),
        Option("whiten", "axes as they are", "each over its energy to the power {whitening}"),
        Option("normalise", "any lengths", "rows of unit length"),
        Option(
            "reach",
            "{few} neighbours",
            "twice as many",
            further=("three times as many", "four times as many"),
            costs=(1, 2, 3, 4),
        ),
        Option("expand", "queries as they are", "each moved {step} of the way to its neighbours"),
        Option("augment", "rows as they are", "each moved {step} of the way to its neighbours"),
        Option("hubs", "plain distances", "less {hubness} of the row's distance to its neighbours"),
        Option("overlap", "no re-ranking", "shared neighbours bring a row closer"),
    )

    def __init__(self, data: Samples, settings: SearchSettings) -> None:
        super().__init__(data, settings)
        kept = data.subset(settings.seed, 1.0, settings.feature_share)
        generator = np.random.default_rng(settings.seed)
        rows = generator.permutation(len(kept.target))[: settings.rows]
        features, self.labels = kept.features[rows], kept.target[rows]
        # Each feature is measured with noise, and each row with a gain of its own.
        deviation = features.std(axis=0) + 0.1 * np.median(features.std(axis=0)) + 1e-6
        features = features + generator.normal(0, settings.noise * deviation, features.shape)
        self.features = features * generator.lognormal(0, settings.gain, (len(rows), 1))

    def summary(self) -> dict[str, Any]:
        sizes = np.unique(self.labels, return_counts=True)[1].tolist()
        return Samples(self.features, self.labels).summary() | {"class_sizes": sizes}

    def run(self, on: Switches) -> float:
        embedding = on.compress, on.scale, on.centre, on.reduce, on.whiten, on.normalise
        rows = self.embedded(*embedding)
        weights = self.neighbours(embedding, on.reach)
        moved = rows + self.settings.step * (weights @ rows - rows)
        distances = squared_distances(moved if on.expand else rows, moved if on.augment else rows)
        distances /= distances.mean()
        if on.hubs:
            distances -= self.settings.hubness * (distances.T * weights).sum(axis=1)
        if on.overlap:
            distances -= self.settings.overlap * np.sqrt(weights) @ np.sqrt(weights).T
        np.fill_diagonal(distances, np.inf)
        hits = self.labels[distances.argsort(axis=1)[:, :-1]] == self.labels[:, None]
        precision = hits.cumsum(axis=1) / np.arange(1, len(hits))
        return float(((precision * hits).sum(axis=1) / np.maximum(hits.sum(axis=1), 1)).mean())

    @shared
    def embedded(
        self, compress: bool, scale: bool, centre: bool, reduce: bool, whiten: bool, normalise: bool
    ) -> Any:
        rows, settings = self.features, self.settings
        if compress:
            rows = np.sign(rows) * np.abs(rows) ** settings.power
        if scale:
            rows = rows / rows.std(axis=0) ** settings.scaling
        if centre:
            rows = rows - rows.mean(axis=0)
        rows, lengths, _ = np.linalg.svd(rows, full_matrices=False)
        rows = rows * lengths ** (1 - 2 * settings.whitening * whiten)
        if reduce:
            rows = rows[:, : max(3, round(settings.kept_share * len(lengths)))]
        return rows / np.linalg.norm(rows, axis=1, keepdims=True) if normalise else rows

    @shared
    def neighbours(self, embedding: tuple[bool, ...], reach: int) -> Any:
        """Return each row's weights on itself and its nearest rows, which fall with their rank."""
        rows = self.embedded(*embedding)
        ranks = squared_distances(rows, rows).argsort(axis=1).argsort(axis=1)
        weights = np.maximum(self.settings.few * (reach + 1) + 1 - ranks, 0)
        return weights / weights.sum(axis=1, keepdims=True)


def squared_distances(left: Any, right: Any) -> Any:
    left, right = left - right.mean(axis=0), right - right.mean(axis=0)
    return (left**2).sum(axis=1)[:, None] + (right**2).sum(axis=1) - 2 * left @ right.T
