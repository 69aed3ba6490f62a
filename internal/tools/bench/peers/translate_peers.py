"""Package translate's methods in scikit-learn and SciPy, written to be fast.

Words are counted first and cut into 4-grams once each, which is several times
quicker than the char_wb analyzer. Only cosines count: there is no lexicon, and
no names, numbers or lengths. Dense work is in float32, and the frequent
columns of a sparse product go through BLAS.
"""

import io
import os
import pickle
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from scipy import io as scipy_io, linalg, sparse, special, stats
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

DIMENSIONS, NEIGHBORS, BLOCK = 2048, 8, 2048


def count_words(texts):
    words = CountVectorizer(token_pattern=r"[^\W_]+", dtype=np.float32)
    return words.fit_transform(texts), words.get_feature_names_out()


def log_counts(counts):
    counts.data = 1 + np.log(counts.data)
    return counts


class Basis:
    """The reference set of one language, from the log counts of its 4-grams."""

    def __init__(self, counts):
        n = counts.shape[0]
        df = np.bincount(counts.indices, minlength=counts.shape[1])
        self.weights = np.sqrt(np.log((n + 1) / np.maximum(df, 1)) * (df > 0)).astype(np.float32)
        rows = normalize(self.weigh(counts), copy=False)
        if n > DIMENSIONS:
            runs = np.arange(DIMENSIONS + 1) * n // DIMENSIONS
            rows = normalize(sparse.csr_matrix((np.ones(n, np.float32), np.arange(n), runs)) @ rows, copy=False)
        frequent = np.bincount(rows.indices, minlength=rows.shape[1]) > 0.03 * rows.shape[0]
        self.hot, self.cold = np.flatnonzero(frequent), np.flatnonzero(~frequent)
        self.dense, rest = rows[:, self.hot].toarray(), rows[:, self.cold]
        self.sparse = rest.T.tocsr()
        gram = self.dense @ self.dense.T + (rest @ self.sparse).toarray()
        gram[np.diag_indices_from(gram)] += 1
        self.factor = linalg.cho_factor(gram, overwrite_a=True, check_finite=False)

    def weigh(self, counts):
        return sparse.csr_matrix((counts.data * self.weights[counts.indices], counts.indices, counts.indptr), counts.shape)

    def place(self, counts):
        x, blocks = self.weigh(counts), []
        for lo in range(0, x.shape[0], BLOCK):
            block = x[lo:lo + BLOCK]
            v = block[:, self.hot].toarray() @ self.dense.T + (block[:, self.cold] @ self.sparse).toarray()
            blocks.append(linalg.cho_solve(self.factor, v.T, overwrite_b=True, check_finite=False).T)
        return normalize(np.vstack(blocks), copy=False)


class Grams:
    def __init__(self):
        self.grams = CountVectorizer(analyzer="char_wb", ngram_range=(4, 4), dtype=np.float32)

    def fit(self, texts):
        counts, words = count_words(texts)
        return log_counts(counts @ self.grams.fit_transform(words))

    def transform(self, texts):
        if len(texts) < 10:
            return log_counts(self.grams.transform(texts))
        counts, words = count_words(texts)
        return log_counts(counts @ self.grams.transform(words))


class Side:
    def __init__(self, texts):
        self.grams = Grams()
        self.basis = Basis(self.grams.fit(texts))

    def transform(self, texts):
        return self.basis.place(self.grams.transform(texts))


def top(scores, k):
    """The columns and values of each row's k greatest scores, best first."""
    columns = np.argpartition(scores, -k, axis=1)[:, -k:]
    columns = np.take_along_axis(columns, np.argsort(-np.take_along_axis(scores, columns, 1), axis=1), 1)
    return columns, np.take_along_axis(scores, columns, 1)


def pair_up(x, y):
    """Align, without its care for copies and small collections."""
    by_row, by_column = [], []
    for lo in range(0, len(x), BLOCK):
        scores = x[lo:lo + BLOCK] @ y.T
        by_row.append(top(scores, NEIGHBORS))
        rows, values = top(np.ascontiguousarray(scores.T), NEIGHBORS)
        by_column.append((rows + lo, values))
    near_x, cos_x = map(np.vstack, zip(*by_row))
    rows, values = map(np.hstack, zip(*by_column))
    best, cos_y = top(values, NEIGHBORS)
    near_y = np.take_along_axis(rows, best, 1)
    hub_x, hub_y = cos_x[:, :4].mean(1), cos_y[:, :4].mean(1)
    i = np.concatenate([np.arange(len(x)).repeat(NEIGHBORS), near_y.ravel()])
    j = np.concatenate([near_x.ravel(), np.arange(len(y)).repeat(NEIGHBORS)])
    cos = np.concatenate([cos_x.ravel(), cos_y.ravel()])
    order = np.argsort(hub_x[i] + hub_y[j] - 2 * cos)
    sources, targets, links = set(), set(), []
    for offer, a, b in zip(order.tolist(), i[order].tolist(), j[order].tolist()):
        if a not in sources and b not in targets:
            sources.add(a), targets.add(b), links.append(offer)
    i, j, cos = i[links], j[links], cos[links]

    def rivals(near, cosines, partner, hub):
        other = near != partner[:, None]
        return (cosines * other).max(1), ((cosines + (hub[partner, None] - hub[near]) / 2) * other).max(1)

    def closeness(c):
        return np.arctanh(np.clip(c, 0.001, 0.999))

    plain, corrected = np.maximum(rivals(near_x[i], cos_x[i], j, hub_y), rivals(near_y[j], cos_y[j], i, hub_x))
    z, both = closeness(cos), closeness(np.vstack([cos_x, cos_y]))
    lead = -0.7 + (0.6 * np.log(z / closeness(plain)) + 2.7 * (1 - corrected / cos)) / np.log(both[:, 1] / both[:, 5]).mean()
    p = special.expit(lead)
    for _ in range(40):
        prior = np.log((p.sum() + 1) / (len(p) - p.sum() + 1))
        p = special.expit(prior + lead + 4.5 * np.minimum(0, np.log(z * p.sum() / (p @ z))))
    return i[p >= 0.6], j[p >= 0.6]


