"""Two reductions from clique to minimum expected coverage, their solvers, and a checker."""

from .clique_to_max2sl import CLIQUE_TO_MAX2SL
from .clique_to_mvb import CLIQUE_TO_MVB
from .errors import ReductionError
from .graphs import small_graphs
from .interface import Checked, Instance, Reduction, check_reduction
from .max2sl import Max2SL
from .mvb import MinCoverage, TwoCorrelated, central_moments, from_central_moments
from .solving import Reduced, reduce_graph
from .storage import dump_instance, load_instance

__all__ = [
    "CLIQUE_TO_MAX2SL",
    "CLIQUE_TO_MVB",
    "Checked",
    "Instance",
    "Max2SL",
    "MinCoverage",
    "Reduced",
    "Reduction",
    "ReductionError",
    "TwoCorrelated",
    "central_moments",
    "check_reduction",
    "dump_instance",
    "from_central_moments",
    "load_instance",
    "reduce_graph",
    "small_graphs",
]
