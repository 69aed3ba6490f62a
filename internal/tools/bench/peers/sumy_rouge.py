"""Prints the ROUGE-1 and ROUGE-2 F of sumy's methods on the test files.

    python sumy_rouge.py $LEXSPACE_DATA/data/summaries [CORPUS [METHOD]]

The protocol is that of examples/evaluate: the best sentences up to the word
budget, the last one cut, scored with stemming on the words of any script. The
whole run takes about five minutes. KL is left out on the two corpora of long
texts, where it takes seconds for each.
"""

import functools
import gzip
import json
import re
import sys
from pathlib import Path
from statistics import mean

import snowballstemmer
from nltk.stem.porter import PorterStemmer
from rouge_score.rouge_scorer import RougeScorer
from sumy.nlp.stemmers import Stemmer, null_stemmer

from summarize_peers import METHODS, summarizer

CORPORA = {"cnn": ("english", 35), "orangesum": ("french", 35), "scisumm": ("english", 100), "klexikon": ("german", 240)}


class Words:
    """rouge-score's tokeniser, with every script and a stemmer for the language."""

    def __init__(self, language):
        porter = PorterStemmer()
        english = lambda word: porter.stem(word) if len(word) > 3 else word
        self.stem = functools.cache(english if language == "english" else snowballstemmer.stemmer(language).stemWord)

    def tokenize(self, text):
        return [self.stem(word) for word in re.findall(r"[^\W_]+", text.lower())]


def within(budget):
    """A sentences_count for sumy: it gets the sentences, best first."""

    def choose(ranked):
        chosen, room = [], budget
        for info in ranked:
            if room > 0:
                words = str(info.sentence).split()[:room]
                chosen.append(info._replace(sentence=" ".join(words)))
                room -= len(words)
        return chosen

    return choose


def main(folder, only_corpus=None, only_method=None):
    for corpus in [only_corpus] if only_corpus else CORPORA:
        language, budget = CORPORA[corpus]
        with gzip.open(Path(folder, corpus, "test.jsonl.gz"), "rt", encoding="utf-8") as lines:
            samples = [json.loads(line) for line in lines]
        scorer = RougeScorer(["rouge1", "rouge2"], tokenizer=Words(language))
        stemmer = functools.cache(Stemmer(language))
        for method in [only_method] if only_method else METHODS:
            if method == "random" or method == "kl" and budget >= 100:
                continue
            # SumBasic raises KeyError if it is given both a stemmer and a stop list.
            run = summarizer(method, language, null_stemmer if method == "sumbasic" else stemmer)
            scores = [scorer.score_multi(s["references"], "\n".join(run(s["text"], within(budget)))) for s in samples]
            means = (100 * mean(score[metric].fmeasure for score in scores) for metric in ("rouge1", "rouge2"))
            print(corpus, method, *(f"{m:.2f}" for m in means), sep="\t", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
