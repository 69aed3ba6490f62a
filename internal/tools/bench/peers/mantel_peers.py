"""The peers of the jobs in mantel.go, mantel_tables.go and mantel_files.go.

None is charged for building or validating its distance matrices.
"""

import itertools
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np


def distances(folder):
    from scipy.spatial.distance import squareform
    from skbio import DistanceMatrix

    return [DistanceMatrix(squareform(np.fromfile(path, "<f8"))) for path in sorted(folder.glob("*.f64"))]


def options(folder):
    given = json.loads((folder / "options.json").read_text())
    return {
        "method": given["Method"].replace("kendall", "kendalltau"),
        "permutations": 0 if given["NoPermutations"] else given["Permutations"] or 999,
        "alternative": "greater",
    }


def test(folder, size):
    from skbio.stats.distance import mantel

    (x, y), chosen = distances(folder), options(folder)
    return lambda: mantel(x, y, **chosen)


def all_pairs(folder, size):
    from skbio.stats.distance import pwmantel

    matrices, chosen = distances(folder), options(folder)
    return lambda: pwmantel(matrices, **chosen)


def match(folder, size):
    from skbio import DistanceMatrix
    from skbio.stats.distance import mantel

    labels, chosen = json.loads((folder / "labels.json").read_text()), options(folder)
    x, y = (DistanceMatrix(m.data, ids) for m, ids in zip(distances(folder), labels))
    return lambda: mantel(x, y, strict=False, **chosen)


def sparse_rows(folder):
    from scipy.sparse import csr_matrix

    raw = [json.loads(path.read_text()) for path in sorted(folder.glob("*.csr"))]
    return [csr_matrix((m["Val"], m["Idx"], m["Ptr"]), shape=(m["Rows"], m["Cols"])) for m in raw]


def cosine(folder, size):
    from skbio import DistanceMatrix
    from skbio.stats.distance import mantel
    from sklearn.metrics.pairwise import cosine_distances

    documents, chosen = sparse_rows(folder), options(folder)

    def work():
        matrices = [DistanceMatrix(cosine_distances(m), validate=False) for m in documents]
        return [mantel(x, y, **chosen) for x, y in itertools.combinations(matrices, 2)]

    return work


PROGRAM = """
import sys
import pandas
from skbio import DistanceMatrix
from skbio.stats.distance import mantel
x, y = (pandas.read_csv(path, index_col=0) for path in sys.argv[1:])
print(mantel(DistanceMatrix(x.values, x.index), DistanceMatrix(y.values, y.index), alternative="greater"))
"""


def program(folder, size):
    command = [sys.executable, "-c", PROGRAM, folder / "x.csv", folder / "y.csv"]
    return lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def r_command(job, folder, size):
    script = Path(__file__).with_name("mantel_peers.R")
    return [os.environ.get("LEXSPACE_RSCRIPT", "Rscript"), script, job, folder, str(size)]


def in_r(job, folder, size):
    return float(subprocess.run(r_command(job, folder, size), check=True, stdout=subprocess.PIPE).stdout)


def ecodist_program(folder, size):
    return lambda: in_r("ecodist_program", folder, size)


def vegan_program(folder, size):
    return lambda: in_r("vegan_program", folder, size)


def missing(folder, size):
    return in_r("missing", folder, size)


def partial(folder, size):
    return in_r("partial", folder, size)


def strata(folder, size):
    return in_r("strata", folder, size)


def correlogram(folder, size):
    return in_r("correlogram", folder, size)


def regress(folder, size):
    return in_r("regress", folder, size)


def controlled(folder, size):
    return in_r("controlled", folder, size)


def limits(folder, size):
    return in_r("limits", folder, size)


def rows(folder, name, size):
    return np.fromfile(folder / f"{name}.rows", "<f8").reshape(size, -1)


def pdist(folder, size):
    from scipy.spatial import distance

    table, metric = rows(folder, "table", size), (folder / "metric").read_text()
    if metric == "jaccard":
        table = table > 0
    metric = {"manhattan": "cityblock", "bray": "braycurtis"}.get(metric, metric)
    return lambda: distance.pdist(table, metric)


def pdist_function(folder, size):
    from scipy.spatial import distance

    table = rows(folder, "table", size)
    return lambda: distance.pdist(table, lambda a, b: np.abs(a - b).max())


