"""Compressing a table of readings without loss."""

import lzma
import zlib
from typing import Annotated

import numpy as np

from benchproof import Record
from benchproof_workflows import SEED, Between, OneOf, Option, Switches, Workflow, shared


class CompressionSettings(Record):
    seed: Annotated[int, SEED] = 0
    row_share: Annotated[float, Between(0.3, 1.0)] = 1.0
    width: Annotated[int, OneOf(2, 4, 8)] = 4


class Compression(Workflow):
    family = "compression"
    utility = "the share of bytes saved."
    Settings = CompressionSettings
    options = (
        Option("delta", "readings", "differences between rows"),
        Option("by_column", "row after row", "column after column"),
        Option("planes", "whole {width}-byte numbers", "all first bytes, then all second bytes"),
        Option("lzma", "zlib", "LZMA"),
        Option("thorough", "zlib at level 1", "zlib at level 9", overridden_by="lzma"),
    )

    def run(self, on: Switches) -> float:
        raw = self.as_bytes(on.delta, on.by_column, on.planes)
        packed = lzma.compress(raw) if on.lzma else zlib.compress(raw, 9 if on.thorough else 1)
        return max(0.0, 1 - len(packed) / len(raw))

    @shared
    def as_bytes(self, delta: bool, by_column: bool, planes: bool) -> bytes:
        readings = self.data.subset(self.settings.seed, self.settings.row_share, 1.0).features
        tenths = np.rint(readings * 10).astype(f"<i{self.settings.width}")
        if delta:
            tenths[1:] = np.diff(tenths, axis=0)
        numbers = (tenths.T if by_column else tenths).ravel()
        digits = numbers.view(np.uint8).reshape(len(numbers), -1)
        return bytes((digits.T if planes else digits).tobytes())
