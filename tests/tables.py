"""Hypothesis strategies for distributions as plain dicts."""

from fractions import Fraction

from hypothesis import strategies as st


@st.composite
def tables(draw, sizes=(2, 3, 4)):
    """Sparse, with small weights for ties and large ones for masses of very different sizes."""
    n = draw(st.sampled_from(sizes))
    labellings = st.tuples(*[st.integers(0, 1)] * n)
    weights = st.sampled_from([1, 1, 2, 3, 5, 100, 101, 10_000])
    table = draw(st.dictionaries(labellings, weights, min_size=1, max_size=6))
    return {y: Fraction(weight, sum(table.values())) for y, weight in table.items()}
