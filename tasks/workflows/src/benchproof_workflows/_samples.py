"""Rows of numeric features with a target, for the workflows on tables."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from benchproof import Json


class Samples(NamedTuple):
    """Numeric features with a target: numbers, or the names of classes."""

    features: NDArray[np.float64]
    target: NDArray[Any]

    def subset(self, seed: int, rows: float, columns: float) -> Self:
        """Drop repeated rows, then keep these shares of the rows and the features, in order."""
        classes = np.unique(self.target, return_inverse=True)[1]
        firsts = np.unique(np.column_stack([self.features, classes]), axis=0, return_index=True)[1]
        generator = np.random.default_rng(seed)

        def keep(indices: NDArray[np.intp], share: float) -> NDArray[np.intp]:
            return np.sort(generator.permutation(indices)[: max(2, round(share * len(indices)))])

        kept_rows = keep(np.sort(firsts), rows)
        kept_columns = keep(np.arange(self.features.shape[1]), columns)
        return type(self)(self.features[np.ix_(kept_rows, kept_columns)], self.target[kept_rows])

    def split(self, seed: int, test_share: float) -> tuple[Self, Self]:
        """Split at random into training and test parts, keeping equal feature vectors together."""
        from sklearn.model_selection import GroupShuffleSplit

        groups = np.unique(self.features, axis=0, return_inverse=True)[1]
        splitter = GroupShuffleSplit(n_splits=1, test_size=test_share, random_state=seed)
        train, test = (
            type(self)(self.features[rows], self.target[rows])
            for rows in next(splitter.split(self.features, groups=groups))
        )
        return train, test

    def summary(self) -> dict[str, Json]:
        """Describe the features' number and scales."""
        return {
            "rows": len(self.features),
            "features": self.features.shape[1],
            "feature_deviation_quartiles": quartiles(self.features.std(axis=0)),
            "share_of_zeros": round(float(np.mean(self.features == 0)), 3),
        }


def quartiles(values: Any) -> list[float]:
    """Return the least value, the three quartiles and the greatest, to four digits."""
    return [float(f"{value:.4g}") for value in np.quantile(values, [0, 0.25, 0.5, 0.75, 1])]
