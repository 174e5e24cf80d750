"""`simulate`: the thesis's experiments on random probability trees."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import RenderableType

from proofcheck.model.arithmetic import exact

from .invocation import invocation
from .options import Jobs, Json, Scheduler
from .text import heading, indented, plain, table

if TYPE_CHECKING:
    from proofcheck.simulation.results import Simulation


def simulate(
    gamma: Annotated[str | None, typer.Option(metavar="G", help="The dependence.")] = None,
    phi: Annotated[str | None, typer.Option(metavar="F", help="The difficulty.")] = None,
    grid: Annotated[bool, typer.Option("--grid", help="The thesis's 108 pairs of them.")] = False,
    n: Annotated[int, typer.Option("--n", help="Labels.")] = 12,
    trees: Annotated[int, typer.Option(help="For each configuration.")] = 1000,
    seed: int = 0,
    mu: Annotated[str, typer.Option(metavar="M", help="The mean marginal.")] = "0.5",
    theta: Annotated[str, typer.Option(metavar="T", help="How much the levels vary.")] = "0.5",
    min_shape: Annotated[
        str, typer.Option(metavar="A", help="A floor on Beta shapes; Table 1 needs 0.1.")
    ] = "0",
    rules: Annotated[
        list[str] | None, typer.Option("--rule", help="In place of the seven. May be repeated.")
    ] = None,
    losses: Annotated[
        list[str] | None, typer.Option("--loss", help="In place of the four. May be repeated.")
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save results here, and resume from them.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Estimate the risks of rules on random probability trees."""
    with invocation(as_json) as run:
        from proofcheck.simulation import run as engine

        simulation = engine.simulate(
            *(None if text is None else float(exact(text)) for text in (gamma, phi)),
            grid=grid,
            n=n,
            trees=trees,
            seed=seed,
            mu=float(exact(mu)),
            theta=float(exact(theta)),
            min_shape=float(exact(min_shape)),
            rules=rules or engine.RULES,
            losses=losses or engine.LOSSES,
            jobs=jobs,
            scheduler=scheduler,
            out=out,
            progress=run.progress,
        )
        run.document |= simulation.to_json()
        run.show(*_view(simulation))
        if out:
            run.line(f"Results are in {out}")


def _view(simulation: "Simulation") -> Iterator[RenderableType]:
    settings, (first, *_) = simulation.parameters, simulation.estimates
    floor = f", Beta shapes at least {settings['min_shape']:g}" * bool(settings["min_shape"])
    each = " in each of 108 configurations" * settings["grid"]
    yield plain(f"{settings['trees']:,} trees of {settings['n']} labels{each}{floor}", "bold")

    def cell(rule: str, loss: str) -> str:
        error = f" ±{first.standard_errors[rule][loss]:.4f}" if first.standard_errors else ""
        return f"{ranks[rule][loss]:.2f}" if each else f"{first.risks[rule][loss]:.4f}{error}"

    ranks = simulation.ranks
    yield heading("Mean rank; 1 is best" if each else "Mean risk, with its standard error")
    rows = ([rule, *(cell(rule, loss) for loss in settings["losses"])] for rule in ranks)
    yield table(rows, ["rule", *settings["losses"]])

    def span(values: list[float]) -> str:
        return " to ".join(dict.fromkeys(f"{extreme(values):.3f}" for extreme in (min, max)))

    controls = []
    for phi in dict.fromkeys(estimate.phi for estimate in simulation.estimates):
        group = [estimate for estimate in simulation.estimates if estimate.phi == phi]
        columns = ([e.phi, e.delivered.phi, e.gamma, e.delivered.gamma] for e in group)
        controls.append([span(list(column)) for column in zip(*columns)])
    yield heading("Controls, nominal and delivered")
    yield indented(table(controls, ["phi", "delivered", "gamma", "delivered"]))
    yield indented("By Equation 5.3 as printed, each delivered gamma is √2 times as large.")
