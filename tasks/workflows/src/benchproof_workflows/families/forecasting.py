"""Forecasting a series from its own past, by one ridge regression that is never refitted."""

from typing import Annotated, Any

import numpy as np
from scipy.stats import iqr
from sklearn.linear_model import Ridge
from sklearn.preprocessing import RobustScaler, StandardScaler

from benchproof import Record
from benchproof_workflows import Between, Option, Switches, Workflow, quartiles


class ForecastingSettings(Record):
    window_start: Annotated[float, Between(0.0, 0.25)] = 0.0
    window_end: Annotated[float, Between(0.75, 1.0)] = 1.0
    train_share: Annotated[float, Between(0.55, 0.85)] = 0.75
    horizon: Annotated[int, Between(1, 8)] = 1
    lags: Annotated[int, Between(2, 14)] = 12
    weak_alpha: Annotated[float, Between(0.01, 5.0, log=True)] = 1.0
    strong_alpha: Annotated[float, Between(10.0, 1000.0, log=True)] = 10.0


class Forecasting(Workflow):
    family = "forecasting"
    utility = "1 / (1 + MAE / IQR), with the MAE {horizon} ahead and the training part's IQR."
    Settings = ForecastingSettings
    options = (
        Option("trend", "no time feature", "time as a feature"),
        Option("long_memory", "the last known value", "the last {lags} known values"),
        Option("log", "the series itself", "ln(1 + series), with predictions mapped back"),
        Option("penalise", "alpha = {weak_alpha}", "alpha = {strong_alpha}"),
        Option("robust", "standard scaling", "robust scaling"),
        Option("difference", "predict the level", "predict the change since the last known value"),
    )

    def __init__(self, data: Any, settings: ForecastingSettings) -> None:
        super().__init__(data, settings)
        start, end = int(settings.window_start * len(data)), int(settings.window_end * len(data))
        self.series = data[start:end]
        self.cut = int(settings.train_share * len(self.series))

    def summary(self) -> dict[str, Any]:
        known = self.series[: self.cut]
        return {
            "points": len(self.series),
            "training_points": self.cut,
            "training_quartiles": quartiles(known),
            "lag_1_correlation": round(float(np.corrcoef(known[1:], known[:-1])[0, 1]), 3),
        }

    def run(self, on: Switches) -> float:
        horizon, lags = self.settings.horizon, self.settings.lags
        level = np.log1p(self.series) if on.log else self.series
        last_known = np.concatenate([level[:horizon], level[:-horizon]])
        working = level - last_known if on.difference else level
        times = np.arange(horizon + lags - 1, len(level))
        columns = [working[times - horizon - lag] for lag in range(lags if on.long_memory else 1)]
        features = np.column_stack([*columns, times / self.cut] if on.trend else columns)
        past, future = times < self.cut, times >= self.cut
        scaler = (RobustScaler() if on.robust else StandardScaler()).fit(features[past])
        alpha = self.settings.strong_alpha if on.penalise else self.settings.weak_alpha
        model = Ridge(alpha, solver="svd").fit(
            scaler.transform(features[past]), working[times[past]]
        )
        predicted = model.predict(scaler.transform(features[future]))
        if on.difference:
            predicted += last_known[self.cut :]
        if on.log:
            predicted = np.expm1(predicted)
        error = np.abs(predicted - self.series[self.cut :]).mean()
        return float(1 / (1 + error / iqr(self.series[: self.cut])))
