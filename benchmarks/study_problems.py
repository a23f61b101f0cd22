"""Real tuning problems on scikit-learn's packaged data, small enough to run exhaustively.

`REPORTED` played no part in the design of the analysis. `DEVELOPMENT` did.
"""

import functools
import itertools
import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import sklearn
from sklearn import datasets, linear_model, neighbors, neural_network, preprocessing, svm, tree
from sklearn.decomposition import PCA
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.kernel_approximation import RBFSampler
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import log_loss

_MOST_ROWS = 500
_SCALERS = {
    "standard": preprocessing.StandardScaler,
    "minmax": preprocessing.MinMaxScaler,
    "robust": preprocessing.RobustScaler,
}


class Range(NamedTuple):
    low: float
    high: float
    log: bool = False
    steps: int = 10
    """How many equal stretches the truth is run at the middles of. Integers are all run."""

    @property
    def integer(self):
        return isinstance(self.low, int)

    def values(self):
        if self.integer:
            return list(range(self.low, self.high + 1))
        spaced = np.geomspace if self.log else np.linspace
        return spaced(self.low, self.high, 2 * self.steps + 1)[1::2].tolist()


class Problem(NamedTuple):
    score: Callable[..., float]
    space: dict[str, Range | tuple[str, ...]]

    @property
    def name(self):
        return self.score.__name__

    def values(self):
        return [each.values() if isinstance(each, Range) else each for each in self.space.values()]

    def run(self, setting):
        fast = sklearn.config_context(assume_finite=True, skip_parameter_validation=True)
        with fast, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return float(self.score(**setting))

    def table(self):
        """Run every configuration: an array with an axis for each parameter."""
        rows = itertools.product(*self.values())
        scores = [self.run(dict(zip(self.space, row, strict=True))) for row in rows]
        return np.reshape(scores, [len(each) for each in self.values()])


