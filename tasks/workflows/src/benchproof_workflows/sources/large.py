"""The conditions of the suite `large`, all on data that installed packages ship."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.fft import dctn

from benchproof import Json, digest
from benchproof_workflows import Condition, DataFile, Samples, Source, Workflow, read_series
from benchproof_workflows._workflow import draw_settings
from benchproof_workflows.families.deblurring import Deblurring
from benchproof_workflows.families.image_coding import ImageCoding
from benchproof_workflows.families.kernel_regression import KernelRegression
from benchproof_workflows.families.network import Network
from benchproof_workflows.families.seasonal_forecasting import SeasonalForecasting
from benchproof_workflows.families.similarity_search import SimilaritySearch

_MONTHS = "JAN,FEB,MAR,APR,MAY,JUN,JUL,AUG,SEP,OCT,NOV,DEC"


def _read_rows(
    path: Path, target: int = -1, delimiter: str | None = ",", skiprows: int = 1, **layout: Any
) -> Samples:
    rows = np.loadtxt(path, delimiter=delimiter, skiprows=skiprows, **layout)
    return Samples(np.delete(rows, target, axis=1), rows[:, target])


def _read_features_and_target(features: Path, target: Path) -> Samples:
    return Samples(np.loadtxt(features), np.loadtxt(target))


def _read_textures(*paths: Path) -> Samples:
    """Describe each patch of 24 x 24 pixels by the cosine spectrum of its 6 x 6 blocks."""
    spectra = []
    for path in paths:
        with Image.open(path) as image:
            pixels = np.asarray(image, dtype=np.float64)[:504, :504] / 255
        blocks = pixels.reshape(21, 4, 6, 21, 4, 6)
        sizes = np.abs(dctn(blocks - pixels.mean(), axes=(2, 5), norm="ortho")).mean(axis=(1, 4))
        spectra.append(sizes.swapaxes(1, 2).reshape(-1, 36))
    return Samples(np.vstack(spectra), np.repeat(np.arange(len(paths)), len(spectra[0])))


def _read_half_size(path: Path) -> NDArray[np.float64]:
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB").reduce(2), dtype=np.float64) / 255


def _of_scikit_learn(file: str, sha256: str) -> DataFile:
    return DataFile(f"datasets/data/{file}", sha256, package="sklearn")


def _of_statsmodels(name: str, read: Callable[[Path], Any], credit: str, sha256: str) -> Source:
    file = DataFile(f"datasets/{name}/{name}.csv", sha256, package="statsmodels")
    return Source(name, [file], read, credit, "public domain")


def _photograph(name: str, credit: str, licence: str, sha256: str) -> Source:
    file = DataFile(f"data/{name}.png", sha256, package="skimage")
    return Source(name, [file], _read_half_size, credit, licence)


_DIGITS = Source(
    "digits",
    [
        _of_scikit_learn(
            "digits.csv.gz", "09f66e6debdee2cd2b5ae59e0d6abbb73fc2b0e0185d2e1957e9ebb51e23aa22"
        )
    ],
    partial(_read_rows, skiprows=0),
    "Alpaydin and Kaynak 1998; UCI data set 80",
    "CC BY 4.0",
)
_BREAST = Source(
    "breast_diagnostic",
    [
        _of_scikit_learn(
            "breast_cancer.csv", "fed3eb72d0575ef6192293f5093c6e801b1476b577d0386bf4455504522172ed"
        )
    ],
    _read_rows,
    "Wolberg, Mangasarian, Street and Street 1993; UCI data set 17",
    "CC BY 4.0",
)
# The worst cells' concave points, from the means and standard errors over all cells.
_CONCAVITY = replace(_BREAST, read=partial(_read_rows, usecols=[*range(20), 27]))
_WINE = Source(
    "wine",
    [
        _of_scikit_learn(
            "wine_data.csv", "10e8a802908b34f86e5da8ce962f3c806694bc98450a18f61851af59f324bede"
        )
    ],
    _read_rows,
    "Aeberhard and Forina 1992; UCI data set 109",
    "CC BY 4.0",
)
_DIABETES = Source(
    "diabetes",
    [
        _of_scikit_learn(
            "diabetes_data_raw.csv.gz",
            "7fc0ded571454b1982210d3bb43f0aca44eae01a0b8654a3b24022bdb6b38009",
        ),
        _of_scikit_learn(
            "diabetes_target.csv.gz",
            "8e53f65eb811df43c206f3534bb3af0e5fed213bc37ed6ba36310157d6023803",
        ),
    ],
    _read_features_and_target,
    "Efron, Hastie, Johnstone and Tibshirani 2004",
)
_TEXTURES = Source(
    "textures",
    [
        DataFile(f"data/{name}.png", sha256, package="skimage")
        for name, sha256 in {
            "brick": "7966caf324f6ba843118d98f7a07746d22f6a343430add0233eca5f6eaaa8fcf",
            "grass": "b6b6022426b38936c43a4ac09635cd78af074e90f42ffa8227ac8b7452d39f89",
            "gravel": "c48615b451bf1e606fbd72c0aa9f8cc0f068ab7111ef7d93bb9b0f2586440c12",
        }.items()
    ],
    _read_textures,
    "CC0Textures and linolafett",
    "CC0",
)
_election = partial(
    _of_statsmodels,
    "anes96",
    credit="American National Election Studies 1996",
    sha256="c124d8556d6f8c4329b1fea61e3dc6891c5e663f15b7fe5791235963420ba896",
)
_VOTE = _election(partial(_read_rows, delimiter=None))
_PARTY = _election(partial(_read_rows, target=5, delimiter=None, usecols=range(9)))
_EL_NINO = _of_statsmodels(
    "elnino",
    lambda path: read_series(path, *_MONTHS.split(",")),
    "NOAA",
    "b647be00e0fd264be9764e317e6b963f35030014ecca2b21b204521716e463ad",
)
_EQUIPMENT = _of_statsmodels(
    "elec_equip",
    lambda path: read_series(path, "STS.M.I7.W.TOVT.NS0016.4.000"),
    "Eurostat",
    "fb0e86774484d2c9179374377041600ffd25ea0236aeaf7d293bf2df5ae86369",
)
_UNRESTRICTED = "no known copyright restrictions"
_ASTRONAUT = _photograph(
    "astronaut",
    "NASA",
    "public domain",
    "88431cd9653ccd539741b555fb0a46b61558b301d4110412b5bc28b5e3ea6cb5",
)
_CAMERA = _photograph(
    "camera",
    "Lav Varshney",
    "CC0",
    "b0793d2adda0fa6ae899c03989482bff9a42d3d5690fc7e3648f2795d730c23a",
)
_CHELSEA = _photograph(
    "chelsea",
    "Stefan van der Walt",
    "CC0",
    "596aa1e7cb875eb79f437e310381d26b338a81c2da23439704a73c4651e8c4bb",
)
_COFFEE = _photograph(
    "coffee",
    "Rachel Michetti",
    "CC0",
    "cc02f8ca188b167c775a7101b5d767d1e71792cf762c33d6fa15a4599b5a8de7",
)
_COINS = _photograph(
    "coins",
    "Brooklyn Museum",
    _UNRESTRICTED,
    "f8d773fc9cfa6f4d8e5942dc34d0a0788fcaed2a4fefbbed0aef5398d7ef4cba",
)
_TISSUE = _photograph(
    "ihc",
    "Center for Microscopy and Molecular Imaging",
    _UNRESTRICTED,
    "f8dd1aa387ddd1f49d8ad13b50921b237df8e9b262606d258770687b0ef93cef",
)


def drawn_settings(name: str, workflow: type[Workflow], draw: int) -> dict[str, Json]:
    return draw_settings(workflow, np.random.default_rng(int(digest([name, draw]), 16)))


def _large(name: str, workflow: type[Workflow], source: Source, draw: int) -> Condition:
    settings = drawn_settings(name, workflow, draw)
    return Condition(name, workflow, source, settings=settings, large=True)


# Each draw is the first that passes the screen: `python benchmarks/large_conditions.py choose`.
LARGE = [
    _large("network_digits", Network, _DIGITS, draw=0),
    _large("network_breast", Network, _BREAST, draw=4),
    _large("network_textures", Network, _TEXTURES, draw=5),
    _large("network_vote", Network, _VOTE, draw=0),
    _large("kernel_diabetes", KernelRegression, _DIABETES, draw=2),
    _large("kernel_party", KernelRegression, _PARTY, draw=0),
    _large("kernel_breast", KernelRegression, _CONCAVITY, draw=0),
    _large("seasonal_elnino", SeasonalForecasting, _EL_NINO, draw=14),
    _large("seasonal_equipment", SeasonalForecasting, _EQUIPMENT, draw=6),
    _large("deblur_astronaut", Deblurring, _ASTRONAUT, draw=0),
    _large("deblur_camera", Deblurring, _CAMERA, draw=0),
    _large("deblur_coins", Deblurring, _COINS, draw=1),
    _large("codec_cat", ImageCoding, _CHELSEA, draw=1),
    _large("codec_coffee", ImageCoding, _COFFEE, draw=0),
    _large("codec_tissue", ImageCoding, _TISSUE, draw=0),
    _large("search_digits", SimilaritySearch, _DIGITS, draw=0),
    _large("search_textures", SimilaritySearch, _TEXTURES, draw=1),
    _large("search_wine", SimilaritySearch, _WINE, draw=0),
]
