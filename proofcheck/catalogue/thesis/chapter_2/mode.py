from proofcheck.catalogue.certified import supremum_is
from proofcheck.catalogue.claim import Run, claim
from proofcheck.catalogue.results import Finding
from proofcheck.catalogue.thesis import SOURCE
from proofcheck.model.conventions import TIES


@claim(
    "mode-minimises-subset",
    "The mode minimises subset loss",
    SOURCE,
    formula=r"\mathbf{y}^* = \arg\max_{\mathbf{y}} P(\mathbf{y})",
    conventions=[TIES],
    sizes=range(2, 9),
    max_n=20,
)
def mode_minimises_subset(run: Run, rule: str = "mode") -> Finding:
    """The likeliest labelling minimises the risk under subset loss (section 2.3)."""
    return supremum_is(run, rule, "subset", "==", "0")
