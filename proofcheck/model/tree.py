"""A rule as a decision tree over linear tests. Tracing a user's function gives one."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from .outputs import Output
from .own.number import largest
from .rule import Decision, Margin, Rule
from .rules.own import Own
from .statistics import Decidable, Quantity, Statistics

Sum = Mapping[str, Fraction]  # a weight on the chance of each pattern, such as "1.0"


class Pick(NamedTuple):
    """A node that asks which `size` of these sums are largest. A tie goes to the earlier sum."""

    size: int
    options: Sequence[Sum]


def answer_for(places: Sequence[int]) -> str:
    return f"({' '.join(str(place + 1) for place in places)})"


@dataclass(frozen=True)
class Tree(Rule):
    """A node is named by the answers that lead to it. It is a pick, or asks if a sum is > 0."""

    nodes: Mapping[str, Sum | Pick] = field(hash=False)
    predictions: Mapping[str, Output] = field(hash=False)
    tied: frozenset[str] = frozenset()  # paths on which the assumptions force an equality

    max_n = Own.max_n
    conventions = Own.conventions
    has_paths = True
    symmetric = False

    def all_decisions(self, n: int) -> list[Decision]:
        return [Decision(output, path=path) for path, output in self.predictions.items()]

    def is_always_tied(self, decision: Decision) -> bool:
        return decision.path in self.tied

    @property
    def sees_only_marginals(self) -> bool:
        nodes = self.nodes.values()
        sums = (x for node in nodes for x in (node.options if isinstance(node, Pick) else [node]))
        return all(len(pattern.replace(".", "")) <= 1 for weights in sums for pattern in weights)

    def margins(self, P: Statistics, decision: Decision) -> Iterator[Margin]:
        for depth, answer in enumerate(_ANSWER.finditer(decision.path), start=1):
            node = self.nodes[decision.path[: answer.start()]]
            if isinstance(node, Pick):
                values = [_value(P, weights) for weights in node.options]
                chosen = [int(place) - 1 for place in answer[0].strip("()").split()]
                for i in chosen:
                    for j in (j for j in range(len(values)) if j not in chosen):
                        name = f"pick {depth}: {i + 1} over {j + 1}"
                        yield Margin(name, values[i] - values[j], strict=j < i)
            elif answer[0] == "y":
                yield Margin(f"yes {depth}", _value(P, node), strict=True)
            else:
                yield Margin(f"no {depth}", -1 * _value(P, node))

    def decisions(self, P: Decidable) -> Iterator[Decision]:
        path = ""
        while (node := self.nodes.get(path)) is not None:
            if isinstance(node, Pick):
                path += answer_for(largest([_value(P, x) for x in node.options], node.size))
            else:
                path += "y" if _value(P, node) > 0 else "n"
        yield Decision(self.predictions[path], path=path)

    def definition(self) -> dict[str, Any]:
        answers: dict[str, list[str]] = {}
        for path in filter(None, (*self.nodes, *self.predictions)):
            *_, last = _ANSWER.findall(path)
            answers.setdefault(path.removesuffix(last), []).append(last)

        def written(path: str) -> Any:
            if (node := self.nodes.get(path)) is None:
                return self.outputs.to_json(self.predictions[path])
            if not isinstance(node, Pick):
                yes, no = written(path + "y"), written(path + "n")
                return {"positive": _written(node), "yes": yes, "no": no}
            branches = {x.strip("()"): written(path + x) for x in sorted(answers[path])}
            return {"largest": node.size, "of": list(map(_written, node.options)), "then": branches}

        return {"tree": written("")}


_ANSWER = re.compile(r"y|n|\([0-9 ]*\)")


def _value(P: Statistics, weights: Sum) -> Quantity:
    terms = (
        weight * P.chance({i: int(bit) for i, bit in enumerate(pattern) if bit != "."})
        for pattern, weight in weights.items()
    )
    return sum(terms, 0 * P.one())


def _written(weights: Sum) -> dict[str, str]:
    return {pattern: str(weight) for pattern, weight in weights.items()}
