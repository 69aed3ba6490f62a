"""DSIR in scikit-learn and SciPy, with centred sentence profiles and no stemming; LSA."""

import pickle
import re

import numpy as np
from scipy import sparse
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from vsm_peers import lines, matrix, top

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


def matrix_of(folder, size):
    return Profiles(*fitted(folder)).densify


def expand(folder, size):
    """The expanded counts, not yet weighed."""
    model, texts = fitted(folder)

    def work():
        counts = CountVectorizer(vocabulary=model.vocabulary_, dtype=np.float64).transform(texts)
        unit, shares = TfidfTransformer(sublinear_tf=True).fit_transform(counts), normalize(counts, norm="l1")
        by_term, blocks = unit.T.tocsr(), []
        for lo in range(0, size, 1000):
            cosines, own = (unit[lo:lo + 1000] @ by_term).toarray(), counts[lo:lo + 1000]
            cosines[np.arange(len(cosines)), lo + np.arange(len(cosines))] = 0
            nearest = np.argpartition(cosines, -20)[:, -20:]
            weights = normalize(np.take_along_axis(cosines, nearest, 1) ** 2, norm="l1") * np.asarray(own.sum(axis=1))
            offsets = np.arange(0, weights.size + 1, 20)
            borrowed = sparse.csr_matrix((weights.ravel(), nearest.ravel(), offsets), cosines.shape) @ shares
            for start, end, kept in zip(borrowed.indptr, borrowed.indptr[1:], own.getnnz(axis=1)):
                order = np.argsort(-borrowed.data[start:end] * model.idf_[borrowed.indices[start:end]])
                borrowed.data[start + order[kept + min(kept, 50):]] = 0
            blocks.append(0.6 * own + 0.4 * borrowed)
        return sparse.vstack(blocks)
    return work


def lsa(folder, size):
    docs = matrix(folder / "docs.mtx")
    return lambda: TruncatedSVD(100, random_state=0).fit_transform(docs)


def lsa_transform(folder, size):
    docs = matrix(folder / "docs.mtx")
    topics = TruncatedSVD(100, random_state=0).fit(docs)
    return lambda: topics.transform(docs)


def store_lsa(folder, size):
    topics = TruncatedSVD(100, random_state=0).fit(matrix(folder / "docs.mtx"))
    return lambda: pickle.loads(pickle.dumps(topics))


def lsa_neighbors(folder, size):
    """Euclidean distances of unit rows have scikit-learn's fastest search."""
    vectors = matrix(folder / "vectors.mtx").toarray()
    return lambda: NearestNeighbors(n_neighbors=10, algorithm="brute").fit(normalize(vectors)).kneighbors()
