"""The public surface as a set of lines: names, parameters, fields, methods and flags."""

import dataclasses
import inspect
from importlib import import_module

import typer

from proofcheck.cli.main import app

PACKAGES = ["proofcheck", "reductions", "counterexamples"]
PACKAGES += [f"proofcheck.{name}" for name in ("kernel", "coq", "learners", "symbolic")]


def lines():
    for package in map(import_module, PACKAGES):
        for name in package.__all__:
            yield from _described(f"{package.__name__}.{name}", getattr(package, name))
    for name, command in typer.main.get_command(app).commands.items():
        for parameter in command.params:
            flags = [*parameter.opts, *parameter.secondary_opts]
            yield from (f"$ {name} {flag}" for flag in flags if flag.startswith("-"))


def _described(name, value):
    yield name
    if inspect.isfunction(value):
        yield from _parameters(name, value)
    elif inspect.isclass(value):
        if dataclasses.is_dataclass(value):
            yield from (f"{name}.{field.name}" for field in dataclasses.fields(value))
        elif inspect.isfunction(value.__init__):
            yield from _parameters(name, value.__init__)
        own = (base for base in value.__mro__ if base.__module__.split(".")[0] in PACKAGES)
        for member in sorted({member for base in own for member in vars(base)}):
            if not member.startswith("_") and not member.startswith("set_"):
                yield f"{name}.{member}"


def _parameters(name, function):
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        position = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else place
        yield f"{name}({position}: {parameter.name})"
