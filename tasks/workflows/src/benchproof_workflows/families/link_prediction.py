"""Telling hidden edges of a graph from pairs with no edge, by logistic regression."""

from typing import Annotated, Any

import networkx as nx
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import StandardScaler

from benchproof import Record
from benchproof_workflows import SEED, Between, Option, Switches, Workflow, shared


class LinkSettings(Record):
    seed: Annotated[int, SEED] = 20260907
    hidden_share: Annotated[float, Between(0.1, 0.42)] = 0.2
    c: Annotated[float, Between(0.001, 100.0, log=True)] = 1.0


class LinkPrediction(Workflow):
    family = "graph_link_prediction"
    utility = "ROC AUC on the test pairs."
    Settings = LinkSettings
    options = (
        Option("common", "not used", "feature: number of common neighbours"),
        Option("jaccard", "not used", "feature: Jaccard coefficient"),
        Option("adamic_adar", "not used", "feature: Adamic-Adar index"),
        Option("allocation", "not used", "feature: resource allocation index"),
        Option("degrees", "not used", "feature: product of the two degrees"),
        Option("scale", "no scaling", "standard scaling"),
    )

    def __init__(self, data: "nx.Graph[int]", settings: LinkSettings) -> None:
        super().__init__(data, settings)
        generator = np.random.default_rng(settings.seed)
        edges = generator.permutation(sorted(map(sorted, data.edges)))
        non_edges = generator.permutation(sorted(map(sorted, nx.non_edges(data))))
        size = round(settings.hidden_share * len(edges))
        self.observed: nx.Graph[int] = nx.empty_graph(sorted(data))
        self.observed.add_edges_from(edges[: -2 * size].tolist())
        self.train = np.concatenate([edges[-2 * size : -size], non_edges[:size]]).tolist()
        self.test = np.concatenate([edges[-size:], non_edges[size : 2 * size]]).tolist()
        self.is_edge = np.repeat([True, False], size)

    def summary(self) -> dict[str, Any]:
        return {
            "nodes": len(self.observed),
            "observed_edges": self.observed.number_of_edges(),
            "observed_clustering": round(nx.average_clustering(self.observed), 3),
            "training_pairs": len(self.train),
        }

    def run(self, on: Switches) -> float:
        used = [on.common, on.jaccard, on.adamic_adar, on.allocation, on.degrees]
        features = self.features()[:, used] if any(used) else np.zeros((len(self.features()), 1))
        train, test = np.split(np.ascontiguousarray(features), 2)
        if on.scale:
            scaler = StandardScaler().fit(train)
            train, test = scaler.transform(train), scaler.transform(test)
        model = LogisticRegression(C=self.settings.c, max_iter=2000).fit(train, self.is_edge)
        return float(roc_auc_score(self.is_edge, model.predict_proba(test)[:, 1]))

    @shared
    def features(self) -> Any:
        rows = []
        for first, second in self.train + self.test:
            one, other = set(self.observed[first]), set(self.observed[second])
            degrees = np.array([len(self.observed[node]) for node in sorted(one & other)])
            jaccard = len(degrees) / max(1, len(one | other))
            adamic_adar, allocation = np.sum(1 / np.log(degrees)), np.sum(1 / degrees)
            rows.append([len(degrees), jaccard, adamic_adar, allocation, len(one) * len(other)])
        return np.array(rows)
