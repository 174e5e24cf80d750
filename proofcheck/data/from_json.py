"""The reader of a distribution in JSON: a table of masses, or a witness that proofcheck wrote."""

import json
import re
from fractions import Fraction
from itertools import chain, combinations, product
from math import comb, prod
from typing import Any

from proofcheck import kernel
from proofcheck.errors import InputError, LimitError
from proofcheck.kernel.check import read
from proofcheck.kernel.one_n.certificate import CertificateAtOneN, Witness

from .cells import LOST_ZEROS, mass_of
from .labelled import MAX_CELLS, Labelled, Labelset, numbered, weighted
from .text import TextFile, bad, excerpt, parsed_json

EPSILON = Fraction(1, 10**6)  # at which a certificate's witness is taken


def read_json(file: TextFile, normalize: bool) -> Labelled:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(fields := dict(pairs)) < len(pairs):
            keys = [key for key, _ in pairs]
            raise InputError(f"{max(keys, key=keys.count)!r} is given twice")
        return fields

    text = file.whole()
    document = parsed_json(file, text, object_pairs_hook=unique, parse_float=str, parse_int=str)
    if isinstance(document, dict) and "claim" in document:
        return _certified_witness(file, text)
    tables = _tables_in(document)
    if len(tables) != 1:
        raise InputError(
            f'{file} holds {len(tables)} distributions, and one is needed, such as {{"01": "1/4", '
            '"10": "3/4"}. A saved result must be for one n'
        )
    weights, lengths = {}, set[int]()
    for key, value in tables[0].items():
        try:
            if not re.fullmatch("[01]+", bits := key.strip()):
                raise InputError(f"a labelling is bits such as 011; got {excerpt(key)}")
            if len(lengths := lengths | {len(bits)}) > 1:
                raise InputError(f"labellings have the lengths {sorted(lengths)}; {LOST_ZEROS}")
            if (labelset := tuple(i for i, bit in enumerate(bits) if bit == "1")) in weights:
                raise InputError(f"{bits} is given twice")
            weights[labelset] = mass_of(value if isinstance(value, str) else json.dumps(value))
        except InputError as error:
            line = text.count("\n", 0, max(text.find(f'"{key}"'), 0)) + 1
            raise bad(file, line, str(error)) from None
    names = numbered(max(lengths, default=0))
    return weighted(file.log("JSON"), names, weights, normalize=normalize)


def _tables_in(document: Any) -> list[dict[str, Any]]:
    if not isinstance(document, dict):
        return []
    if isinstance(results := document.get("results"), list):
        return list(chain.from_iterable(map(_tables_in, results)))
    for field in "distribution", "witness", "counterexample":
        if field in document:
            return _tables_in(document[field])
    return [] if "verdict" in document or "summary" in document else [document]


def _certified_witness(file: TextFile, text: str) -> Labelled:
    try:
        kernel.verify(text)
    except kernel.Rejected as error:
        raise InputError(f"{file} is not a valid certificate: {error}") from None
    certificate = read(text)
    if not (
        isinstance(certificate, CertificateAtOneN) and isinstance(certificate.witness, Witness)
    ):
        raise InputError(f"{file} lists no single distribution; `regret --json` gives one")
    weights = dict[Labelset, Fraction]()
    groups, n = certificate.witness.groups, certificate.claim.n
    for y, polynomial in certificate.witness.masses.items():
        counts = [sum(y[i] for i in group) for group in groups]
        size = prod(map(comb, map(len, groups), counts))
        if (len(weights) + size) * n > MAX_CELLS:
            raise LimitError(f"{file}: its witness has too many labellings to list")
        mass = sum((c * EPSILON**power for power, c in enumerate(polynomial)), Fraction(0))
        for parts in product(*map(combinations, groups, counts)):
            weights[tuple(sorted(chain(*parts)))] = mass / size
    return weighted(file.log("a certificate"), numbered(n), weights)
