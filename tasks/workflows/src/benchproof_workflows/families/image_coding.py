"""A lossy image codec: colour and cosine transforms, quantisation, entropy coding and filters."""

from typing import Annotated, Any

import numpy as np
from scipy.fft import dct
from scipy.ndimage import gaussian_filter, uniform_filter
from scipy.special import gammaln

from benchproof import Record
from benchproof_workflows import SEED, Between, Option, Switches, Workflow, quartiles, shared

SIDE = 64
OPPONENT = np.array([[1, 1, 1], [1, 0, -1], [1, -2, 1]]) / np.sqrt([[3], [2], [6]])


class CodingSettings(Record):
    noise_seed: Annotated[int, SEED] = 0
    top: Annotated[float, Between(0.1, 0.9)] = 0.5
    left: Annotated[float, Between(0.1, 0.9)] = 0.5
    noise: Annotated[float, Between(0.005, 0.06, log=True)] = 0.02
    step: Annotated[float, Between(0.03, 0.15, log=True)] = 0.06
    price: Annotated[float, Between(0.1, 1.0, log=True)] = 0.3
    coarsening: Annotated[float, Between(1.3, 1.9)] = 1.5
    slope: Annotated[float, Between(0.5, 3.0, log=True)] = 1.5
    chroma_factor: Annotated[float, Between(1.4, 3.0)] = 2.0
    dead_zone: Annotated[float, Between(0.1, 0.35)] = 0.2
    pull: Annotated[float, Between(0.08, 0.3)] = 0.15
    prefilter: Annotated[float, Between(0.4, 0.7)] = 0.5
    deblocking: Annotated[float, Between(0.15, 0.6)] = 0.3


class ImageCoding(Workflow):
    family = "image_coding"
    utility = (
        "1 / (1 + MSE / {step}**2 + {price} * bits a sample), against the image without its noise."
    )
    Settings = CodingSettings
    options = (
        Option("prefilter", "the noisy image", "a Gaussian filter of sigma {prefilter} first"),
        Option("opponent", "red, green and blue", "brightness and two opponent colours"),
        Option("subsample", "full resolution", "the last two channels keep low frequencies only"),
        Option(
            "block", "4 x 4 blocks", "8 x 8 blocks", further=("16 x 16 blocks",), costs=(1, 2, 4)
        ),
        Option("coarse", "quantiser step {step}", "step times {coarsening}"),
        Option("slope", "one step for all frequencies", "steps times 1 + {slope} * frequency"),
        Option("chroma", "one step for all channels", "{chroma_factor} times for the last two"),
        Option("dead_zone", "round to nearest", "round {dead_zone} of a step towards zero"),
        Option("prune", "keep every coefficient", "drop a 1 or -1 that has no nonzero neighbour"),
        Option("predict", "each block's mean itself", "its change from the block to the left"),
        Option("context", "a code for each band", "also by the block to the left"),
        Option("pull", "decode to the bin's label", "decode {pull} of a step nearer to zero"),
        Option("deblock", "no filter afterwards", "a local Wiener filter"),
    )

    def __init__(self, data: Any, settings: CodingSettings) -> None:
        super().__init__(data, settings)
        top = round(settings.top * (data.shape[0] - SIDE))
        left = round(settings.left * (data.shape[1] - SIDE))
        crop = data[top : top + SIDE, left : left + SIDE].transpose(2, 0, 1)
        self.clean = crop - crop.mean(axis=(1, 2), keepdims=True)
        generator = np.random.default_rng(settings.noise_seed)
        self.noisy = self.clean + generator.normal(0, settings.noise, crop.shape)

    def summary(self) -> dict[str, Any]:
        deviations = np.tensordot(OPPONENT, self.noisy, 1).std(axis=(1, 2))
        return {
            "neighbour_differences": quartiles(np.abs(np.diff(self.noisy))),
            "opponent_deviations": deviations.round(3).tolist(),
        }

    def run(self, on: Switches) -> float:
        settings, size = self.settings, 4 << on.block
        step = settings.step * (settings.coarsening if on.coarse else 1)
        frequency = np.add.outer(np.arange(size), np.arange(size)) / size
        steps = np.full((3, 1, 1, 1, 1), step) * (1 + on.slope * settings.slope * frequency)
        if on.chroma:
            steps[1:] *= settings.chroma_factor
        scaled = self.coefficients(on.prefilter, on.opponent, size) / steps
        sizes = np.floor(np.abs(scaled) + 0.5 - on.dead_zone * settings.dead_zone).astype(int)
        if on.subsample:
            sizes[1:, ..., size // 2 :, :] = sizes[1:, ..., size // 2 :] = 0
        if on.prune:
            padded = np.pad(sizes, [(0, 0)] * 3 + [(1, 1)] * 2)
            around = padded[..., 2:, 1:-1] + padded[..., :-2, 1:-1]
            around += padded[..., 1:-1, 2:] + padded[..., 1:-1, :-2]
            sizes[(sizes == 1) & (around == 0) & (frequency > 0)] = 0
        decoded = np.sign(scaled) * np.maximum(sizes - on.pull * settings.pull, 0) * steps
        blocks = basis(size).T @ decoded @ basis(size)
        image = blocks.swapaxes(2, 3).reshape(3, SIDE, SIDE)
        if on.deblock:
            mean = uniform_filter(image, (1, 3, 3))
            variance = uniform_filter(image**2, (1, 3, 3)) - mean**2
            noise = (settings.deblocking * step) ** 2
            image = image - (image - mean) * noise / (variance + noise)
        if on.opponent:
            image = np.tensordot(OPPONENT.T, image, 1)
        distortion = np.square(image - self.clean).mean() / settings.step**2
        if on.predict:
            means = sizes[..., 0, 0] * np.sign(scaled[..., 0, 0])
            sizes[..., 0, 0] = np.abs(np.diff(means, prepend=0))
        rate = bits(sizes, frequency, on.context) / sizes.size
        return float(1 / (1 + distortion + settings.price * rate))

    @shared
    def coefficients(self, prefilter: bool, opponent: bool, size: int) -> Any:
        """Return them by channel, block row, block column and two frequencies."""
        sigma = self.settings.prefilter * prefilter
        image = gaussian_filter(self.noisy, (0, sigma, sigma))
        if opponent:
            image = np.tensordot(OPPONENT, image, 1)
        blocks = image.reshape(3, SIDE // size, size, -1, size).swapaxes(2, 3)
        return basis(size) @ blocks @ basis(size).T


def basis(size: int) -> Any:
    return dct(np.eye(size), axis=0, norm="ortho")


def bits(sizes: Any, frequency: Any, context: bool) -> float:
    """Count what an adaptive arithmetic coder spends on each size's bit length, plus raw bits."""
    lengths = np.minimum(np.frexp(sizes)[1], 11)
    bands = np.minimum(np.ceil(frequency * 4), 5).astype(int)
    codes = np.arange(3).reshape(3, 1, 1, 1, 1) * 6 + bands
    codes = codes * 3 + context * np.minimum(np.roll(lengths, 1, axis=2), 2)
    counts = np.bincount((codes * 12 + lengths).ravel(), minlength=54 * 12).reshape(54, 12)
    nats = gammaln(counts.sum(axis=1) + 3) - gammaln(3)
    nats -= (gammaln(counts + 0.25) - gammaln(0.25)).sum(axis=1)
    return float(nats.sum() / np.log(2) + lengths.sum())
