"""Collection's jobs in bm25s and Lucene, from text, with our stop list and Snowball's stems.

bm25s is looked for in $LEXSPACE_PEERS/bm25s, and Lucene in Debian's liblucene8-java.
An index is kept beside the folder, for the next row with the same texts.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

from vsm_peers import lines


def index_folder(folder, engine):
    digest = hashlib.sha1((folder / "stop.txt").read_bytes())
    with open(folder / "texts.txt", "rb") as texts:
        digest.update(texts.read(1 << 20))
    return folder.parent / f"{engine}-{digest.hexdigest()}-{(folder / 'texts.txt').stat().st_size}"


class BM25S:
    def __init__(self, folder):
        sys.path.append(str(Path(os.environ.get("LEXSPACE_PEERS", ""), "bm25s")))
        import bm25s
        import Stemmer

        self.module, self.folder = bm25s, folder
        self.analysis = {"stopwords": lines(folder / "stop.txt"), "stemmer": Stemmer.Stemmer("english")}

    def tokenize(self, texts):
        return self.module.tokenize(texts, show_progress=False, **self.analysis)

    def index(self, texts):
        engine = self.module.BM25(k1=1.2, b=0.75, backend="numba")
        engine.index(self.tokenize(texts), show_progress=False)
        return engine

    def saved(self):
        path = index_folder(self.folder, "bm25s")
        if not path.exists():
            self.index(lines(self.folder / "texts.txt")).save(path)
        return path


def with_bm25s(prepare):
    def job(folder, size):
        try:
            peer = BM25S(folder)
        except ImportError:
            return None
        return prepare(peer, folder)

    return job


@with_bm25s
def bm25s_search(peer, folder):
    engine, k = peer.module.BM25.load(peer.saved()), int((folder / "k.txt").read_text())

    def search(queries):
        return engine.retrieve(peer.tokenize(queries), k=k, n_threads=1, show_progress=False)

    with open(folder / "texts.txt", encoding="utf-8") as texts:
        search([texts.readline()])  # It compiles.
    queries = lines(folder / "queries.txt")
    return lambda: search(queries)


@with_bm25s
def bm25s_index(peer, folder):
    texts = lines(folder / "texts.txt")
    peer.index(texts[:10])  # It compiles.
    return lambda: peer.index(texts)


@with_bm25s
def bm25s_files(peer, folder):
    def work(texts, queries):
        return peer.index(texts).retrieve(peer.tokenize(queries), k=10, n_threads=-1, show_progress=False)

    few = lines(folder / "texts.txt")[:20]
    work(few, few)  # It compiles.
    return lambda: work(lines(folder / "texts.txt"), lines(folder / "queries.txt"))


@with_bm25s
def bm25s_load(peer, folder):
    path = peer.saved()
    return lambda: peer.module.BM25.load(path)


def lucene(task, folder):
    jars = [jar for name in ("core", "analyzers-common") for jar in Path("/usr/share/java").glob(f"lucene-{name}-8*.jar")]
    if len(jars) != 2 or not shutil.which("java"):
        return None
    index, source = index_folder(folder, "lucene"), Path(__file__).with_name("Lucene.java")
    if task != "index" and not index.exists():
        lucene("index", folder)
    java = ["java", "-XX:+UseSerialGC", "-Xmx4g", "-cp", os.pathsep.join(map(str, jars))]
    return float(subprocess.check_output([*java, source, task, folder, index]))


def lucene_search(folder, size):
    return lucene("search", folder)


def lucene_index(folder, size):
    return lucene("index", folder)


def lucene_load(folder, size):
    return lucene("load", folder)
