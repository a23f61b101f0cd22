"""Ranking documents for queries by the dot product of their weighted term counts."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from typing import Annotated, Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from benchproof import Record
from benchproof_workflows import SEED, Between, Option, Switches, Workflow, quartiles, shared


class Query(NamedTuple):
    id: str
    text: str
    relevant: frozenset[int]


class Collection(NamedTuple):
    documents: list[str]
    queries: list[Query]


class RetrievalSettings(Record):
    seed: Annotated[int, SEED] = 20260907
    query_words: Annotated[int | None, Between(4, 40, log=True)] = None
    document_words: Annotated[int | None, Between(15, 200, log=True)] = None
    bigram_weight: Annotated[float, Between(0.5, 6.0, log=True)] = 1.0
    idf_power: Annotated[float, Between(0.2, 3.0, log=True)] = 1.0
    length_power: Annotated[float, Between(0.3, 2.0)] = 1.0


class Retrieval(Workflow):
    family = "retrieval"
    utility = "mean NDCG@10 over 64 queries."
    Settings = RetrievalSettings
    options = (
        Option("bigrams", "single words", "also word pairs, weighted {bigram_weight}"),
        Option("stop_words", "keep stop words", "drop English stop words"),
        Option("sublinear", "term counts", "1 + ln(count)", overridden_by="binary"),
        Option("idf", "no IDF", "smoothed IDF to the power {idf_power}"),
        Option("binary", "count each term", "presence only"),
        Option("raw_length", "divide by the L2 norm to the power {length_power}", "do not divide"),
    )

    def __init__(self, data: Collection, settings: RetrievalSettings) -> None:
        super().__init__(data, settings)
        salt = f"phase4-development-{settings.seed}:"
        order = sorted(data.queries, key=lambda q: hashlib.sha256((salt + q.id).encode()).digest())
        self.queries = order[:64]
        self.texts = [first_words(text, settings.document_words) for text in data.documents]
        self.texts += [first_words(query.text, settings.query_words) for query in self.queries]
        # A query must not find itself among the documents.
        copies = defaultdict(list)
        for number, text in enumerate(data.documents):
            copies[canonical(text)].append(number)
        self.own_copies = [copies[canonical(query.text)] for query in self.queries]

    def summary(self) -> dict[str, Any]:
        lengths, documents = [len(text) for text in self.texts], len(self.data.documents)
        return {
            "documents": documents,
            "document_length_quartiles": quartiles(lengths[:documents]),
            "query_length_quartiles": quartiles(lengths[documents:]),
        }

    def run(self, on: Switches) -> float:
        counts, is_pair, frequency = self.counts(on.bigrams, on.stop_words)
        vectors, documents = counts.copy(), len(self.data.documents)
        if on.binary:
            vectors.data[:] = 1
        if on.sublinear:
            vectors.data = np.log(vectors.data) + 1
        weights = np.where(is_pair, self.settings.bigram_weight, 1.0) * (frequency > 0)
        if on.idf:
            weights *= (np.log((1 + documents) / (1 + frequency)) + 1) ** self.settings.idf_power
        vectors.data *= weights[vectors.indices]
        if not on.raw_length:
            norms = np.sqrt(vectors.power(2) @ np.ones(len(weights))).clip(min=1e-100)
            vectors.data /= np.repeat(norms**self.settings.length_power, np.diff(vectors.indptr))
        scores = (vectors[:documents] @ vectors[documents:].T).toarray().T
        return float(np.mean(list(map(ndcg, scores, self.queries, self.own_copies))))

    @shared
    def counts(self, bigrams: bool, stop_words: bool) -> tuple[Any, Any, Any]:
        """Count the terms of each text. Also mark the pairs, and count each term's documents."""
        vocabulary, words, texts = self.words()
        if stop_words:
            kept = np.array([word not in ENGLISH_STOP_WORDS for word in vocabulary])[words]
            words, texts = words[kept], texts[kept]
        # A term is a number with two digits in this base. A single word's second digit is 0.
        base = len(vocabulary) + 1
        terms = words * base
        if bigrams:
            within = texts[1:] == texts[:-1]
            terms = np.concatenate([terms, (terms[:-1] + words[1:] + 1)[within]])
            texts = np.concatenate([texts, texts[1:][within]])
        terms, columns = np.unique(terms, return_inverse=True)
        counts = csr_array((np.ones(len(texts)), (texts, columns)), (len(self.texts), len(terms)))
        frequency = np.bincount(counts[: len(self.data.documents)].indices, minlength=len(terms))
        return counts, terms % base > 0, frequency

    @shared
    def words(self) -> tuple[list[str], Any, Any]:
        """Return the vocabulary, and for each word of each text its number and its text's."""
        tokens = [re.findall(r"\w\w+", text.lower()) for text in self.texts]
        vocabulary = sorted({word for text in tokens for word in text})
        number = {word: place for place, word in enumerate(vocabulary)}
        words = np.array([number[word] for text in tokens for word in text])
        return vocabulary, words, np.repeat(np.arange(len(tokens)), list(map(len, tokens)))


def ndcg(scores: Any, query: Query, left_out: list[int]) -> float:
    scores[left_out] = -np.inf
    best = np.flatnonzero(scores >= np.sort(scores)[-10:][0])
    # Equal scores keep the documents' order.
    ranking = best[np.argsort(-scores[best], kind="stable")][:10]
    discounts = 1 / np.log2(np.arange(2, len(ranking) + 2))
    found = [document in query.relevant for document in ranking]
    return float(discounts[found].sum() / discounts[: len(query.relevant)].sum())


def first_words(text: str, count: int | None) -> str:
    return text if count is None else " ".join(text.split()[:count])


def canonical(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
