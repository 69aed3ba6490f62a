"""DSIR in scikit-learn and SciPy, with centred sentence profiles and no stemming."""

import re

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.preprocessing import normalize

from vsm_peers import lines, top

SENTENCE_END = re.compile(r"(?<=[.!?])\s+")


class Profiles:
    def __init__(self, model, texts):
        self.model, self.columns = model, np.sort(np.argsort(model.idf_, kind="stable")[:2000])
        sentences = [s for text in texts for s in SENTENCE_END.split(text)]
        present = CountVectorizer(vocabulary=model.vocabulary_, binary=True, dtype=np.float64).transform(sentences)
        counts = (present.T @ present[:, self.columns]).tocsr()
        counts[self.columns, np.arange(len(self.columns))] = 0
        self.background = np.asarray(counts.sum(axis=0)).ravel() / counts.sum()
        self.stochastic = normalize(counts, norm="l1")

    def densify(self):
        self.dense = self.stochastic.toarray() - self.background
        return self

    def transform(self, texts, alpha=0.6):
        """The part over the context terms, and the sparse rest."""
        w = self.model.transform(texts)
        return alpha * w[:, self.columns].toarray() + (1 - alpha) * (w @ self.dense), alpha * w


def fitted(folder):
    texts = lines(folder / "texts.txt")
    return TfidfVectorizer(stop_words="english").fit(texts), texts


def fit(folder, size):
    model, texts = fitted(folder)
    return lambda: Profiles(model, texts)


def transform(folder, size, texts=None):
    model, corpus = fitted(folder)
    profiles = Profiles(model, corpus).densify()
    return lambda: profiles.transform(texts or corpus)


def transform_query(folder, size):
    return transform(folder, size, ["fishing quotas in the Baltic"])


def neighbors(folder, size):
    model, texts = fitted(folder)
    profiles = Profiles(model, texts).densify()
    norms, rows = np.linalg.norm(profiles.dense, axis=1), profiles.stochastic

    def work():
        query = profiles.dense[model.vocabulary_["word"]]
        return top(((rows @ query - profiles.background @ query) / norms)[None])
    return work


def document_neighbors(folder, size):
    """Over the context terms only, which is less work than lexspace does."""
    model, texts = fitted(folder)
    docs, _ = Profiles(model, texts).densify().transform(texts)

    def work():
        unit = normalize(docs)
        return top(unit @ unit.T)
    return work
