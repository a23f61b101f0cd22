"""Four records of the MIT-BIH Arrhythmia Database.

The wfdb package reads these formats too, but brings pandas, Matplotlib and aiohttp with it.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchproof_workflows import Condition, DataFile, Source
from benchproof_workflows.families.beat_detection import BeatDetection, Recording

_HASHES = {
    100: (
        "b2ea3c250e56e48f4b7b90697832b8ecd1afa1e0bb31f2dcfea4ed6e1075a639",
        "8d8a5349fb16638ebbf649f1779d12e96d91b736b2aafe59db43719ae583d471",
    ),
    101: (
        "698d1ea6f472d23ca50317c72c96cda2698badd8578220ed0380cdf241e39006",
        "441cdd6486cfdf4c53e344d1048ab81296773e7058d53069022adc68543a0663",
    ),
    102: (
        "2b56039f9ece83b53511e0fc24e95f23b90712c8017fe4d915e040e78713c38e",
        "24e29031c081806ff6d4ec20fb386e28d8f885f0dca5f74dc29c881e8b196d09",
    ),
    103: (
        "f7994f0bd196730779998b4bddf26cb47f396599fb370a08b5cb29a3ac4d555d",
        "392ce37fbc7e89b3f14998e197a844f23cce6a3db6edaa71b4b49bf3ca5b6596",
    ),
}
_BEAT_CODES = frozenset([*range(1, 14), 25, 30, 31, 34, 35, 38, 41])
_SKIP, _TEXT = 59, 63
_ZERO_LEVEL, _UNITS_PER_MILLIVOLT = 1024, 200


def _read_record(signal: Path, annotations: Path) -> Recording:
    return Recording(_read_first_channel(signal), _read_beats(annotations))


def _read_first_channel(path: Path) -> NDArray[np.float64]:
    """Unpack WFDB format 212, where three bytes hold a signed 12-bit sample of two channels."""
    frames = np.fromfile(path, dtype=np.uint8).reshape(-1, 3).astype(np.int64)
    unsigned = frames[:, 0] | (frames[:, 1] & 0x0F) << 8
    signed = np.where(unsigned >= 2048, unsigned - 4096, unsigned)
    return np.asarray((signed - _ZERO_LEVEL) / _UNITS_PER_MILLIVOLT)


def _read_beats(path: Path) -> NDArray[np.int64]:
    """Walk WFDB annotations: words of a 6-bit code and a 10-bit number, mostly a time step."""
    words = iter(np.fromfile(path, dtype="<u2").tolist())
    beats, now = [], 0
    while word := next(words):
        code, number = divmod(word, 1024)
        if code == _SKIP:
            now += next(words) << 16 | next(words)
        elif code == _TEXT:
            for _ in range((number + 1) // 2):
                next(words)
        elif code < _SKIP:
            now += number
            if code in _BEAT_CODES:
                beats.append(now)
    return np.array(beats)


def _condition(record: int) -> Condition:
    name, address = f"mitdb_{record}", "https://physionet.org/files/mitdb/1.0.0"
    files = [
        DataFile(f"{name}/{record}.{suffix}", sha256, f"{address}/{record}.{suffix}")
        for suffix, sha256 in zip(("dat", "atr"), _HASHES[record], strict=True)
    ]
    source = Source(name, files, _read_record, "Moody and Mark 2001; PhysioNet", "ODC-By 1.0")
    return Condition(f"{name}__d6", BeatDetection, source)


BEAT_DETECTION = [_condition(record) for record in _HASHES]
