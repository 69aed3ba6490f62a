"""Prints sacrebleu.json: what sacreBLEU gives for made-up texts, and for the corpora in LEXSPACE_DATA."""

import gzip
import json
import os
import random
from pathlib import Path

import sacrebleu
from sacrebleu.metrics import BLEU, CHRF

PIECES = ["a", "b", "the", "The", "boat", "1", "23", " ", " ", " ", " ", ".", ".", ",", "-", "'", '"', "(", "!", "/",
          "&amp;", "&lt;", "&quot;", "&", "lt;", "<skipped>", "\n", "\t", "\x1c", "\xa0", "\u3000", "\u200b", "é",
          "e\u0301", "船", "港", "。", "—", "“", "ね", "Ａ", "\U00020000", "\U0001f6a2", "٣"]


def scores(references, candidates):
    metrics = {"chrf": CHRF(), "chrf++": CHRF(word_order=2)}
    metrics |= {name: BLEU(tokenize=name, force=True) for name in ("13a", "zh", "char")}
    return {name: metric.corpus_score(candidates, references).score for name, metric in metrics.items()}


def made_up(segments, references, length):
    pieces = random.sample(PIECES, random.choice([6, 12, len(PIECES)]))
    originals = [random.choices(pieces, k=random.randint(0, length)) for _ in range(segments)]
    texts = [["".join(p if random.random() < 0.8 else random.choice(pieces + [""]) for p in o) for o in originals]
             for _ in range(1 + references)]
    return {"system": texts[0], "references": texts[1:], "scores": scores(texts[1:], texts[0])}


def real(system, *references):
    def read(name):
        return gzip.open(Path(os.environ["LEXSPACE_DATA"], name)).read().decode().removesuffix("\n").split("\n")

    return {"files": [system, *references], "scores": scores([read(r) for r in references], read(system))}


def with_neighbours(name):
    """NTREX has one translation a language, so each sentence with the next stands in for a system."""
    lines = gzip.open(Path(os.environ["LEXSPACE_DATA"], name)).read().decode().removesuffix("\n").split("\n")
    reference = [a + " " + b for a, b in zip(lines[:300], lines[1:])]
    return {"files": [name], "scores": scores([reference], [a + b for a, b in zip(lines[1:301], lines[2:])])}


random.seed(1)
cases = [made_up(random.randint(1, 3), random.randint(1, 3), random.choice([3, 12, 30])) for _ in range(250)]
cases += [made_up(1, 2, 900) for _ in range(4)]
ted, ntrex = "data/systems/ted21-en-de/systems/", "data/parallel/ntrex/"
for path in sorted(Path(os.environ["LEXSPACE_DATA"], ted).iterdir()):
    cases.append(real(ted + path.name, ted + "ref-A.txt.gz"))
cases.append(real(ted + "Nemo.txt.gz", ted + "ref-A.txt.gz", ted + "UEdin.txt.gz", ted + "Online-W.txt.gz"))
cases.append(real(ntrex + "zh-Hant.txt.gz", ntrex + "zh-Hans.txt.gz"))
cases += [with_neighbours(ntrex + p.name) for p in sorted(Path(os.environ["LEXSPACE_DATA"], ntrex).glob("*.txt.gz"))]
print('{"version": "%s", "cases": [\n%s\n]}' % (sacrebleu.__version__, ",\n".join(map(json.dumps, cases))))
