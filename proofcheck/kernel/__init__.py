"""The certificate checker. It needs the standard library and nothing else.

Copy this folder anywhere and run `python -S -m kernel FILE`. Every certificate needs these files:

    check.py        the kinds of certificate, and the way in
    names.py        how the names in a claim are read, and the formulas of the set losses
    expression.py   the parser for arithmetic
    algebra.py      ratios of polynomials, and the signs that their coefficients show
    reading.py      strict JSON
    limits.py       caps on the work

verdict.py turns a statement and the verified claims into a verdict.
Beyond those, a certificate for one n needs only `one_n/`, and one for every n only `all_n/`.
One about a surrogate needs `surrogates/`, which takes the losses and outputs from `one_n/`.
"""

from .all_n.check import VerifiedForAllN
from .check import verify
from .errors import Rejected
from .one_n.check import Verified
from .one_n.transfer import VerifiedTransfer
from .surrogates.check import VerifiedSurrogate

__all__ = [
    "Rejected",
    "Verified",
    "VerifiedForAllN",
    "VerifiedSurrogate",
    "VerifiedTransfer",
    "verify",
]
