"""K-means on a table of numbers, judged against classes that it never sees."""

from typing import Annotated, Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import normalized_mutual_info_score
from sklearn.preprocessing import StandardScaler

from benchproof import Record
from benchproof_workflows import SEED, Between, Option, Samples, Switches, Workflow, shared


class ClusteringSettings(Record):
    seed: Annotated[int, SEED] = 17
    row_share: Annotated[float, Between(0.4, 1.0)] = 1.0
    feature_share: Annotated[float, Between(0.3, 1.0)] = 1.0
    extra_clusters: Annotated[int, Between(0, 3)] = 0
    kept_variance: Annotated[float, Between(0.5, 0.99)] = 0.95
    starts: Annotated[int, Between(3, 15)] = 10


class Clustering(Workflow):
    family = "clustering"
    utility = "normalised mutual information between the clusters and the classes."
    Settings = ClusteringSettings
    options = (
        Option("log", "raw features", "signed log of the features"),
        Option("scale", "no scaling", "standard scaling"),
        Option("pca", "no PCA", "PCA that keeps {kept_variance} of the variance"),
        Option("restart", "one start", "the best of {starts} starts"),
        Option("whiten", "components as they are", "whitened components", needs="pca"),
        Option("random_start", "k-means++ starts", "random starts"),
    )

    def __init__(self, data: Samples, settings: ClusteringSettings) -> None:
        super().__init__(data, settings)
        self.samples = data.subset(settings.seed, settings.row_share, settings.feature_share)
        self.class_sizes = np.unique(self.samples.target, return_counts=True)[1].tolist()

    def summary(self) -> dict[str, Any]:
        return {**self.samples.summary(), "class_sizes": self.class_sizes}

    def run(self, on: Switches) -> float:
        model = KMeans(
            len(self.class_sizes) + self.settings.extra_clusters,
            init="random" if on.random_start else "k-means++",
            n_init=self.settings.starts if on.restart else 1,
            random_state=self.settings.seed,
        )
        clusters = model.fit_predict(self.features(on.log, on.scale, on.pca, on.whiten))
        return min(1.0, float(normalized_mutual_info_score(self.samples.target, clusters)))

    @shared
    def features(self, log: bool, scale: bool, pca: bool, whiten: bool) -> Any:
        features = self.samples.features
        if log:
            features = np.sign(features) * np.log1p(np.abs(features))
        if scale:
            features = StandardScaler().fit_transform(features)
        if pca:
            reducer = PCA(self.settings.kept_variance, svd_solver="full", whiten=whiten)
            features = reducer.fit_transform(features)
        return features
