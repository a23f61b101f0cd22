"""Forecasting a seasonal series several steps ahead, from every origin in its last part."""

from typing import Annotated, Any

import numpy as np

from benchproof import Record
from benchproof_workflows import Between, Option, Switches, Workflow, quartiles, shared


class SeasonalSettings(Record):
    period: int = 12
    """At least the horizon."""
    start: Annotated[float, Between(0.0, 1.0)] = 0.5
    training_points: Annotated[int, Between(60, 150)] = 100
    horizon: Annotated[int, Between(2, 10)] = 6
    few_lags: Annotated[int, Between(1, 4)] = 2
    more_lags: Annotated[int, Between(6, 14)] = 12
    harmonics: Annotated[int, Between(1, 4)] = 2
    penalty: Annotated[float, Between(0.003, 0.1, log=True)] = 0.02
    penalty_factor: Annotated[float, Between(4.0, 20.0, log=True)] = 10.0
    half_life: Annotated[int, Between(10, 50, log=True)] = 25
    smoothing: Annotated[float, Between(0.2, 0.6)] = 0.4
    correction: Annotated[float, Between(0.2, 0.7)] = 0.5
    blend: Annotated[float, Between(0.1, 0.35)] = 0.2


class SeasonalForecasting(Workflow):
    family = "seasonal_forecasting"
    utility = "1 / (1 + RMSE / that of repeating the last period), over 1 to {horizon} steps ahead."
    Settings = SeasonalSettings
    options = (
        Option("log", "the series itself", "ln(1 + series), with forecasts mapped back"),
        Option("difference", "model the level", "model the change since the last period"),
        Option("more_lags", "{few_lags} lags", "{more_lags} lags"),
        Option("smooth", "raw lags", "lags smoothed exponentially, keeping {smoothing} a step"),
        Option("season", "no calendar", "{harmonics} harmonics of the period as features"),
        Option("trend", "no time feature", "time as a feature"),
        Option("penalise", "ridge penalty {penalty}", "penalty times {penalty_factor}"),
        Option("recent", "equal weights", "weights that halve every {half_life} steps back"),
        Option("direct", "one model, fed its own forecasts", "a model for each step ahead"),
        Option("refit", "fitted once", "fitted again at four origins", costs=(1, 4)),
        Option("correct", "no correction", "{correction} of the last one-step error added"),
        Option(
            "blend",
            "the model alone",
            "{blend} of the last period's value mixed in",
            further=("{blend} of the last known value mixed in",),
        ),
    )

    def __init__(self, data: Any, settings: SeasonalSettings) -> None:
        super().__init__(data, settings)
        self.first = settings.period + settings.more_lags
        self.cut = self.first + settings.training_points
        length = min(len(data), self.cut + 120)
        start = round(settings.start * (len(data) - length))
        self.series = data[start : start + length]
        # An origin is the first step that is not yet known.
        self.origins = np.arange(self.cut, length - settings.horizon + 1)
        self.times = self.origins[:, None] + np.arange(settings.horizon)

    def summary(self) -> dict[str, Any]:
        known = self.series[: self.cut]
        return {
            "origins": len(self.origins),
            "training_quartiles": quartiles(known),
            "correlation_by_lag": {
                str(lag): round(float(np.corrcoef(known[lag:], known[:-lag])[0, 1]), 3)
                for lag in (1, self.settings.period // 2, self.settings.period)
            },
        }

    def run(self, on: Switches) -> float:
        settings = self.settings
        level = np.log1p(self.series) if on.log else self.series
        design = on.log, on.difference, on.more_lags, on.smooth, on.season, on.trend
        forecasts = self.forecasts(design, on.penalise, on.recent, on.direct, on.refit)
        if on.correct:
            errors = np.concatenate([[0], level[self.origins[:-1]] - forecasts[:-1, 0]])
            forecasts = forecasts + settings.correction * errors[:, None]
        if on.log:
            forecasts = np.expm1(np.minimum(forecasts, level.max() + 1))
        repeated, truth = self.series[self.times - settings.period], self.series[self.times]
        if on.blend:
            naive = repeated if on.blend == 1 else self.series[self.origins - 1, None]
            forecasts = forecasts + settings.blend * (naive - forecasts)
        return float(1 / (1 + np.linalg.norm(forecasts - truth) / np.linalg.norm(repeated - truth)))

    @shared
    def forecasts(
        self, design: tuple[bool, ...], penalise: bool, recent: bool, direct: bool, refit: bool
    ) -> Any:
        log, difference, more_lags, smooth, season, trend = design
        settings, horizon = self.settings, self.settings.horizon
        level = np.log1p(self.series) if log else self.series
        last_period = np.concatenate([level[: settings.period], level[: -settings.period]])
        working = level - last_period * difference
        lags = settings.more_lags if more_lags else settings.few_lags
        history = working.copy()
        if smooth:
            for time in range(1, len(history)):
                history[time] += settings.smoothing * (history[time - 1] - history[time])
        clock = np.arange(len(level))[:, None]
        angles = 2 * np.pi * clock * np.arange(1, settings.harmonics + 1) / settings.period
        calendar = np.hstack([np.sin(angles) * season, np.cos(angles) * season, clock * trend])
        features = np.hstack([history[clock - np.arange(1, lags + 1)], calendar])
        penalty = settings.penalty * (settings.penalty_factor if penalise else 1)

        parts = []
        for origins in np.array_split(self.origins, 4 if refit else 1):
            steps = horizon if direct else 1
            rows = np.arange(self.first, origins[0] - steps + 1)
            weights = 0.5 ** ((rows[-1] - rows) / settings.half_life if recent else 0 * rows)
            targets = working[rows[:, None] + np.arange(steps)]
            slopes, intercept = ridge(features[rows], targets, weights / weights.sum(), penalty)
            ahead, past = [features[origins] @ slopes + intercept], features[origins, :lags]
            for step in range(steps, horizon):
                newest = ahead[-1] + smooth * settings.smoothing * (past[:, :1] - ahead[-1])
                past = np.hstack([newest, past[:, :-1]])
                ahead.append(np.hstack([past, calendar[origins + step]]) @ slopes + intercept)
            parts.append(np.hstack(ahead))
        return np.vstack(parts) + last_period[self.times] * difference


def ridge(features: Any, targets: Any, weights: Any, penalty: float) -> tuple[Any, Any]:
    """Return slopes and intercepts. The penalty acts on standardised features."""
    centre = weights @ features
    centred = features - centre
    covariance = (centred.T * weights) @ centred
    covariance += np.diag(penalty * np.diag(covariance) + 1e-12)
    slopes = np.linalg.solve(covariance, (centred.T * weights) @ targets)
    return slopes, weights @ targets - centre @ slopes
