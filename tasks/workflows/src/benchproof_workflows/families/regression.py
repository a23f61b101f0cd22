"""Ridge regression on a table of numbers."""

from typing import Annotated, Any

import numpy as np
from scipy.stats import iqr
from sklearn.linear_model import Ridge
from sklearn.preprocessing import PolynomialFeatures, RobustScaler, StandardScaler

from benchproof import Record
from benchproof_workflows import SEED, Between, Option, Samples, Switches, Workflow, quartiles


class RegressionSettings(Record):
    seed: Annotated[int, SEED] = 20260907
    row_share: Annotated[float, Between(0.3, 1.0)] = 1.0
    feature_share: Annotated[float, Between(0.5, 1.0)] = 1.0
    test_share: Annotated[float, Between(0.3, 0.85)] = 0.3
    weak_alpha: Annotated[float, Between(0.01, 5.0, log=True)] = 1.0
    strong_alpha: Annotated[float, Between(10.0, 1000.0, log=True)] = 10.0


class Regression(Workflow):
    family = "regression"
    utility = "1 / (1 + MAE / IQR), with the test MAE and the IQR of the training targets."
    Settings = RegressionSettings
    options = (
        Option("log_target", "fit y", "fit ln(1 + y), and map predictions back"),
        Option("scale", "no scaling", "scale the features"),
        Option("polynomial", "linear terms", "terms up to degree 2, not rescaled"),
        Option("penalise", "alpha = {weak_alpha}", "alpha = {strong_alpha}"),
        Option("no_squares", "squares and products", "products only", needs="polynomial"),
        Option("robust", "standard scaling", "robust scaling", needs="scale"),
    )

    def __init__(self, data: Samples, settings: RegressionSettings) -> None:
        super().__init__(data, settings)
        kept = data.subset(settings.seed, settings.row_share, settings.feature_share)
        self.train, self.test = kept.split(settings.seed, settings.test_share)

    def summary(self) -> dict[str, Any]:
        return {"train": self.train.summary(), "target_quartiles": quartiles(self.train.target)}

    def run(self, on: Switches) -> float:
        train, test = self.train.features, self.test.features
        if on.scale:
            scaler = RobustScaler() if on.robust else StandardScaler()
            train, test = scaler.fit_transform(train), scaler.transform(test)
        if on.polynomial:
            terms = PolynomialFeatures(2, interaction_only=on.no_squares, include_bias=False)
            train, test = terms.fit_transform(train), terms.transform(test)
        alpha = self.settings.strong_alpha if on.penalise else self.settings.weak_alpha
        target = np.log1p(self.train.target) if on.log_target else self.train.target
        predicted = Ridge(alpha, solver="svd").fit(train, target).predict(test)
        if on.log_target:
            predicted = np.expm1(predicted)
        error = np.abs(predicted - self.test.target).mean()
        return float(1 / (1 + error / iqr(self.train.target)))
