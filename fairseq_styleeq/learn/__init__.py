"""Teaching the rewriter a new style, as STRAP does (Krishna et al. 2020).

`texts` has an author's sentences paraphrased, and `pairs` reads a user's own pairs. `course` takes either
from there: an adapter is fitted on the way from sources to targets, stored, and tried on held-out pairs.
"""
