"""Logistic regression on a table of numbers."""

from typing import Annotated, Any

import numpy as np
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectPercentile, f_classif
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.preprocessing import StandardScaler

from benchproof import Record
from benchproof_workflows import SEED, Between, Option, Samples, Switches, Workflow, shared


class ClassificationSettings(Record):
    seed: Annotated[int, SEED] = 20260907
    row_share: Annotated[float, Between(0.3, 1.0)] = 1.0
    feature_share: Annotated[float, Between(0.3, 1.0)] = 1.0
    test_share: Annotated[float, Between(0.3, 0.85)] = 0.3
    weak_c: Annotated[float, Between(0.2, 30.0, log=True)] = 1.0
    strong_c: Annotated[float, Between(0.001, 0.1, log=True)] = 0.05
    kept_percent: Annotated[int, Between(30, 80)] = 50
    kept_variance: Annotated[float, Between(0.6, 0.99)] = 0.95


class Classification(Workflow):
    family = "classification"
    utility = "balanced accuracy on the test part."
    Settings = ClassificationSettings
    options = (
        Option("log", "raw features", "signed log of the features"),
        Option("scale", "no scaling", "standard scaling"),
        Option("balance", "equal class weights", "balanced class weights"),
        Option("penalise", "inverse penalty C = {weak_c}", "C = {strong_c}"),
        Option("select", "all features", "the best {kept_percent}% of features by ANOVA F"),
        Option("pca", "no PCA", "PCA that keeps {kept_variance} of the variance"),
    )

    def __init__(self, data: Samples, settings: ClassificationSettings) -> None:
        super().__init__(data, settings)
        kept = data.subset(settings.seed, settings.row_share, settings.feature_share)
        self.train, self.test = kept.split(settings.seed, settings.test_share)

    def summary(self) -> dict[str, Any]:
        sizes = np.unique(self.train.target, return_counts=True)[1].tolist()
        return {"train": self.train.summary(), "class_sizes": sizes}

    def run(self, on: Switches) -> float:
        train, test = self.features(on.log, on.scale, on.select, on.pca)
        c = self.settings.strong_c if on.penalise else self.settings.weak_c
        weights = "balanced" if on.balance else None
        model = LogisticRegression(C=c, class_weight=weights, max_iter=3000, random_state=17)
        predicted = model.fit(train, self.train.target).predict(test)
        return float(balanced_accuracy_score(self.test.target, predicted))

    @shared
    def features(self, log: bool, scale: bool, select: bool, pca: bool) -> tuple[Any, Any]:
        train, test = self.train.features, self.test.features
        if log:
            train, test = (np.sign(part) * np.log1p(np.abs(part)) for part in (train, test))
        steps = [
            (scale, StandardScaler()),
            (select, SelectPercentile(f_classif, percentile=self.settings.kept_percent)),
            (pca, PCA(self.settings.kept_variance, svd_solver="full")),
        ]
        for wanted, step in steps:
            if wanted:
                train, test = step.fit_transform(train, self.train.target), step.transform(test)
        return train, test
