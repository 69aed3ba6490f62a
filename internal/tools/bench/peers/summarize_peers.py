"""sumy, set up as its documentation shows: with a stemmer and its stop list.

Its tokeniser needs NLTK's punkt_tab data, in a folder that NLTK_DATA names.
"""

import importlib
import json

from sumy.nlp.stemmers import Stemmer
from sumy.nlp.tokenizers import Tokenizer
from sumy.parsers.plaintext import PlaintextParser
from sumy.utils import get_stop_words

METHODS = {
    "luhn": ("luhn", "LuhnSummarizer"),
    "lsa": ("lsa", "LsaSummarizer"),
    "lexrank": ("lex_rank", "LexRankSummarizer"),
    "textrank": ("text_rank", "TextRankSummarizer"),
    "sumbasic": ("sum_basic", "SumBasicSummarizer"),
    "reduction": ("reduction", "ReductionSummarizer"),
    "edmundson": ("edmundson", "EdmundsonSummarizer"),
    "kl": ("kl", "KLSummarizer"),
    "random": ("random", "RandomSummarizer"),
}


def summarizer(method, language, stemmer=None):
    """Returns a function of a text and of sumy's sentences_count."""
    module, name = METHODS[method]
    summarize = getattr(importlib.import_module("sumy.summarizers." + module), name)(stemmer or Stemmer(language))
    tokenizer = Tokenizer(language)
    setattr(summarize, "null_words" if method == "edmundson" else "stop_words", get_stop_words(language))

    def run(text, count):
        parser = PlaintextParser.from_string(text, tokenizer)
        if method == "edmundson":  # as sumy's own command does
            summarize.bonus_words, summarize.stigma_words = parser.significant_words, parser.stigma_words
        return summarize(parser.document, count)

    return run


def read_texts(folder):
    with open(folder / "texts.jsonl", encoding="utf-8") as lines:
        return [json.loads(line)["text"] for line in lines]


def timed(method):
    def peer(folder, _size):
        texts, run = read_texts(folder), summarizer(method, "english")
        return lambda: [run(text, 3) for text in texts]

    return peer


luhn, lsa, lexrank, textrank, random = map(timed, ("luhn", "lsa", "lexrank", "textrank", "random"))


def split(folder, _size):
    texts, tokenizer = read_texts(folder), Tokenizer("english")
    return lambda: [tokenizer.to_sentences(text) for text in texts]
