"""Each check in the kernel has a certificate that only it rejects.

A check is a `raise Rejected`. For each forgery below, the test finds the one that fires, builds a
kernel without it, and runs that kernel on the same forgery.
"""

import ast
import importlib.util
import json
import sys
import traceback
from pathlib import Path

import pytest
from test_kernel import KERNEL, certificate_text

from proofcheck import kernel

BR, CC = ("br", "f1", 2), ("cc", "subset", 2)
CLR = "clr", "subset", 2
RANKED, GIVEN = ("marginals", "coverage", 3), ("br", "hamming", 2, "marginal <= 1/2")
OPEN = {"multipliers": {}}


def forged(question, *, claim=None, witness=None, proof=None, symmetry=None, **fields):
    """A valid certificate with changes. `proof` and `symmetry` go to every case."""
    document = json.loads(certificate_text(*question))
    document["claim"] |= claim or {}
    document["witness"] |= witness or {}
    for case in document["cases"]:
        case |= {"proof": proof or case["proof"], "symmetry": symmetry or case["symmetry"]}
    return json.dumps(document | fields)


def lower_only(question, lower="0", *, claim=None, **witness):
    claim = {"lower": lower, "upper": None, **(claim or {})}
    return forged(question, claim=claim, witness=witness, cases=[])


def loose(question, **changes):
    return forged(question, claim={"upper": "9"}, **changes)


def at_zero(n, **claim):
    """A witness with all its mass on the empty labelling, which is also the prediction."""
    empty, everyone = "0" * n, list(range(1, n + 1))
    groups = claim.pop("groups", [everyone])
    witness = {"prediction": empty, "rival": empty, "groups": groups, "masses": {empty: ["1"]}}
    return lower_only(BR, claim={"n": n, **claim}, **witness)


def with_tree(tree, path="", rule="own.py:rule"):
    witness = {"prediction": "00", "rival": "00", "groups": [[1], [2]], "masses": {"00": ["1"]}}
    return lower_only(BR, claim={"rule": rule, "tree": tree}, path=path, **witness)


def branch(weights, no="00"):
    return {"positive": weights, "yes": "00", "no": no}


def nested_tests(depth):
    return branch({}, no=nested_tests(depth - 1)) if depth else "00"


def with_loss(loss):
    return at_zero(2, loss=loss)


def split(at="1/2", pair=(1, 2), below=OPEN):
    return {"split": pair, "at": at, "below": below, "above": OPEN}


def nested_splits(depth):
    proof = OPEN
    for k in range(depth, 0, -1):
        proof = split(f"1/{k + 1}", below=proof)
    return proof


SINGLES = [[1], [2]]

# Without its check, each of these is accepted.
ACCEPTED_WITHOUT = {
    "lower is 1, but the witness reaches 2/3": lambda: lower_only(BR, "1"),
    "upper is 1/2, but the case": lambda: forged(BR, claim={"upper": "1/2"}),
    "no upper bound is claimed": lambda: forged(BR, claim={"upper": None}),
    "is missing": lambda: forged(BR, claim={"upper": "0"}, cases=[]),
    "exactly when the rule has two stages": lambda: lower_only(BR, first="00"),
    "is not a ranking of n = 3": lambda: lower_only(RANKED, "1", rival=[1, 1, 1]),
    "4 groups at most": lambda: at_zero(9, groups=[[1], [2], [3], [4], [5, 6, 7, 8, 9]]),
    "is not valid for this rule": lambda: loose(CC, symmetry="average", proof=OPEN),
    "a ray must be negative": lambda: forged(BR, claim={"upper": "0"}, proof={"ray": {}}),
    "averaged case cannot be split": lambda: _only_where_averaged_has_two_groups(split()),
    "is not inside": lambda: loose(CLR, symmetry="none", proof=split("2")),
    "is negative: -1": lambda: loose(BR, proof={"multipliers": {"label 1": "-1"}}),
    "is negative near the limit": lambda: lower_only(
        BR, rival="00", masses={"00": ["1", "1"], "10": ["0", "-1"]}, groups=SINGLES
    ),
    "do not sum to 1": lambda: lower_only(BR, "4/3", masses={"10": ["2"]}, groups=[[1, 2]]),
    "breaks the assumption": lambda: lower_only(
        GIVEN, prediction="11", rival="11", masses={"11": ["1"]}
    ),
    "does not make the witness's prediction": lambda: lower_only(BR, "1", masses={"11": ["1"]}),
    "must hold each label once": lambda: at_zero(2, groups=[[1, 1]]),
    "needs a group for each label": lambda: at_zero(2, rule="cc"),
    "must treat the labels of each group alike": lambda: lower_only(
        BR, "1", prediction="01", rival="00", groups=[[1, 2]], masses={"00": ["1"]}
    ),
    "n must be at least 2": lambda: at_zero(1),
    "n is at most 24": lambda: at_zero(25),
    "format must be 1": lambda: forged(BR, format=2),
    "duplicate key 'n'": lambda: forged(BR).replace('"n": 2', '"n": 9, "n": 2'),
    "found the float": lambda: forged(BR, claim={"upper": 0.7}, cases=[]),
    "given must be a list": lambda: forged(BR, claim={"given": {}}),
    "unknown field 'hint'": lambda: forged(BR, claim={"hint": {}}),
    "a tree must be given exactly": lambda: with_tree("00", rule="br"),
    "200 tests deep": lambda: with_tree(nested_tests(201), path="n" * 201),
    "is not a pattern": lambda: with_tree(branch({"2.": "0"}), path="n"),
    "no path 'n' leads to": lambda: with_tree(branch({"..": "-1"}, no="11"), path="n"),
    "does not follow its path": lambda: with_tree(branch({"1.": "1"}), path="y"),
    "must be an exact number": lambda: forged(BR, claim={"upper": "0.7"}),
    "must be bits": lambda: lower_only(BR, rival="\N{ARABIC-INDIC DIGIT ONE}" * 2),
    "degree 4 at most": lambda: lower_only(BR, masses={"10": ["1", *"00000"]}, groups=[[1, 2]]),
    "splits may be nested": lambda: loose(CLR, symmetry="none", proof=nested_splits(101)),
    "300 characters": lambda: with_loss("fp" + " " * 300),
    "expected the end": lambda: with_loss("fp fn"),
    "expression may be nested": lambda: with_loss("(" * 31 + "fp" + ")" * 31),
    "cannot take 100": lambda: with_loss(f"min({','.join('1' * 100)})"),
    "division by zero": lambda: with_loss("1/fp"),
    "must be an integer": lambda: with_loss("fp^(1/2)"),
    "exponent may be": lambda: with_loss("1^513"),
    "more than 512 bits": lambda: with_loss("9^200"),
}

