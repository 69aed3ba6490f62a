"""scikit-bio and vegan on the jobs of mantel.go.

Neither is charged for building or validating its distance matrices.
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


def vegan(job, folder, size):
    script = Path(__file__).with_name("mantel_peers.R")
    command = [os.environ.get("LEXSPACE_RSCRIPT", "Rscript"), script, job, folder, str(size)]
    return float(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def partial(folder, size):
    return vegan("partial", folder, size)


def strata(folder, size):
    return vegan("strata", folder, size)


def correlogram(folder, size):
    return vegan("correlogram", folder, size)
