# The peers behind docs/performance.md.
name: peers
channels: [conda-forge]
dependencies:
  - python=3.11
  - scikit-bio=0.7.4
  - scikit-learn=1.9.1
  - gensim
  - rouge-score=0.1.2
  - sumy=0.11.0
  - snowballstemmer
  - r-vegan
