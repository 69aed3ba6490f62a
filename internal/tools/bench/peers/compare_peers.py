"""The peer of translate.Compare: see run.py."""

import logging
import subprocess
import sys
import time

from sacrebleu.metrics import BLEU, CHRF
from sacrebleu.significance import PairedTest

logging.getLogger("sacrebleu").setLevel(logging.ERROR)


def system_files(folder):
    return sorted(folder.glob("system*.txt"))


def first_call(folder, work, word_order=0, tokenize="13a"):
    """Times one call, since sacreBLEU remembers how it cut each line. It reads the references once for all systems."""
    reference, *systems = (
        path.read_bytes().decode().split("\n")[:-1] for path in [folder / "reference.txt", *system_files(folder)]
    )
    BLEU(tokenize=tokenize)  # imports the tokenizer
    start = time.perf_counter()
    chrf = CHRF(word_order=word_order, references=[reference])
    work({"chrF": chrf, "BLEU": BLEU(tokenize=tokenize, references=[reference])}, systems)
    return time.perf_counter() - start


def score_each(metrics, systems):
    return [metric.corpus_score(system, None) for metric in metrics.values() for system in systems]


def scores(folder, size):
    return first_call(folder, score_each)


def chinese(folder, size):
    return first_call(folder, score_each, word_order=2, tokenize="zh")


def bootstrap(folder, size):
    def test(metrics, systems):
        PairedTest([(str(i), system) for i, system in enumerate(systems)], metrics, None, "bs", 1000)()

    return first_call(folder, test)


def program(folder, size):
    command = [sys.executable, "-m", "sacrebleu", folder / "reference.txt", "-i", *system_files(folder)]
    command += ["-m", "chrf", "bleu", "--paired-bs", "--quiet", "-f", "text"]
    return lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
