"""Classify wines by their nearest neighbours, and print the cross-validated accuracy in percent."""

import argparse

from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

parser = argparse.ArgumentParser(description=__doc__)
for switch in ("--scale", "--pca", "--whiten"):
    parser.add_argument(switch, choices=["false", "true"], default="false")
parser.add_argument("--neighbors", type=int, default=1)
parser.add_argument("--metric", default="euclidean")
given = parser.parse_args()

pipeline = make_pipeline(
    StandardScaler() if given.scale == "true" else "passthrough",
    PCA(whiten=given.whiten == "true") if given.pca == "true" else "passthrough",
    KNeighborsClassifier(given.neighbors, metric=given.metric),
)
folds = StratifiedKFold(5, shuffle=True, random_state=0)
scores = cross_val_score(pipeline, *load_wine(return_X_y=True), cv=folds)
print(f"accuracy={100 * scores.mean():.2f}")
