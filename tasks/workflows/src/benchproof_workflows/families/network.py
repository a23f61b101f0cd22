"""The training recipe of a classifier with one hidden layer."""

import math
from typing import Annotated, Any, NamedTuple

import numpy as np

from benchproof import Record
from benchproof_workflows import SEED, Between, Option, Samples, Switches, Workflow, shared

MEMBERS = 4
"""Networks that are trained side by side, from different starts and on different batches."""
BATCH = 32


class NetworkSettings(Record):
    seed: Annotated[int, SEED] = 0
    noise_seed: Annotated[int, SEED] = 0
    training_rows: Annotated[int, Between(40, 250, log=True)] = 120
    wrong_labels: Annotated[float, Between(0.01, 0.35, log=True)] = 0.1
    steps: Annotated[int, Between(15, 35)] = 25
    initial_scale: Annotated[float, Between(0.3, 1.5, log=True)] = 1.0
    sgd_rate: Annotated[float, Between(0.08, 0.5, log=True)] = 0.2
    adam_rate: Annotated[float, Between(0.005, 0.03, log=True)] = 0.01
    rate_factor: Annotated[float, Between(1.5, 2.5)] = 2.0
    warm_share: Annotated[float, Between(0.2, 0.7)] = 0.3
    decay: Annotated[float, Between(0.008, 0.06, log=True)] = 0.02
    input_noise: Annotated[float, Between(0.3, 1.0)] = 0.6
    smoothing: Annotated[float, Between(0.05, 0.3)] = 0.2
    mixing: Annotated[float, Between(0.08, 0.3)] = 0.2
    sharpening: Annotated[float, Between(1.15, 1.7)] = 1.4
    clip: Annotated[float, Between(0.3, 1.0)] = 0.5


class Recipe(NamedTuple):
    optimiser: int
    high_rate: bool
    cosine: bool
    warm_up: bool
    decay: bool
    augment: int
    smooth: bool
    clip: bool
    long: bool


