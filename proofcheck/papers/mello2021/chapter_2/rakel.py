from collections.abc import Callable, Iterator

from proofcheck.checking import (
    BR,
    MODE,
    Counterexample,
    Distribution,
    Finding,
    Implication,
    Labelling,
    Related,
    Rule,
    Run,
    Statistics,
    Truth,
    all_labellings,
    all_of,
    as_rule,
    claim,
    for_every_distribution,
    marginals_line,
    may_output,
    spelt,
)

Rakel = Callable[[int, Statistics, Labelling], Truth]  # may blocks of this size give this output?


def by_block_marginals(k: int, P: Statistics, h: Labelling) -> Truth:
    return may_output(as_rule(f"rakel:{k}"), P, h)


def by_whole_labellings(k: int, P: Statistics, h: Labelling) -> Truth:
    """Score each block's choice as the labelling that holds nothing else."""

    def mass(start: int, bits: Labelling) -> Truth:
        return P.chance(dict.fromkeys(range(P.n), 0) | dict(enumerate(bits, start)))

    starts = range(0, P.n, k)
    return all_of(mass(s, h[s : s + k]) >= mass(s, g) for s in starts for g in all_labellings(k))


@claim(
    "rakel-extremes",
    "RAkEL runs from BR to the mode",
    conventions=["RAkEL takes the likeliest values of each block under the block's marginal."],
    sizes=range(2, 5),
    max_n=6,
)
def rakel_extremes(run: Run, single: Rule = BR) -> Finding:
    """With blocks of one label RAkEL is BR, and with one block of all labels it is label powerset,
    which predicts the mode (section 2.1.6).
    """

    def agrees(rakel: Rakel) -> Finding:
        def parts(P: Statistics) -> Iterator[Implication]:
            for h in all_labellings(P.n):
                for k, rule in (1, single), (P.n, MODE):
                    yield Implication(rakel(k, P, h), may_output(rule, P, h), (k, rule, h))
                    yield Implication(may_output(rule, P, h), rakel(k, P, h), (k, rule, h))

        return for_every_distribution(run, parts, explain)

    def explain(P: Distribution, about: tuple[int, Rule, Labelling]) -> Counterexample:
        k, rule, h = about
        summary = f"Only one of rakel:{k} and {rule.name} may predict {spelt(h)}."
        return Counterexample(summary, P, working=(marginals_line(P),))

    literal = "With the probability of a set as that of the whole labelling"
    return agrees(by_block_marginals).with_remarks(
        readings=[Related(literal, agrees(by_whole_labellings))]
    )
