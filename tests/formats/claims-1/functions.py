from proofcheck import statement

SOURCE = {"key": "stored", "title": "A claims program of the first version"}


def majority(P):
    return [P.marginal(i) > 0.5 for i in range(P.n)]


def errors(y, h):
    return sum(a != b for a, b in zip(y, h))


CLAIMS = [
    statement("rule", rule=majority, loss="subset", relation="==", bound=0.5, sizes=[2]),
    statement("loss", rule="mode", loss=errors, relation="<=", bound=0, start=3, sizes=[3]),
    statement("holds", holds=lambda P: P.marginal(0) >= P.prob([1] * P.n), sizes=[2]),
]
