"""Why no distribution is worse: the sets, what the rule guarantees, and the inequality."""

from collections.abc import Iterator, Sequence

from proofcheck.formulas.printing import as_text
from proofcheck.formulas.symbols import shortest, to_sympy
from proofcheck.formulas.trees import ONE, ZERO, call, combined
from proofcheck.kernel.all_n.certificate import (
    SIZES,
    RegretCertificate,
    RegretClaim,
    Sandwich,
    Splits,
)
from proofcheck.kernel.expression import Call, Expression
from proofcheck.kernel.names import Topic
from proofcheck.prover.theorem import scope_in_words
from proofcheck.views.blocks import (
    Block,
    Bullets,
    Code,
    Inline,
    InlineMath,
    Paragraph,
    Text,
    section,
)
from proofcheck.views.pointwise import Pointwise, RegionalWeights, Test

OWN, RIVALS = "L(y,h)", "L(y,g)"
SETS = (
    "Let h be the rule's prediction, and g any other output. Let B hold the labels in both, E "
    "those in h alone, M those in g alone, and Z the rest. For a labelling y, let y(B) count the "
    "relevant labels in B, and so on. With 0/0 read as 0, the losses of h and g on y are"
)
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def upper_bound_page(certificate: RegretCertificate) -> Iterator[Block]:
    if not (proof := certificate.upper):
        return
    yield section("Upper bound: why no distribution is worse")
    if isinstance(proof, Sandwich):
        yield from _sandwich(certificate.claim, proof)
        return
    claim, shown = certificate.claim, Pointwise(certificate)
    yield Paragraph(SETS)
    own, rivals = (InlineMath(shown.loss(of_rival=side)) for side in (False, True))
    yield Bullets([(InlineMath(OWN), " = ", own), (InlineMath(RIVALS), " = ", rivals)])
    if (count := shown.subject.rule.count) is not None:
        too = ", and so has g" if shown.subject.cutoff is not None else ""
        yield Paragraph(f"Here h has {count} labels{too}.")
    cases = shown.cases()
    used = dict.fromkeys(name for case in cases for name in case.weights)
    symbols = {name: f"G{k}".translate(_SUBSCRIPTS) for k, name in enumerate(used, start=1)}
    if symbols:
        yield Paragraph("Each of these has a mean of at least 0:")
        yield Bullets(
            [
                (
                    InlineMath(symbol),
                    " = ",
                    InlineMath(shown.margin(name)),
                    f", since {_reason(name, claim)}.",
                )
                for name, symbol in symbols.items()
            ]
        )
    which = "every labelling y" + (
        " of an allowed size" if any("size" in x for x in claim.given) else ""
    )
    far = (
        ""
        if proof.distance is None
        else f" that differs from g in more than {proof.distance} labels"
    )
    yield Paragraph(f"The following holds for {which}{far}.")
    yield Bullets([_inequality(case, symbols, proof.bound, claim.ratio) for case in cases])
    if proof.distance is not None:
        yield Paragraph(
            "It may fail on the labellings nearer to g. None of them outweighs the mode h, and the "
            "mode's own slack, at y = h, makes up for all that they lack."
        )
    weighted = " No factor of a G is negative or depends on y, and a term over 0 is 0." * bool(
        symbols
    )
    measure = "ratio" if claim.ratio else "regret"
    yield Paragraph(
        (f"Take means.{weighted} So the {measure} is at most ", InlineMath(proof.bound), ".")
    )
    count = leaves(proof.splits) + (0 if proof.distance is None else leaves(proof.near_splits))
    yield Paragraph(
        f"The kernel checked the inequality for {scope_in_words(Topic.of(claim), proof.start)}. It "
        f"divided the counts into {count} cases, in each of which the difference of the two sides "
        "is a ratio of polynomials without a negative coefficient."
    )


def sides(
    case: RegionalWeights, symbols: dict[str, str], bound: Expression, is_ratio: bool
) -> list[Expression]:
    """Return the two sides of a case's inequality, the smaller first."""
    terms = [_times(weight, symbols[name]) for name, weight in case.weights.items()]
    if is_ratio:
        return [OWN, combined("-", [call("*", bound, RIVALS), *terms])]
    return [call("-", OWN, RIVALS), combined("-", [bound, *terms])]


def _times(weight: Expression, symbol: str) -> Expression:
    """The symbol stands above any fraction bar, where it cannot be read as a divisor."""
    if isinstance(weight, Call) and weight.function == "/":
        return call("/", _times(weight.arguments[0], symbol), weight.arguments[1])
    return symbol if weight == ONE else call("*", weight, symbol)


def _inequality(
    case: RegionalWeights, symbols: dict[str, str], bound: Expression, is_ratio: bool
) -> Text:
    where: list[Inline] = []
    for tests in filter(None, case.regions):
        where += [", or " if where else "If ", *_all_of(tests)]
    smaller, larger = map(InlineMath, sides(case, symbols, bound, is_ratio))
    return *where, *([", then "] if where else []), smaller, " ≤ ", larger, "."


def _all_of(tests: Sequence[Test]) -> Iterator[Inline]:
    for place, (test, holds) in enumerate(tests):
        left, right = (
            test.arguments if isinstance(test, Call) and test.function == "-" else (test, ZERO)
        )
        yield from [" and "] if place else ()
        yield from (InlineMath(left), " ≥ " if holds else " < ", InlineMath(right))


def _reason(margin: str, claim: RegretClaim) -> str:
    """Return why the mean of a margin is not negative. Its name says which one it is."""
    error = ", up to the error" if claim.error else ""
    match margin.split():
        case [group] if group in SIZES:
            does = "predicts" if group in "be" else "leaves out"
            votes = ", and a vote lies between the chances of winning and of not losing"
            votes *= claim.rule == "clr"
            return f"the rule {does} every label of {group.upper()}{error}{votes}"
        case [above, "over", below]:
            return (
                f"no label of {above.upper()} has a lower score than one of {below.upper()}{error}"
            )
        case ["gap", group, _, _]:
            side = "above" if group in "be" else "below"
            return f"the rule's bit puts each marginal of {group.upper()} {side} the gap around 1/2"
        case ["mode", _, _]:
            return "the rule predicts the labelling that has the assumed mass"
        case ["beats", union, *flip]:
            other = "the empty set" if union == "none" else union.upper().replace("+", " with ")
            flipped = f", with any one label of {flip[1].upper()} changed," if flip else ""
            return f"{other}{flipped} is no better than h under the rule's own loss{error}"
    return (
        f"the {'marginals are' if margin.startswith('marginal') else 'cardinality is'} as assumed"
    )


def _sandwich(claim: RegretClaim, proof: Sandwich) -> Iterator[Block]:
    rate, low = as_text(proof.rate), as_text(proof.low)
    tolerance = claim.error.partition(":")[2] if claim.error else "0"
    variables = ["n", *dict(claim.parameters)]
    high = to_sympy(f"{low} + {claim.upper} - ({rate})*({tolerance})", variables)
    own = "the rule's own loss" if rate == "1" else f"({rate})·(the rule's own loss)"
    yield Paragraph("On every pair of labellings,")
    yield Paragraph(Code(f"{low} <= loss - {own} <= {shortest(high)}"))
    yield Paragraph(
        "Take expectations for the prediction and for a rival, and subtract. The prediction's own "
        f"risk exceeds the rival's by at most {tolerance}, so its regret is at most {claim.upper}. "
        f"The kernel checked the inequalities in {leaves(proof.splits)} cases of the counts."
    )


def leaves(splits: Splits) -> int:
    return 1 if splits is None else leaves(splits.first) + leaves(splits.second)
