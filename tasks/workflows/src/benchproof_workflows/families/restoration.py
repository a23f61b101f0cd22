"""Removing added Gaussian noise from a grey image, with a chain of filters."""

from typing import Annotated, Any

import numpy as np
from scipy.ndimage import gaussian_filter, median_filter
from scipy.signal import wiener

from benchproof import Record
from benchproof_workflows import SEED, Between, OneOf, Option, Switches, Workflow, quartiles, shared


class RestorationSettings(Record):
    seed: Annotated[int, SEED] = 20260907
    noise: Annotated[float, Between(0.02, 0.35, log=True)] = 0.1
    small_median: Annotated[int, OneOf(3, 5)] = 3
    large_median: Annotated[int, OneOf(7, 9)] = 5
    small_sigma: Annotated[float, Between(0.4, 1.5)] = 0.8
    large_sigma: Annotated[float, Between(1.6, 3.0)] = 1.6
    wiener_window: Annotated[int, OneOf(3, 5, 7, 9, 11)] = 5
    sharpening: Annotated[float, Between(0.2, 2.0, log=True)] = 0.5


class Restoration(Workflow):
    family = "image_restoration"
    utility = "1 / (1 + RMSE / {noise}) against the clean image."
    Settings = RestorationSettings
    options = (
        Option("median", "no median filter", "median filter"),
        Option("blur", "no Gaussian filter", "Gaussian filter"),
        Option("wiener", "no Wiener filter", "Wiener filter, {wiener_window} pixels wide"),
        Option("sharpen", "no sharpening", "unsharp mask of strength {sharpening}"),
        Option("wide_blur", "sigma {small_sigma}", "sigma {large_sigma}", needs="blur"),
        Option("wide_median", "{small_median} pixels", "{large_median} pixels", needs="median"),
    )

    def __init__(self, data: Any, settings: RestorationSettings) -> None:
        super().__init__(data, settings)
        noise = np.random.default_rng(settings.seed).normal(0, settings.noise, data.shape)
        self.noisy = np.clip(data + noise, 0, 1)

    def summary(self) -> dict[str, Any]:
        return {"shape": list(self.noisy.shape), "noisy_quartiles": quartiles(self.noisy)}

    def run(self, on: Switches) -> float:
        window = self.settings.large_median if on.wide_median else self.settings.small_median
        sigma = self.settings.large_sigma if on.wide_blur else self.settings.small_sigma
        image = self.after_median(window) if on.median else self.noisy
        if on.blur:
            image = gaussian_filter(image, sigma)
        if on.wiener:
            image = wiener(image, self.settings.wiener_window)
        if on.sharpen:
            image = image + self.settings.sharpening * (image - gaussian_filter(image, 1))
        error = np.sqrt(np.mean(np.square(np.clip(image, 0, 1) - self.data)))
        return float(1 / (1 + error / self.settings.noise))

    @shared
    def after_median(self, window: int) -> Any:
        return median_filter(self.noisy, window)
