"""The peers of package rouge: see run.py."""

import json
import os
import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from rouge_score import rouge_scorer, scoring, tokenizers

USUAL = ["rouge1", "rouge2", "rougeL"]


def read_pairs(folder):
    return [(p["references"][0], p["candidate"]) for p in json.loads((folder / "pairs.json").read_text("utf-8"))]


def score_all(pairs, metrics, **options):
    scorer = rouge_scorer.RougeScorer(metrics, **options)

    def work():
        for reference, candidate in pairs:
            scorer.score(reference, candidate)

    return work


def plain(folder, size):
    return score_all(read_pairs(folder), USUAL)


def stemmed(folder, size):
    return score_all(read_pairs(folder), USUAL, use_stemmer=True)


def lsum(folder, size):
    return score_all(read_pairs(folder), ["rougeLsum"])


def three_four(folder, size):
    return score_all(read_pairs(folder), ["rouge3", "rouge4"])


def one_reference(folder, size):
    pairs = read_pairs(folder)
    return score_all([(pairs[0][0], candidate) for _, candidate in pairs], USUAL)


def tokens(folder, size):
    return score_all(read_pairs(folder), USUAL, tokenizer=SimpleNamespace(tokenize=str.split))


def words(folder, size):
    pairs, tokenizer = read_pairs(folder), tokenizers.DefaultTokenizer()
    return lambda: [tokenizer.tokenize(candidate) for _, candidate in pairs]


def interval(folder, size):
    pairs, scorer = read_pairs(folder), rouge_scorer.RougeScorer(USUAL)

    def work():
        aggregator = scoring.BootstrapAggregator()
        for reference, candidate in pairs:
            aggregator.add_scores(scorer.score(reference, candidate))
        aggregator.aggregate()

    return work


def rust_command(folder, references="references.txt"):
    """Returns the command of a program in LEXSPACE_PEERS, or None if it is absent.

    The program calls rouge-rust's score_all on each line of two files, on every
    core unless RAYON_NUM_THREADS is 1, and prints the seconds that this took.
    """
    program = Path(os.environ.get("LEXSPACE_PEERS", ""), "rouge-rust")
    return [program.resolve(), folder / "candidates.txt", folder / references] if program.is_file() else None


def scoring_seconds(command):
    return command and float(subprocess.check_output(command).split()[0])


def rust(folder, size):
    return scoring_seconds(rust_command(folder))


def rust_one_reference(folder, size):
    first = (folder / "references.txt").read_bytes().split(b"\n")[0]
    (folder / "one_reference.txt").write_bytes((first + b"\n") * size)
    return scoring_seconds(rust_command(folder, "one_reference.txt"))


def rust_program(folder, size):
    command = rust_command(folder)
    return command and (lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True))


def read_scores(folder):
    """Returns an array of pairs by metrics by precision, recall and F."""
    scores = json.loads((folder / "scores.json").read_text("utf-8"))
    return np.array([[[v["precision"], v["recall"], v["f"]] for v in s["values"]] for s in scores])


def bootstrap(folder, size):
    aggregator = scoring.BootstrapAggregator()
    for pair in read_scores(folder)[:size].tolist():
        aggregator.add_scores({name: scoring.Score(*triple) for name, triple in zip(USUAL, pair)})
    return aggregator.aggregate


def compare(folder, size):
    from scipy import stats

    scores = read_scores(folder).reshape(2 * size, -1)
    differences = (np.ascontiguousarray((scores[:size] - scores[size:]).T),)
    options = dict(axis=-1, n_resamples=1000, batch=20, vectorized=True)

    def work():
        stats.bootstrap(differences, np.mean, method="percentile", **options)
        stats.permutation_test(differences, np.mean, permutation_type="samples", **options)

    return work
