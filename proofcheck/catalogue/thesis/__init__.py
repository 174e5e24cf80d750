"""Claims from Mello's thesis."""

SOURCE = (
    "L. H. S. Mello, Analysis of the impacts of label dependence in multi-label learning, "
    "PhD thesis, UFES, 2021"
)