def haversine(folder, size):
    from sklearn.metrics.pairwise import haversine_distances

    places = rows(folder, "table", size)
    return lambda: 6371.0088 * haversine_distances(np.radians(places))


def factored(x, y, squares, permutations):
    """Tests unit rows by the same identity as ours, with no n-by-n matrix."""
    size = x.shape[0]
    x_sum, y_sum = (np.square(np.asarray(m.sum(axis=0))).sum() - size for m in (x, y))

    def centered(a, b, sums):
        return squares(a.T @ b) - size - sums / (size * (size - 1))

    norms = np.sqrt(centered(x, x, x_sum**2) * centered(y, y, y_sum**2))
    random = np.random.default_rng(0)
    null = [centered(x[random.permutation(size)], y, x_sum * y_sum) / norms for _ in range(permutations)]
    return centered(x, y, x_sum * y_sum) / norms, null


def squares(m):
    return np.vdot(m, m)


def embeddings(folder, size):
    given, permutations = [rows(folder, name, size) for name in "xy"], options(folder)["permutations"]

    def work():
        x, y = (m / np.sqrt(np.einsum("ij,ij->i", m, m))[:, None] for m in given)
        return factored(x, y, squares, permutations)

    return work


def sparse_cosine(folder, size):
    from sklearn.preprocessing import normalize

    given, permutations = sparse_rows(folder), options(folder)["permutations"]
    return lambda: factored(*map(normalize, given), lambda m: squares(m.data), permutations)


def cka(folder, size):
    given = [rows(folder, name, size) for name in "xy"]

    def work():
        x, y = (m - m.mean(axis=0) for m in given)
        return squares(x.T @ y) / np.sqrt(squares(x.T @ x) * squares(y.T @ y))

    return work


def spatial(folder, size):
    """Moran spectral randomisation by the same steps as ours, for want of adespatial."""
    from scipy.spatial.distance import pdist, squareform

    x, y, space = (np.fromfile(path, "<f8") for path in sorted(folder.glob("*.f64")))

    def inner_products(squared):
        m = -0.5 * squareform(squared)
        means = m.mean(axis=0)
        return m - means - means[:, None] + means.mean()

    def standardized(cells):
        cells = cells - cells.mean()
        return cells / np.sqrt(cells @ cells)

    def work():
        maps, fixed = np.linalg.eigh(inner_products(space / space.max()) - 2)[1], standardized(y)
        flips = np.random.default_rng(0).choice([-1.0, 1.0], (999, size))
        values, axes = np.linalg.eigh(inner_products(x * x))
        if squares(values[values < 0]) <= 1e-4 * squares(values):
            kept = values > 1e-12 * np.abs(values).sum()
            loadings = maps.T @ (axes[:, kept] * np.sqrt(values[kept]))
            null = [standardized(pdist(maps @ (s[:, None] * loadings))) @ fixed for s in flips]
            return standardized(x) @ fixed, null
        np.linalg.eigvalsh(inner_products(x))  # shows whether the test is valid
        products, weights = maps.T @ inner_products(standardized(x)) @ maps, squareform(fixed)
        with_y = products * (maps.T @ (np.diag(weights.sum(axis=0)) - weights) @ maps)
        maps, single, diagonals = maps.astype("f4"), products.astype("f4"), []
        for s in flips.astype("f4"):
            flipped = maps * s
            diagonals.append(squares(np.einsum("ij,ij->i", flipped @ single, flipped)))
        norms = np.sqrt(size * np.array(diagonals) + 2 * squares(products))
        return standardized(x) @ fixed, np.einsum("ij,ij->i", flips @ with_y, flips) / norms

    return work


def read(folder, size):
    import pandas

    return lambda: pandas.read_csv(folder / "x.csv", index_col=0)


TABLE_PROGRAM = """
import sys
import pandas
from scipy.spatial.distance import pdist
from skbio import DistanceMatrix
from skbio.stats.distance import mantel
x, y = (pandas.read_csv(path, index_col=0) for path in sys.argv[1:])
x, y = DistanceMatrix(pdist(x, "braycurtis"), x.index), DistanceMatrix(pdist(y), y.index)
print(mantel(x, y, alternative="greater"))
"""


def table_program(folder, size):
    command = [sys.executable, "-c", TABLE_PROGRAM, folder / "x.csv", folder / "y.csv"]
    return lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
