"""Four photographs, as scikit-image keeps them."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from benchproof_workflows import Condition, DataFile, Source
from benchproof_workflows.families.restoration import Restoration

_ADDRESS = "https://raw.githubusercontent.com/scikit-image/scikit-image/v0.26.0/src/skimage/data"


def _read_small_and_grey(path: Path) -> NDArray[np.float64]:
    with Image.open(path) as image:
        grey = image.convert("L")
    grey.thumbnail((256, 256), Image.Resampling.LANCZOS)
    return np.asarray(grey, dtype=np.float64) / 255


def _image(file: str, credit: str, licence: str, sha256: str) -> Source:
    name = Path(file).stem
    files = [DataFile(f"{name}/{file}", sha256, f"{_ADDRESS}/{file}")]
    source = Source(name, files, _read_small_and_grey, credit, licence)
    packaged = DataFile(f"data/{file}", sha256, package="skimage")
    return replace(source, fallback=replace(source, files=[packaged]))


_ASTRONAUT = _image(
    "astronaut.png",
    "NASA",
    "public domain",
    "88431cd9653ccd539741b555fb0a46b61558b301d4110412b5bc28b5e3ea6cb5",
)
_COFFEE = _image(
    "coffee.png",
    "Rachel Michetti",
    "CC0",
    "cc02f8ca188b167c775a7101b5d767d1e71792cf762c33d6fa15a4599b5a8de7",
)
_HUBBLE = _image(
    "hubble_deep_field.jpg",
    "NASA",
    "public domain",
    "3a19c5dd8a927a9334bb1229a6d63711b1c0c767fb27e2286e7c84a3e2c2f5f4",
)
_ROCKET = _image(
    "rocket.jpg",
    "SpaceX",
    "public domain",
    "c2dd0de7c538df8d111e479619b129464d0269d0ae5fd18ca91d33a7fdfea95c",
)

RESTORATION = [
    *(
        Condition(each.name, Restoration, each, 4)
        for each in (_ASTRONAUT, _COFFEE, _HUBBLE, _ROCKET)
    ),
    Condition("astronaut__d6", Restoration, _ASTRONAUT),
]
