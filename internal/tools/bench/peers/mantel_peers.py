"""The peers of the jobs in mantel.go and mantel_tables.go.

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


def cosine(folder, size):
    from scipy.sparse import csr_matrix
    from skbio import DistanceMatrix
    from skbio.stats.distance import mantel
    from sklearn.metrics.pairwise import cosine_distances

    raw = [json.loads(path.read_text()) for path in sorted(folder.glob("*.csr"))]
    documents = [csr_matrix((m["Val"], m["Idx"], m["Ptr"]), shape=(m["Rows"], m["Cols"])) for m in raw]
    chosen = options(folder)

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


def in_r(job, folder, size):
    script = Path(__file__).with_name("mantel_peers.R")
    command = [os.environ.get("LEXSPACE_RSCRIPT", "Rscript"), script, job, folder, str(size)]
    return float(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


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


def embeddings(folder, size):
    """The same identity as ours, so NumPy forms no n-by-n matrix either."""
    given, permutations = [rows(folder, name, size) for name in "xy"], options(folder)["permutations"]
    cells = size * (size - 1)

    def work():
        x, y = (m / np.sqrt(np.einsum("ij,ij->i", m, m))[:, None] for m in given)
        x_sum, y_sum = (np.square(m.sum(axis=0)).sum() - size for m in (x, y))

        def centered(a, b, sums):
            return np.square(a.T @ b).sum() - size - sums / cells

        norms = np.sqrt(centered(x, x, x_sum**2) * centered(y, y, y_sum**2))
        random = np.random.default_rng(0)
        null = [centered(x[random.permutation(size)], y, x_sum * y_sum) / norms for _ in range(permutations)]
        return centered(x, y, x_sum * y_sum) / norms, null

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
