"""Claims from the paper of Gao and Zhou on consistency. Its Q is our n."""

from proofcheck.checking import Source

SOURCE = Source(
    key="gao2011",
    authors=("W. Gao", "Z.-H. Zhou"),
    title="On the consistency of multi-label learning",
    venue="COLT, PMLR 19:341-358",
    year=2011,
    url="http://proceedings.mlr.press/v19/gao11a/gao11a.pdf",
    version="the PDF of the proceedings",
    later="The authors appear to have corrected Lemma 13 in their journal version (Artificial "
    "Intelligence, 2013, doi:10.1016/j.artint.2013.03.001). Its abstract calls one-vs-all methods "
    "and their variations consistent under the dominating setting. Only that abstract was seen.",
)
