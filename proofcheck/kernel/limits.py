"""Caps on the work that a certificate can cause. None of them is needed for soundness."""

from collections.abc import Iterable
from math import lcm

from .errors import TooLarge

MAX_BYTES = 1 << 26  # of the text
MAX_VALUES = 3_000_000  # in the JSON, each of which takes far more memory than its text
MAX_GIVEN = 100
MAX_DISJUNCTIONS = 2  # each adds a bit for every label to a case
MAX_DEGREE = 4  # of a witness's masses
MAX_SPLITS = 100  # on the way to any one leaf
MAX_TESTS = 200  # on any one path through a decision tree
MAX_PATHS = 5000  # of a rule
MAX_OPTIONS = 128  # of one pick in a decision tree
MAX_PICKED_TERMS = 2_000_000  # in the margins of a tree's picks, over all its paths
MAX_CORNERS = 100_000  # of the boxes of independent marginals; long levels count for more
MAX_DENOMINATOR_BITS = 1 << 16  # of the common denominator of a loss, of masses or of weights
MAX_STORED_BITS = 1 << 30  # of all the means that are kept for one partition of the labels

# In a certificate for all n
MAX_START = 10_000
MAX_PERIOD = 6
MAX_DISTANCE = 6  # from the rival, of the labellings that the mode must outweigh
MAX_GROUPS, MAX_ATOMS = 8, 256  # of a witness
MAX_PARAMETERS, MAX_CUTS, MAX_STRETCHES = 6, 32, 256
MAX_RIVALS = 1024  # choices that an output has among a witness's groups of fixed size
MAX_ODD_LABELS = 24  # in an atom
MAX_POLYNOMIAL_DEGREE = 64
MAX_SCALE_BITS = 2048
MAX_PRODUCTS = 1_000_000  # of terms, to multiply two polynomials

# In a certificate about a surrogate
MAX_N_SURROGATE, MAX_CLASSES = 6, 32
MAX_INTERSECTIONS = 300_000  # of a flat with a plane, for one dimension
MAX_SURROGATE_CASES = 150_000


def require_at_most(limit: int, found: int, what: str) -> None:
    if found > limit:
        raise TooLarge(f"too much work: {what} is limited to {limit:,}")


def common_denominator(denominators: Iterable[int]) -> int:
    common = 1
    for denominator in denominators:
        common = lcm(common, denominator)
        require_at_most(MAX_DENOMINATOR_BITS, common.bit_length(), "a denominator's size in bits")
    return common
