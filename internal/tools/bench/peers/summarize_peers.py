"""sumy, set up as its documentation shows: with a stemmer and its stop list.

Its tokeniser needs NLTK's punkt_tab data, in a folder that NLTK_DATA names.
"""

import importlib
import json
import os
import sys
from pathlib import Path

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


def bm25(folder, _size):
    """Ranks the sentences of each text for its query. An index this small is faster without numba."""
    sys.path.append(str(Path(os.environ.get("LEXSPACE_PEERS", ""), "bm25s")))
    try:
        import bm25s
        from Stemmer import Stemmer as PyStemmer
    except ImportError:
        return None
    tokenizer, stemmer = Tokenizer("english"), PyStemmer("english")
    with open(folder / "texts.jsonl", encoding="utf-8") as lines:
        requests = [json.loads(line) for line in lines]

    def best(request):
        sentences = tokenizer.to_sentences(request["text"])
        index = bm25s.BM25()
        index.index(bm25s.tokenize(list(sentences), stemmer=stemmer, show_progress=False), show_progress=False)
        query = bm25s.tokenize(request["query"], stemmer=stemmer, show_progress=False)
        return index.retrieve(query, k=min(2, len(sentences)), show_progress=False)

    return lambda: [best(request) for request in requests]


def html(folder, _size):
    """Luhn's method on the main text of each page."""
    try:
        from sumy.parsers.html import HtmlParser
        from sumy.summarizers.luhn import LuhnSummarizer
    except ImportError:  # Its HTML parser needs pkg_resources.
        return None
    pages, tokenizer, summarize = read_texts(folder), Tokenizer("english"), LuhnSummarizer(Stemmer("english"))
    summarize.stop_words = get_stop_words("english")
    return lambda: [summarize(HtmlParser.from_string(page, None, tokenizer).document, 3) for page in pages]