# Without its check, each of these would end in a traceback.
CRASHES_WITHOUT = {
    "there is no vote": lambda: loose(BR, symmetry="none", proof=split()),
    "no constraint named 'luck'": lambda: loose(BR, proof={"multipliers": {"luck": "1"}}),
    "does not name a cell": lambda: lower_only(BR, masses={"01": ["1"]}, groups=[[1, 2]]),
    "unknown rule 'oracle'": lambda: forged(BR, claim={"rule": "oracle"}),
    "unknown assumption": lambda: forged(BR, claim={"given": ["independent"]}),
    "is not a ranking loss": lambda: forged(RANKED, claim={"loss": "hamming"}),
    "not valid JSON": lambda: "{",
    "lacks the field 'upper'": lambda: forged(BR).replace(', "upper": "2/3"', ""),
    "found 'luck'": lambda: with_loss("luck"),
}
FORGERIES = ACCEPTED_WITHOUT | CRASHES_WITHOUT


def _only_where_averaged_has_two_groups(proof):
    document = json.loads(loose(CLR))
    case = next(case for case in document["cases"] if case["prediction"] == "10")
    case["proof"] = proof
    return json.dumps(document)


def checks():
    """Every `raise` in the kernel, except those that only add context to another."""
    for file in KERNEL.glob("*.py"):
        tree = ast.parse(file.read_text(encoding="utf-8"))
        handlers = (node for node in ast.walk(tree) if isinstance(node, ast.ExceptHandler))
        relays = {
            handler.body[0] for handler in handlers if ast.unparse(handler.type) == "Rejected"
        }
        for node in ast.walk(tree):
            if isinstance(node, ast.Raise) and node not in relays:
                yield file.name, node.lineno


def check_that_fires(reason):
    with pytest.raises(kernel.Rejected, match=reason) as caught:
        kernel.verify(FORGERIES[reason]())
    error = caught.value
    while isinstance(error.__context__, kernel.Rejected):
        error = error.__context__
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return Path(frame.filename).name, frame.lineno


@pytest.fixture
def kernel_without(tmp_path):
    def build(name, line):
        class Remove(ast.NodeTransformer):
            def visit_Raise(self, node):
                return ast.Pass() if node.lineno == line else node

        for file in KERNEL.glob("*.py"):
            tree = ast.parse(file.read_text(encoding="utf-8"))
            source = ast.unparse(Remove().visit(tree) if file.name == name else tree)
            (tmp_path / file.name).write_text(source, encoding="utf-8")
        spec = importlib.util.spec_from_file_location("weakened", tmp_path / "__init__.py")
        module = sys.modules["weakened"] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    yield build
    for name in [name for name in sys.modules if name.startswith("weakened")]:
        del sys.modules[name]


def test_every_check_has_its_own_forgery():
    assert sorted(map(check_that_fires, FORGERIES)) == sorted(checks())


@pytest.mark.parametrize("reason", ACCEPTED_WITHOUT)
def test_without_its_check_the_forgery_is_accepted(reason, kernel_without):
    weakened = kernel_without(*check_that_fires(reason))
    assert isinstance(weakened.verify(FORGERIES[reason]()), weakened.Verified)


@pytest.mark.parametrize("reason", CRASHES_WITHOUT)
def test_without_its_check_the_forgery_gets_no_message(reason, kernel_without):
    weakened = kernel_without(*check_that_fires(reason))
    with pytest.raises((KeyError, TypeError, UnboundLocalError)):
        weakened.verify(FORGERIES[reason]())