class Network(Workflow):
    family = "network_training"
    utility = "1 - half the Brier score on the test part, averaged over four networks."
    Settings = NetworkSettings
    options = (
        Option("optimiser", "SGD", "momentum 0.7, at half the rate", further=("Adam",)),
        Option("high_rate", "rate {sgd_rate}, or {adam_rate} for Adam", "{rate_factor} times that"),
        Option("cosine", "a constant rate", "cosine decay of the rate"),
        Option("warm_up", "no warm-up", "linear warm-up over {warm_share} of the steps"),
        Option("decay", "no weight decay", "decoupled weight decay of {decay} a step"),
        Option("augment", "no augmentation", "input noise of {input_noise}", further=("mixup",)),
        Option("smooth", "hard labels", "label smoothing of {smoothing}"),
        Option("clip", "gradients as they are", "gradients clipped to a norm of {clip}"),
        Option("long", "{steps} steps", "twice as many steps", costs=(1, 2)),
        Option("average", "the last weights", "their mean over all steps"),
        Option("ensemble", "single networks", "pairs average their predictions", costs=(1, 2)),
        Option("sharpen", "logits as they are", "logits times {sharpening} at test time"),
    )

    def __init__(self, data: Samples, settings: NetworkSettings) -> None:
        super().__init__(data, settings)
        generator = np.random.default_rng(settings.seed)
        order = generator.permutation(len(data.target))[: settings.training_rows + 300]
        train, test = np.split(order, [settings.training_rows])
        names, labels = np.unique(data.target, return_inverse=True)
        centre, deviation = data.features[train].mean(axis=0), data.features[train].std(axis=0)
        features = (data.features - centre) / (deviation + 0.2 * np.median(deviation))
        wrong = generator.random(len(train)) < settings.wrong_labels
        given = np.where(wrong, generator.integers(len(names), size=len(train)), labels[train])
        self.train = features[train], np.eye(len(names))[given]
        self.test = features[test], np.eye(len(names))[labels[test]]

        # Every recipe has the same starts, batches and noise.
        generator = np.random.default_rng(settings.noise_seed)
        inputs, hidden, steps = features.shape[1], 24, 2 * settings.steps
        self.start = [
            generator.normal(0, settings.initial_scale / inputs**0.5, (MEMBERS, inputs, hidden)),
            np.zeros((MEMBERS, 1, hidden)),
            generator.normal(0, 0.3 / hidden**0.5, (MEMBERS, hidden, len(names))),
            np.zeros((MEMBERS, 1, len(names))),
        ]
        epochs = [generator.permutation(len(train)) for _ in range(MEMBERS * steps)]
        rows = np.concatenate(epochs)[: MEMBERS * steps * BATCH]
        self.batches = rows.reshape(MEMBERS, steps, BATCH).swapaxes(0, 1)
        self.noise = generator.normal(0, settings.input_noise, (steps, MEMBERS, BATCH, inputs))

    def summary(self) -> dict[str, Any]:
        features, labels = self.train
        return {"features": features.shape[1], "class_sizes": labels.sum(axis=0).tolist()}

    def run(self, on: Switches) -> float:
        recipe = Recipe(*(getattr(on, name) for name in Recipe._fields))
        features, labels = self.test
        _, logits = forward(self.trained(recipe)[on.average], features)
        predicted = softmax(logits * (self.settings.sharpening if on.sharpen else 1))
        if on.ensemble:
            predicted = (predicted[::2] + predicted[1::2]) / 2
        return float(1 - np.square(predicted - labels).sum(axis=-1).mean() / 2)

    def batch(self, step: int, on: Recipe) -> tuple[Any, Any]:
        features, labels = (part[self.batches[step]] for part in self.train)
        if on.augment == 1:
            features = features + self.noise[step]
        if on.augment == 2:
            features = features + self.settings.mixing * (features[:, ::-1] - features)
            labels = labels + self.settings.mixing * (labels[:, ::-1] - labels)
        if on.smooth:
            labels = labels + self.settings.smoothing * (1 / labels.shape[-1] - labels)
        return features, labels

    @shared
    def trained(self, on: Recipe) -> tuple[list[Any], list[Any]]:
        """Return the last weights, and their mean over all steps."""
        settings, steps = self.settings, self.settings.steps * (2 if on.long else 1)
        peak = settings.adam_rate if on.optimiser == 2 else settings.sgd_rate
        peak *= settings.rate_factor if on.high_rate else 1
        weights = [each.copy() for each in self.start]
        first, second, mean = ([np.zeros_like(each) for each in weights] for _ in range(3))
        for step in range(steps):
            schedule = (1 + math.cos(math.pi * step / steps)) / 2 if on.cosine else 1
            if on.warm_up:
                schedule *= min(1, (step + 1) / (settings.warm_share * steps))
            updates = gradients(weights, *self.batch(step, on))
            if on.clip:
                norm = np.sqrt(sum((each**2).sum(axis=(1, 2), keepdims=True) for each in updates))
                updates = [each / np.maximum(1, norm / settings.clip) for each in updates]
            for layer, update in enumerate(updates):
                if on.optimiser == 1:
                    update = first[layer] = 0.7 * first[layer] + 0.5 * update
                if on.optimiser == 2:
                    first[layer] += 0.2 * (update - first[layer])
                    second[layer] += 0.01 * (update**2 - second[layer])
                    size = np.sqrt(second[layer] / (1 - 0.99 ** (step + 1))) + 1e-4
                    update = first[layer] / (1 - 0.8 ** (step + 1)) / size
                if on.decay:
                    weights[layer] *= 1 - schedule * settings.decay
                weights[layer] -= schedule * peak * update
                mean[layer] += weights[layer] / steps
        return weights, mean


def forward(weights: list[Any], features: Any) -> tuple[Any, Any]:
    hidden = np.tanh(features @ weights[0] + weights[1])
    return hidden, hidden @ weights[2] + weights[3]


def gradients(weights: list[Any], features: Any, labels: Any) -> list[Any]:
    """Differentiate the mean cross-entropy."""
    hidden, logits = forward(weights, features)
    of_logits = (softmax(logits) - labels) / BATCH
    of_hidden = of_logits @ weights[2].mT * (1 - hidden**2)
    return [
        features.mT @ of_hidden,
        of_hidden.sum(axis=1, keepdims=True),
        hidden.mT @ of_logits,
        of_logits.sum(axis=1, keepdims=True),
    ]


def softmax(logits: Any) -> Any:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)
