"""The process in which a claims program runs. It reads requests, and answers in lines of JSON.

The first request loads the program. Each later one asks for a worst case of one claim's functions.
"""

import json
import os
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

from proofcheck.checking.claim import Claim
from proofcheck.data.text import bad
from proofcheck.errors import InputError, ProofcheckError
from proofcheck.jobs.processes import serve
from proofcheck.model.arithmetic import bound_from_text
from proofcheck.model.own.function import blaming
from proofcheck.model.own.loading import UsersCode, run_file, run_program
from proofcheck.model.own.running import stopping_users_code
from proofcheck.model.question import Setting, pose
from proofcheck.progress import Clock
from proofcheck.worstcase.examples import example_of
from proofcheck.worstcase.supremum import certify, certify_own

from .document import claims_of_user, is_code
from .entries import Entry
from .table import Mistake

Json = dict[str, Any]


class Server:
    def __init__(self) -> None:
        self._claims: list[Claim] = []

    def load(self, clock: Clock, file: str, program: Json | None) -> Json:
        """Run the program, and return its tables with the name of each function in its place."""
        if program:
            loaded = UsersCode.from_json(program)
            members = blaming(file, lambda: run_program(loaded))
        else:
            loaded, members = blaming(file, lambda: run_file(file))
        with _naming_lines(loaded, members):
            document = _document(members)
            self._claims = claims_of_user(document, file)
        for place, keys in enumerate(document["claim"]):
            for key in (key for key in keys if is_code(keys[key])):
                setting = self._setting(place)
                named = setting.loss if key == "loss" else setting.rule
                keys[key] = {"name": named.name, "outputs": named.outputs.plural}
        return {"program": loaded.to_json(), "document": document}

    def solve(
        self, clock: Clock, place: int, asked: Json, ties: Any, bound: str, splits: int | None
    ) -> Json:
        own, claimed = self._setting(place), bound_from_text(bound)
        question = replace(pose(own.rule, own.loss, **asked), ties=ties)
        if question.rule.code:
            question.require_solvable()
            worst, question = certify_own(question, clock, claimed)
        else:
            worst = certify(question, clock, bound=claimed, splits=splits)
        example = worst.example or example_of(question, worst.counterexample or worst.witness)
        return {"result": worst.to_json(), "certificate": worst.certificate, "example": example}

    def _setting(self, place: int) -> Setting:
        setting: Setting = self._claims[place].formal.question  # type: ignore[union-attr]
        return setting


def main(parent: int) -> None:
    serve(parent)
    # The program keeps neither pipe: it reads nothing, and what it prints goes to stderr.
    requests, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def send(kind: str, content: Any) -> None:
        answers.write(json.dumps([kind, content]) + "\n")

    warnings.showwarning = lambda message, *_, **__: send("warning", str(message))
    server = Server()
    for method, seconds, arguments in map(json.loads, requests):
        try:
            with stopping_users_code(seconds):
                clock = Clock(seconds, lambda *step: send("progress", step))
                send("answer", getattr(server, method)(clock, **arguments))
        except Exception as error:
            kinds = [kind.__name__ for kind in type(error).__mro__]
            is_ours = isinstance(error, ProofcheckError)
            send("error", [kinds, str(error) if is_ours else f"{kinds[0]}: {error}"])
        sys.stdout.flush()


def _document(members: dict[str, Any]) -> dict[str, Any]:
    if "SOURCE" not in members or "CLAIMS" not in members:
        raise Mistake((), "it needs a dict SOURCE with a key and a title, and a list CLAIMS")
    if type(entries := members["CLAIMS"]) not in (list, tuple) or not entries:
        raise Mistake(("claim",), "CLAIMS needs to be a list of at least one statement")
    for entry in entries:
        if type(entry) is not Entry:
            found = type(entry).__name__
            raise Mistake(("claim",), f"CLAIMS takes only proofcheck.statement(...); got a {found}")
    return {"source": _plain(members["SOURCE"]), "claim": [_plain(e.keys) for e in entries]}


def _plain(value: Any) -> Any:
    """Convert a value to the types of TOML. Any other type stays, and the tables will refuse it."""
    if type(value) is dict:
        return {key: _plain(item) for key, item in value.items()}
    if type(value) in (list, tuple, range):
        return list(map(_plain, value))
    return str(value) if type(value) in (float, Fraction, Decimal) else value


@contextmanager
def _naming_lines(program: UsersCode, members: dict[str, Any]) -> Iterator[None]:
    try:
        yield
    except Mistake as mistake:
        match mistake.place:
            case ("claim", int(place), *_):
                calls = members["CLAIMS"][place].calls
                lines = [line for file, line in calls if file == program.file]
            case (table, *_):
                name = b"SOURCE" if table == "source" else b"CLAIMS"
                numbered = enumerate(program.source.splitlines(), start=1)
                lines = [line for line, text in numbered if re.match(name + rb"\b", text)]
            case _:
                lines = []
        if not lines:
            raise InputError(f"{program.file}: {mistake}") from None
        raise bad(Path(program.file), lines[0], str(mistake)) from None


if __name__ == "__main__":
    main(parent=int(sys.argv[1]))
