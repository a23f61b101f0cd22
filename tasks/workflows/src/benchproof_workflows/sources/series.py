"""Four time series, as statsmodels keeps them."""

from dataclasses import replace

from benchproof_workflows import Condition, DataFile, Source, read_series
from benchproof_workflows.families.forecasting import Forecasting

_ADDRESS = "https://raw.githubusercontent.com/statsmodels/statsmodels/v0.14.6/statsmodels/datasets"
_MONTHS = "JAN,FEB,MAR,APR,MAY,JUN,JUL,AUG,SEP,OCT,NOV,DEC"


def _series(name: str, columns: str, credit: str, sha256: str) -> Source:
    path = f"{name}/{name}.csv"
    source = Source(
        name,
        [DataFile(path, sha256, f"{_ADDRESS}/{path}")],
        lambda file: read_series(file, *columns.split(",")),
        credit,
        "public domain",
    )
    packaged = DataFile(f"datasets/{path}", sha256, package="statsmodels")
    return replace(source, fallback=replace(source, files=[packaged]))


_CO2 = _series(
    "co2",
    "co2",
    "Keeling and Whorf, Mauna Loa",
    "16695fa2786e53414e5a6b54767a3fdf5de99cfbc68617f69d1362d92776a92f",
)
_EL_NINO = _series(
    "elnino", _MONTHS, "NOAA", "b647be00e0fd264be9764e317e6b963f35030014ecca2b21b204521716e463ad"
)
_NILE = _series(
    "nile",
    "volume",
    "Cobb 1978",
    "88e97bea7249e5832a85e41aec6ce4b8f7b1b14aae930c8363da7f193286b598",
)
_SUNSPOTS = _series(
    "sunspots",
    "SUNACTIVITY",
    "NOAA and SIDC",
    "f67889b1d9002cd5227f0e0ef54e35b419cdd85a31279adef6f73fb41e5c0a9b",
)

FORECASTING = [
    *(Condition(each.name, Forecasting, each, 4) for each in (_CO2, _EL_NINO, _NILE, _SUNSPOTS)),
    Condition("co2__d6", Forecasting, _CO2),
]
