"""Restoring a blurred photograph that has shot noise and hot pixels."""

from typing import Annotated, Any

import numpy as np
from scipy.fft import dctn, idctn
from scipy.ndimage import gaussian_filter, median_filter, uniform_filter

from benchproof import Record
from benchproof_workflows import SEED, Between, Option, Switches, Workflow, quartiles, shared

SIDE = 80


class DeblurringSettings(Record):
    noise_seed: Annotated[int, SEED] = 0
    top: Annotated[float, Between(0.1, 0.9)] = 0.5
    left: Annotated[float, Between(0.1, 0.9)] = 0.5
    blur: Annotated[float, Between(0.6, 1.8, log=True)] = 1.0
    photons: Annotated[int, Between(100, 5000, log=True)] = 500
    hot_share: Annotated[float, Between(0.0005, 0.01, log=True)] = 0.003
    hot_limit: Annotated[float, Between(1.5, 5.0)] = 3.0
    threshold: Annotated[float, Between(0.7, 2.5)] = 1.5
    penalty: Annotated[float, Between(0.02, 0.5, log=True)] = 0.1
    assumed_blur: Annotated[float, Between(0.6, 1.2)] = 0.8
    widening: Annotated[float, Between(1.15, 1.4)] = 1.3
    variation: Annotated[float, Between(0.3, 2.0, log=True)] = 1.0
    sharpening: Annotated[float, Between(0.2, 0.8)] = 0.5
    feedback: Annotated[float, Between(0.4, 1.2)] = 0.8


class Deblurring(Workflow):
    family = "deblurring"
    utility = "1 / (1 + RMSE / the RMSE of the photograph as taken), against the clean image."
    Settings = DeblurringSettings
    options = (
        Option("despeckle", "hot pixels stay", "pixels far from the local median take it"),
        Option("stabilise", "denoise intensities", "denoise their square roots", needs="denoise"),
        Option(
            "denoise",
            "no denoising first",
            "a local Wiener filter first",
            further=("thresholds on 8 x 8 cosine blocks first",),
            costs=(1, 1.25, 2),
        ),
        Option(
            "deconvolve",
            "no deconvolution",
            "Tikhonov deconvolution",
            further=("Richardson-Lucy deconvolution",),
            costs=(1, 1.25, 2),
        ),
        Option("hard", "gentle deconvolution", "three times as hard", needs="deconvolve"),
        Option("wide", "assume {assumed_blur} of the true blur", "assume {widening} times that"),
        Option("median", "no median afterwards", "the mean of the image and its 3 x 3 median"),
        Option("flatten", "no total variation", "8 steps down the total variation", costs=(1, 2)),
        Option("sharpen", "no sharpening", "unsharp mask of strength {sharpening}"),
        Option("guard", "sharpen everywhere", "sharpen only near edges", needs="sharpen"),
        Option("feed_back", "no feedback", "{feedback} of the blurred residual added back"),
    )

    def __init__(self, data: Any, settings: DeblurringSettings) -> None:
        super().__init__(data, settings)
        grey = 0.05 + 0.9 * data.mean(axis=2)
        top = round(settings.top * (grey.shape[0] - SIDE))
        left = round(settings.left * (grey.shape[1] - SIDE))
        self.clean = grey[top : top + SIDE, left : left + SIDE]
        blurred = gaussian_filter(self.clean, settings.blur)
        generator = np.random.default_rng(settings.noise_seed)
        taken = blurred + np.sqrt(blurred / settings.photons) * generator.normal(size=blurred.shape)
        hot = generator.permutation(SIDE**2)[: round(settings.hot_share * SIDE**2)]
        taken.flat[hot] += 0.3
        self.taken = np.maximum(taken, 0.01)
        self.noise = np.sqrt(self.taken.mean() / settings.photons)

    def summary(self) -> dict[str, Any]:
        steps = np.abs(np.diff(self.taken))
        return {"quartiles": quartiles(self.taken), "neighbour_differences": quartiles(steps)}

    def run(self, on: Switches) -> float:
        settings, first = self.settings, (on.despeckle, on.stabilise, on.denoise)
        width = settings.blur * settings.assumed_blur * (settings.widening if on.wide else 1)
        image = self.restored(first, on.deconvolve, on.hard, width, on.median, on.flatten)
        if on.sharpen:
            detail = image - gaussian_filter(image, width)
            if on.guard:
                energy = uniform_filter(detail**2, 5)
                detail = detail * energy / (energy + self.noise**2)
            image = image + settings.sharpening * detail
        if on.feed_back:
            residual = self.despeckled(on.despeckle) - gaussian_filter(image, width)
            image = image + settings.feedback * gaussian_filter(residual, width)
        error = np.linalg.norm(np.clip(image, 0, 1) - self.clean)
        return float(1 / (1 + error / np.linalg.norm(self.taken - self.clean)))

    @shared
    def despeckled(self, despeckle: bool) -> Any:
        median = median_filter(self.taken, 3)
        far = np.abs(self.taken - median) > self.settings.hot_limit * self.noise
        return np.where(far & despeckle, median, self.taken)

    @shared
    def denoised(self, despeckle: bool, stabilise: bool, denoise: int) -> Any:
        image, noise = self.despeckled(despeckle), self.noise
        if denoise == 0:
            return image
        if stabilise:
            image, noise = np.sqrt(image), 0.5 / np.sqrt(self.settings.photons)
        noise *= self.settings.threshold
        if denoise == 1:
            mean = uniform_filter(image, 5)
            variance = uniform_filter(image**2, 5) - mean**2
            image = image - (image - mean) * noise**2 / np.maximum(variance, noise**2)
        else:
            image = np.mean([shrink_blocks(image, shift, noise) for shift in range(0, 8, 2)], 0)
        return np.maximum(image**2 if stabilise else image, 0.01)

    @shared
    def restored(
        self,
        first: tuple[Any, ...],
        deconvolve: int,
        hard: bool,
        width: float,
        median: bool,
        flatten: bool,
    ) -> Any:
        image = given = self.denoised(*first)
        if deconvolve == 1:
            squares = (np.pi * np.arange(SIDE) / SIDE) ** 2
            frequency = squares[:, None] + squares
            response = np.exp(-frequency * width**2 / 2)
            penalty = self.settings.penalty / (3 if hard else 1)
            image = idctn(dctn(image) * response / (response**2 + penalty * frequency))
        if deconvolve == 2:
            for _ in range(12 if hard else 4):
                image = image * gaussian_filter(given / gaussian_filter(image, width), width)
        if median:
            image = (image + median_filter(image, 3)) / 2
        for _ in range(8 if flatten else 0):
            down = np.diff(image, axis=0, append=image[-1:])
            across = np.diff(image, axis=1, append=image[:, -1:])
            size = np.sqrt(down**2 + across**2 + self.noise**2)
            pull = np.diff(down / size, axis=0, prepend=0) + np.diff(across / size, prepend=0)
            image = image + self.settings.variation * self.noise / 10 * pull
        return image


def shrink_blocks(image: Any, shift: int, noise: float) -> Any:
    padded = np.pad(image, (shift, 8 - shift), mode="symmetric")
    blocks = dctn(padded.reshape(SIDE // 8 + 1, 8, -1, 8), axes=(1, 3), norm="ortho")
    small = np.abs(blocks) < 2 * noise
    small[:, 0, :, 0] = False
    padded = idctn(np.where(small, 0, blocks), axes=(1, 3), norm="ortho").reshape(padded.shape)
    return padded[shift : shift + SIDE, shift : shift + SIDE]
