"""Claims from the talk by Dembczyński, Waegeman, Cheng and Hüllermeier."""

SOURCE = (
    "K. Dembczyński, W. Waegeman, W. Cheng and E. Hüllermeier, Regret analysis for performance "
    "metrics in multi-label classification, slides, 2010"
)