def lines(path):
    return path.read_text(encoding="utf-8").split("\n")[:-1]


def fit_space(folder):
    return [Side(lines(folder / "reference" / f"{language}.txt")) for language in ("en", "de")]


def vectors(folder):
    return [np.fromfile(folder / name, np.float32).reshape(-1, DIMENSIONS) for name in ("en.f32", "de.f32")]


def fit(folder, size):
    return lambda: fit_space(folder)


def transform(folder, size):
    side, texts = Side(lines(folder / "reference" / "en.txt")), lines(folder / "en.txt")
    return lambda: side.transform(texts)


def search(folder, size):
    x, y = vectors(folder)
    return lambda: [top(x[lo:lo + BLOCK] @ y.T, 10) for lo in range(0, len(x), BLOCK)]


def query(folder, size):
    side, texts = Side(lines(folder / "reference" / "en.txt")), lines(folder / "en.txt")
    _, y = vectors(folder)
    return lambda: top(side.transform(texts) @ y.T, 10)


def align(folder, size):
    x, y = vectors(folder)
    return lambda: pair_up(x, y)


def match(folder, size):
    def work():
        en, de = fit_space(folder)
        return pair_up(en.transform(lines(folder / "en.txt")), de.transform(lines(folder / "de.txt")))

    return work


def match_top(folder, size):
    def work():
        en, de = fit_space(folder)
        return top(en.transform(lines(folder / "en.txt")) @ de.transform(lines(folder / "de.txt")).T, 10)

    return work


def save(folder, size):
    space = fit_space(folder)
    return lambda: pickle.dump(space, io.BytesIO(), protocol=5)


def load(folder, size):
    saved = pickle.dumps(fit_space(folder), protocol=5)
    return lambda: pickle.loads(saved)


def load_and_transform(folder, size):
    saved, texts = pickle.dumps(fit_space(folder), protocol=5), lines(folder / "en.txt")
    return lambda: pickle.loads(saved)[0].transform(texts)


def splits(corpus, count):
    n = min(500, corpus // 2)
    return [np.split(np.random.default_rng(seed).permutation(corpus), [n]) for seed in range(count)]


def misses(x, y):
    scores = x @ y.T
    return (scores >= scores.diagonal()[:, None]).sum(1), (scores >= scores.diagonal()).sum(0)


def test(folder, size):
    """The paper's test, through the terms so that no N-long vector is formed."""
    x, y = (normalize(scipy_io.mmread(folder / name).tocsr()) for name in ("en.mtx", "de.mtx"))

    def work():
        xy, xx, yy = ((a.T @ b).toarray() for a, b in ((x, y), (x, x), (y, y)))
        for rows, _ in splits(size, 30):
            s, t = x[rows], y[rows]
            ss, tt = (s @ s.T).toarray(), (t @ t.T).toarray()
            lengths = [np.sqrt(np.maximum(np.ravel(a.multiply(a @ own).sum(1)) - np.vecdot(among, among), 1e-30))
                       for a, own, among in ((s, xx, ss), (t, yy, tt))]
            scores = (t @ (s @ xy).T - tt @ ss) / lengths[0] / lengths[1][:, None]
            yield (scores >= scores.diagonal()[:, None]).sum(1), (scores >= scores.diagonal()).sum(0)

    return lambda: list(work())


def test_all(folder, size):
    run_splits = test(folder, size)
    matrices = [normalize(scipy_io.mmread(folder / name).tocsr()) for name in ("en.mtx", "de.mtx")]

    def work():
        below = np.tri(size, k=-1, dtype=bool)
        return run_splits(), np.corrcoef(*((rows @ rows.T)[below] for rows in (m.toarray() for m in matrices)))

    return work


def test_ridge(folder, size):
    texts = [lines(folder / "reference" / f"{language}.txt") for language in ("en", "de")]

    def work():
        counts = [Grams().fit(language) for language in texts]
        outcomes = [misses(*(Basis(c[reference]).place(c[rows]) for c in counts)) for rows, reference in splits(size, 3)]
        return outcomes, mantel_r(counts)

    return work


def mantel_r(counts):
    cosines = []
    for c in counts:
        df = np.bincount(c.indices)
        rows = normalize(c @ sparse.diags(np.sqrt(np.log((c.shape[0] + 1) / df)).astype(np.float32)))
        dense, rest = rows[:, df > 0.03 * c.shape[0]].toarray(), rows[:, df <= 0.03 * c.shape[0]]
        cosines.append((dense @ dense.T + (rest @ rest.T).toarray())[np.tri(c.shape[0], k=-1, dtype=bool)])
    return np.corrcoef(*cosines)[0, 1]


def script(*args):
    """Times the NumPy version of the paper that comes with the data."""
    data, start = Path(os.environ["LEXSPACE_DATA"]), time.perf_counter()
    subprocess.run([sys.executable, data / "reference" / "invariance.py", data / "data" / "parallel" / "europarl",
                    "--splits", "30", *args], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def invariance(folder, size):
    return script("--langs", "en,fr") if size == 2 else script()


def invariance_dsir(folder, size):
    return script("--langs", "en,fr", "--alpha", "0.6", "--centre")
