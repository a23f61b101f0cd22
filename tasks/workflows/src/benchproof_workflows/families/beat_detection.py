"""Finding heartbeats in an electrocardiogram sampled at 360 Hz."""

from typing import Annotated, Any, NamedTuple

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.signal import butter, find_peaks, sosfiltfilt

from benchproof import Record
from benchproof_workflows import SEED, Between, Option, Switches, Workflow, quartiles, shared

RATE = 360
LENGTH = 300 * RATE


class Recording(NamedTuple):
    millivolts: Any
    beats: Any


class BeatSettings(Record):
    seed: Annotated[int, SEED] = 0
    start_second: Annotated[int, Between(0, 1500)] = 0
    added_noise: Annotated[float, Between(0.005, 0.2, log=True)] = 0.0
    added_drift: Annotated[float, Between(0.02, 1.0, log=True)] = 0.0
    high_pass: Annotated[float, Between(0.3, 12.0, log=True)] = 0.5
    low_pass: Annotated[float, Between(8.0, 60.0, log=True)] = 35.0
    smoothing: Annotated[int, Between(9, 90)] = 43
    deviations: Annotated[float, Between(0.3, 3.0)] = 1.0
    robust_deviations: Annotated[float, Between(1.5, 10.0, log=True)] = 3.0
    short_gap: Annotated[int, Between(30, 100)] = 72
    long_gap: Annotated[int, Between(110, 260)] = 108


class BeatDetection(Workflow):
    family = "beat_detection"
    utility = "F1 against the annotated beats, matched one to one within 36 samples."
    Settings = BeatSettings
    options = (
        Option("high_pass", "no high-pass filter", "high-pass at {high_pass} Hz"),
        Option("low_pass", "no low-pass filter", "low-pass at {low_pass} Hz"),
        Option("slope", "envelope = absolute value", "envelope = squared first difference"),
        Option("smooth", "no smoothing", "moving mean of the envelope over {smoothing} samples"),
        Option(
            "robust",
            "threshold = mean + {deviations} standard deviations",
            "threshold = median + {robust_deviations} robust deviations",
        ),
        Option("long_gap", "peaks {short_gap} samples apart", "peaks {long_gap} samples apart"),
    )

    def __init__(self, data: Recording, settings: BeatSettings) -> None:
        super().__init__(data, settings)
        start = settings.start_second * RATE
        noise = np.random.default_rng(settings.seed).normal(0, settings.added_noise, LENGTH)
        drift = settings.added_drift * np.sin(2 * np.pi * 0.25 * np.arange(LENGTH) / RATE)
        signal = data.millivolts[start : start + LENGTH] + noise + drift
        self.signal = signal - np.median(signal)
        self.beats = away_from_edges(data.beats - start)

    def summary(self) -> dict[str, Any]:
        return {"samples": LENGTH, "millivolt_quartiles": quartiles(self.signal)}

    def run(self, on: Switches) -> float:
        signal, settings = self.filtered(on.high_pass, on.low_pass), self.settings
        envelope = np.diff(signal, prepend=signal[0]) ** 2 if on.slope else np.abs(signal)
        if on.smooth:
            envelope = uniform_filter1d(envelope, settings.smoothing, mode="nearest")
        threshold = envelope.mean() + settings.deviations * envelope.std()
        if on.robust:
            middle = np.median(envelope)
            spread = 1.4826 * np.median(np.abs(envelope - middle))
            threshold = middle + settings.robust_deviations * spread
        gap = settings.long_gap if on.long_gap else settings.short_gap
        peaks = spaced_peaks(envelope, threshold, gap)
        nearby = np.clip(peaks[:, None] + np.arange(-27, 28), 0, LENGTH - 1)
        moved = nearby[np.arange(len(peaks)), np.abs(signal[nearby]).argmax(axis=1)]
        return f1(away_from_edges(np.unique(moved)), self.beats)

    @shared
    def filtered(self, high_pass: bool, low_pass: bool) -> Any:
        signal = self.signal
        if high_pass:
            sections = butter(2, self.settings.high_pass, "highpass", fs=RATE, output="sos")
            signal = sosfiltfilt(sections, signal)
        if low_pass:
            sections = butter(2, self.settings.low_pass, "lowpass", fs=RATE, output="sos")
            signal = sosfiltfilt(sections, signal)
        return signal


def spaced_peaks(envelope: Any, threshold: float, gap: int) -> Any:
    # SciPy orders equal heights differently on each processor. Ranks make the earlier one win.
    peaks = find_peaks(envelope, height=threshold)[0]
    ranks = np.zeros(len(envelope))
    ranks[peaks[np.argsort(-envelope[peaks], kind="stable")]] = np.arange(len(peaks), 0, -1)
    return find_peaks(ranks, distance=gap)[0]


def away_from_edges(samples: Any) -> Any:
    return samples[(samples >= RATE) & (samples < LENGTH - RATE)]


def f1(found: Any, beats: Any) -> float:
    matches = next_found = next_beat = 0
    while next_found < len(found) and next_beat < len(beats):
        lead = int(found[next_found] - beats[next_beat])
        matches += abs(lead) <= 36
        next_found += lead <= 36
        next_beat += lead >= -36
    total = len(found) + len(beats)
    return 2 * matches / total if total else 1.0
