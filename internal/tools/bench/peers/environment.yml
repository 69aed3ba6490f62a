# The peers behind docs/performance.md. sumy also needs NLTK's
# punkt_tab data, in a folder that NLTK_DATA names.
name: peers
channels: [conda-forge]
dependencies:
  - python=3.11
  - scikit-bio=0.7.4
  - scikit-learn=1.9.1
  - rouge-score=0.1.2
  - sumy=0.11.0
  - snowballstemmer
  - r-vegan
  - r-ecodist
  - sacrebleu=2.6.0
  - regex
  - numba
  - pystemmer
