"""vsm's jobs in scikit-learn and SciPy. Similarity is timed on lexspace's own matrix."""

import importlib
import io
import os
import pickle
import sys

import numpy as np
from scipy import io as scipy_io, sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity


def lines(path):
    return path.read_text(encoding="utf-8").split("\n")[:-1]


def matrix(path):
    return sparse.csr_matrix(scipy_io.mmread(path))


def top(scores, k=10):
    best = np.argpartition(scores, -k, axis=1)[:, -k:]
    return np.take_along_axis(best, np.argsort(-np.take_along_axis(scores, best, axis=1), axis=1), axis=1)


def fit(folder, size, **options):
    texts = lines(folder / "texts.txt")
    return lambda: TfidfVectorizer(**options).fit_transform(texts)


def fit_pairs(folder, size):
    return fit(folder, size, ngram_range=(1, 2))


def fit_characters(folder, size):
    return fit(folder, size, analyzer="char_wb", ngram_range=(4, 4))


def fit_tokens(folder, size):
    docs = [text.split() for text in lines(folder / "texts.txt")]
    return lambda: TfidfVectorizer(analyzer=lambda tokens: tokens).fit_transform(docs)


def transform(folder, size, name="texts.txt"):
    model, texts = TfidfVectorizer().fit(lines(folder / "texts.txt")), lines(folder / name)
    return lambda: model.transform(texts)


def transform_query(folder, size):
    return transform(folder, size, "query.txt")


def cosine(folder, size):
    docs = matrix(folder / "docs.mtx")
    return lambda: cosine_similarity(docs)


def search(folder, size, name="queries.mtx"):
    """The rows have unit length, so this skips cosine_similarity's checks. It beats NearestNeighbors."""
    from sklearn.utils.extmath import safe_sparse_dot

    by_term, queries = matrix(folder / "docs.mtx").T.tocsr(), matrix(folder / name)
    return lambda: [top(safe_sparse_dot(queries[i:i + 250], by_term, dense_output=True))
                    for i in range(0, queries.shape[0], 250)]


def scan(folder, size):
    docs, query = matrix(folder / "docs.mtx"), matrix(folder / "queries.mtx")
    return lambda: top((docs @ query.toarray().ravel())[None])


def neighbors(folder, size):
    return search(folder, size, "docs.mtx")


def search_file(folder, size):
    def work():
        model = TfidfVectorizer()
        docs = model.fit_transform(lines(folder / "texts.txt"))
        return top(cosine_similarity(model.transform(lines(folder / "query.txt")), docs))
    return work


def store_model(folder, size):
    model = TfidfVectorizer().fit(lines(folder / "texts.txt"))
    return lambda: pickle.loads(pickle.dumps(model))


def store_matrix(folder, size):
    docs = matrix(folder / "docs.mtx")

    def work():
        file = io.BytesIO()
        sparse.save_npz(file, docs)
        file.seek(0)
        return sparse.load_npz(file)
    return work


def write_market(folder, size):
    docs = matrix(folder / "docs.mtx")
    return lambda: scipy_io.mmwrite(io.BytesIO(), docs)


def read_market(folder, size):
    data = (folder / "docs.mtx").read_bytes()
    return lambda: matrix(io.BytesIO(data))


def pairs_of():
    """sparse_dot_topn's search for each row's ten best at 0.8, or None if it is absent."""
    sys.path.append(os.environ.get("LEXSPACE_PEERS", ""))
    try:
        product = importlib.import_module("sparse_dot_topn").sp_matmul_topn
    except ImportError:
        return None
    return lambda docs, others=None: product(docs if others is None else others, docs.T, top_n=10, threshold=0.8)


def pairs(folder, size):
    search, docs = pairs_of(), matrix(folder / "docs.mtx")
    return search and (lambda: search(docs))


def pairs_with(folder, size):
    search, docs, others = pairs_of(), matrix(folder / "docs.mtx"), matrix(folder / "queries.mtx")
    return search and (lambda: search(docs, others))


def dedupe(folder, size):
    search = pairs_of()
    return search and (lambda: search(TfidfVectorizer().fit_transform(lines(folder / "texts.txt"))))


def multiply(folder, size):
    docs = matrix(folder / "docs.mtx")
    dense = np.random.default_rng(0).random((docs.shape[1], 300))
    return lambda: docs @ dense


def multiply_transposed(folder, size):
    docs = matrix(folder / "docs.mtx")
    dense = np.random.default_rng(0).random((size, 300))
    return lambda: docs.T @ dense


def stack(folder, size):
    docs = matrix(folder / "docs.mtx")
    return lambda: sparse.vstack([docs, docs], format="csr")


def augment(folder, size):
    docs = matrix(folder / "docs.mtx")
    return lambda: sparse.hstack([docs, docs], format="csr")


def from_dense(folder, size):
    dense = np.random.default_rng(0).random((size, 100))
    return lambda: sparse.csr_matrix(dense)
