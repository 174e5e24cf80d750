"""What each loss means, in the words that the glossary and the documents share."""

LOSSES = {
    "hamming": "the share of the labels that are predicted wrongly",
    "subset": "1 unless the whole labelling is right",
    "f1": "1 minus the F-measure",
    "fbeta": "1 minus the F-measure with recall weighted by the given factor",
    "jaccard": "1 minus the intersection over the union",
    "rank": "the number of pairs with a relevant label below an irrelevant one",
    "rank-normalized": "the share of the pairs of a relevant and an irrelevant label that are in "
    "the wrong order, or 0 if there are none",
    "coverage": "the rank of the last relevant label, or 0 if there is none",
    "search-length": "the rank of the first relevant label, or 0 if there is none",
    "precision": "at K: 1 minus the share of the top K that is relevant",
    "recall": "at K: 1 minus the share of the relevant labels that is in the top K",
}