@functools.cache
def _split(name, scaler="standard", components=None):
    inputs, targets = getattr(datasets, f"load_{name}")(return_X_y=True)
    if name == "diabetes":
        targets = (targets - targets.mean()) / targets.std()
    rows = np.random.default_rng(0).permutation(len(targets))[:_MOST_ROWS]
    train, test = np.split(rows, [len(rows) * 2 // 5])
    if scaler != "none":
        inputs = _SCALERS[scaler]().fit(inputs[train]).transform(inputs)
    if components:
        inputs = PCA(components, svd_solver="full").fit(inputs[train]).transform(inputs)
    return inputs[train], targets[train], inputs[test], targets[test]


def _score(model, *data):
    train, targets, test, truth = _split(*data)
    predicted = model.fit(train, targets).predict(test)
    if data[0] == "diabetes":
        return 1 - np.square(predicted - truth).mean() / truth.var()
    return (predicted == truth).mean()


def svm_digits(scaler, **settings):
    return _score(svm.SVC(**settings), "digits", scaler)


def tree_digits(**settings):
    return _score(tree.DecisionTreeClassifier(random_state=0, **settings), "digits")


def neighbours_wine(scaler, components, **settings):
    return _score(neighbors.KNeighborsClassifier(**settings), "wine", scaler, components)


def sgd_cancer(scaler, **settings):
    model = linear_model.SGDClassifier(max_iter=5, tol=None, random_state=0, **settings)
    return _score(model, "breast_cancer", scaler)


def network_wine(width, scaler, **settings):
    model = neural_network.MLPClassifier((int(width),), max_iter=15, random_state=0, **settings)
    train, targets, test, truth = _split("wine", scaler)
    return -log_loss(truth, model.fit(train, targets).predict_proba(test))


def boosting_diabetes(**settings):
    model = GradientBoostingRegressor(n_estimators=10, random_state=0, **settings)
    return _score(model, "diabetes")


def svr_diabetes(scaler, **settings):
    return _score(svm.SVR(**settings), "diabetes", scaler)


def features_digits(gamma, components, alpha, scaler):
    train, targets, test, truth = _split("digits", scaler)
    features = RBFSampler(gamma=gamma, n_components=round(components), random_state=0).fit(train)
    model = linear_model.Ridge(alpha).fit(features.transform(train), np.eye(10)[targets])
    return (model.predict(features.transform(test)).argmax(axis=1) == truth).mean()


def logistic_cancer(scaler, components, weights, **settings):
    weighting = None if weights == "equal" else weights
    model = linear_model.LogisticRegression(solver="liblinear", class_weight=weighting, **settings)
    train, targets, test, truth = _split("breast_cancer", scaler, components)
    chances = model.fit(train, targets).predict_proba(test)[np.arange(len(truth)), truth]
    return np.log(chances.clip(1e-6)).mean()


def tree_diabetes(**settings):
    return _score(tree.DecisionTreeRegressor(random_state=0, **settings), "diabetes")


def ridge_iris(scaler, components, **settings):
    train, targets, test, truth = _split("iris", scaler, components)
    model = KernelRidge(**settings).fit(train, np.eye(3)[targets])
    return (model.predict(test).argmax(axis=1) == truth).mean()


def _problem(score, **space):
    return Problem(score, space)


_TWO_SCALERS, _SPLITTERS = ("minmax", "standard"), ("best", "random")

REPORTED = [
    _problem(
        svm_digits,
        C=Range(0.01, 1000.0, log=True, steps=16),
        gamma=Range(1e-4, 1.0, log=True, steps=16),
        kernel=("poly", "rbf", "sigmoid"),
        scaler=_TWO_SCALERS,
    ),
    _problem(
        tree_digits,
        max_depth=Range(1, 10),
        min_samples_leaf=Range(1, 12),
        max_features=Range(0.05, 1.0),
        criterion=("entropy", "gini"),
        splitter=_SPLITTERS,
    ),
    _problem(
        neighbours_wine,
        n_neighbors=Range(1, 40),
        components=Range(1, 12),
        weights=("distance", "uniform"),
        metric=("euclidean", "manhattan"),
        scaler=("minmax", "none", "standard"),
    ),
    _problem(
        sgd_cancer,
        alpha=Range(1e-5, 1.0, log=True, steps=12),
        eta0=Range(1e-5, 1.0, log=True, steps=12),
        loss=("hinge", "log_loss", "modified_huber"),
        penalty=("l1", "l2"),
        learning_rate=("constant", "invscaling"),
        scaler=_TWO_SCALERS,
    ),
    _problem(
        network_wine,
        learning_rate_init=Range(1e-4, 0.3, log=True, steps=12),
        alpha=Range(1e-4, 10.0, log=True),
        width=("4", "16", "64"),
        activation=("relu", "tanh"),
        solver=("adam", "sgd"),
        scaler=_TWO_SCALERS,
    ),
    _problem(
        boosting_diabetes,
        learning_rate=Range(0.01, 1.0, log=True, steps=12),
        subsample=Range(0.2, 1.0, steps=8),
        max_depth=Range(1, 9),
        max_features=("sqrt", None),
    ),
]

DEVELOPMENT = [
    _problem(
        svr_diabetes,
        C=Range(0.01, 100.0, log=True),
        gamma=Range(1e-3, 3.0, log=True),
        epsilon=Range(0.01, 1.0, steps=8),
        scaler=("minmax", "robust", "standard"),
    ),
    _problem(
        features_digits,
        gamma=Range(1e-4, 1.0, log=True, steps=14),
        components=Range(8.0, 128.0, log=True, steps=8),
        alpha=Range(1e-4, 100.0, log=True, steps=8),
        scaler=_TWO_SCALERS,
    ),
    _problem(
        logistic_cancer,
        C=Range(1e-3, 100.0, log=True, steps=12),
        components=Range(1, 12),
        l1_ratio=(0, 1),
        weights=("balanced", "equal"),
        scaler=("minmax", "robust", "standard"),
    ),
    _problem(
        tree_diabetes,
        max_depth=Range(1, 10),
        min_weight_fraction_leaf=Range(0.005, 0.3, log=True, steps=8),
        ccp_alpha=Range(1e-4, 0.1, log=True, steps=8),
        max_features=("sqrt", None),
        splitter=_SPLITTERS,
    ),
    _problem(
        ridge_iris,
        alpha=Range(1e-4, 100.0, log=True, steps=12),
        gamma=Range(1e-3, 100.0, log=True, steps=12),
        components=(1, 2, 4),
        kernel=("laplacian", "poly", "rbf"),
        scaler=_TWO_SCALERS,
    ),
]
