"""Twelve tables from the UCI Machine Learning Repository."""

import zipfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchproof_workflows import Condition, DataFile, Samples, Source, read_samples
from benchproof_workflows.families.classification import Classification
from benchproof_workflows.families.clustering import Clustering
from benchproof_workflows.families.regression import Regression


def _uci(
    name: str,
    number: int,
    credit: str,
    sha256: str,
    read: Callable[[Path], Samples],
    file: str = "data.csv",
) -> Source:
    url = f"https://archive.ics.uci.edu/static/public/{number}/{file}"
    files = [DataFile(f"{name}/{file}", sha256, url)]
    return Source(name, files, read, f"{credit}; UCI data set {number}", "CC BY 4.0")


def _read_zipped_columns(path: Path) -> Samples:
    with zipfile.ZipFile(path) as archive:
        rows = np.loadtxt(archive.read(archive.namelist()[0]).decode().splitlines())
    return Samples(rows[:, :-1], rows[:, -1])


def _or_scikit_learns(source: Source, file: str, sha256: str, *, flip: bool = False) -> Source:
    files = [DataFile(f"datasets/data/{file}", sha256, package="sklearn")]
    read = partial(_read_scikit_learns, flip=flip)
    return replace(source, fallback=replace(source, files=files, read=read))


def _read_scikit_learns(path: Path, *, flip: bool) -> Samples:
    rows = np.loadtxt(path, delimiter=",", skiprows=1)
    return Samples(rows[:, :-1], 1 - rows[:, -1] if flip else rows[:, -1])


_BANKNOTE = _uci(
    "banknote",
    267,
    "Lohweg 2012",
    "0787e50299c198e919276660edf98dd5dcb94951ad81435b3ab61afb666936c9",
    partial(read_samples, target="class"),
)
_BREAST = _uci(
    "breast_diagnostic",
    17,
    "Wolberg, Mangasarian, Street and Street 1993",
    "3487b754ff02c93cdc8a18afafe223961d9cfbfdb932e57483e52581042767d7",
    partial(read_samples, target="Diagnosis", ignored=["ID"]),
)
# scikit-learn numbers the two classes the other way round.
_BREAST = _or_scikit_learns(
    _BREAST,
    "breast_cancer.csv",
    "fed3eb72d0575ef6192293f5093c6e801b1476b577d0386bf4455504522172ed",
    flip=True,
)
_IONOSPHERE = _uci(
    "ionosphere",
    52,
    "Sigillito, Wing, Hutton and Baker 1989",
    "04f2023ba4b9ff438d76d4d236762981795772d4f75f3bca1c8db0fcf26c83c1",
    partial(read_samples, target="Class"),
)
_SPAMBASE = _uci(
    "spambase",
    94,
    "Hopkins, Reeber, Forman and Suermondt 1999",
    "d86711ceadadd177f09ca816fffa79d82edf5007b585a836c112462e2c217c0d",
    partial(read_samples, target="Class"),
)
_AIRFOIL = _uci(
    "airfoil",
    291,
    "Brooks, Pope and Marcolini 1989",
    "0beffa51c5b1493960d046c7d512a67d06a7884df6db599408087ee2fc2fc18a",
    partial(read_samples, target="scaled-sound-pressure"),
)
_CONCRETE = _uci(
    "concrete",
    165,
    "Yeh 1998",
    "8d4b15b6fc68cd932d745cbd663d5ceae66dd54422e99c1e4865f2936ab7e2af",
    partial(read_samples, target="Concrete compressive strength"),
)
_ENERGY = _uci(
    "energy_efficiency",
    242,
    "Tsanas and Xifara 2012",
    "db44dbe453acd464b5cf65be2fb01a28aa9c5b2630300e65fbe28cde35f5d96f",
    partial(read_samples, target="Y1", ignored=["Y2"]),
)
_YACHT = _uci(
    "yacht",
    243,
    "Gerritsma, Onnink and Versluis 1981",
    "aa52b68f88c4bb552187a53ef4c5753fa178f6a36035a3771c5bc04e078487ac",
    _read_zipped_columns,
    file="yacht+hydrodynamics.zip",
)
_DRY_BEAN = _uci(
    "dry_bean",
    602,
    "Koklu and Ozkan 2020",
    "c91a086bb4357e69409d23287ec22be1be9512145cead1d8ca988c918be38fcb",
    partial(read_samples, target="Class"),
)
_GLASS = _uci(
    "glass",
    42,
    "German 1987",
    "84e7e49a57bbd4cc46b2b9a5498a91ac8ea890e2adb988f3641e4a63ee079cb9",
    partial(read_samples, target="Type_of_glass", ignored=["Id_number"]),
)
_SEEDS = _uci(
    "seeds",
    236,
    "Charytanowicz et al. 2010",
    "5033bd71b24592fa70d9b3cc5be02332dc6d03d0b27e6655e6d553f39afab323",
    _read_zipped_columns,
    file="seeds.zip",
)
_WINE = _uci(
    "wine",
    109,
    "Aeberhard and Forina 1992",
    "70ba539f750faef04eb4859f68cf67f13676d42fafce8e4f85982705953c219a",
    partial(read_samples, target="class"),
)
_WINE = _or_scikit_learns(
    _WINE, "wine_data.csv", "10e8a802908b34f86e5da8ce962f3c806694bc98450a18f61851af59f324bede"
)

CLASSIFICATION = [
    *(
        Condition(each.name, Classification, each, 4)
        for each in (_BANKNOTE, _BREAST, _IONOSPHERE, _SPAMBASE)
    ),
    Condition("spambase__d6", Classification, _SPAMBASE),
]
REGRESSION = [
    *(Condition(each.name, Regression, each, 4) for each in (_AIRFOIL, _CONCRETE, _ENERGY, _YACHT)),
    Condition("concrete__d6", Regression, _CONCRETE),
]
CLUSTERING = [
    *(Condition(each.name, Clustering, each, 4) for each in (_DRY_BEAN, _GLASS, _SEEDS, _WINE)),
    Condition("wine__d6", Clustering, _WINE),
]
