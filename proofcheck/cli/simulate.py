"""`simulate`: the thesis's experiments on random probability trees."""

from pathlib import Path
from typing import Annotated

import typer

from proofcheck.model.arithmetic import exact

from .invocation import invocation
from .options import Jobs, Json, OnlyLosses, OnlyRules, Scheduler


def simulate(
    gamma: Annotated[str | None, typer.Option(metavar="G", help="The dependence.")] = None,
    phi: Annotated[str | None, typer.Option(metavar="F", help="The difficulty.")] = None,
    grid: Annotated[bool, typer.Option("--grid", help="Run the thesis's 108 settings.")] = False,
    n: Annotated[int, typer.Option("--n", help="The number of labels.")] = 12,
    trees: Annotated[int, typer.Option(help="The number of trees for each setting.")] = 1000,
    seed: int = 0,
    mu: Annotated[str, typer.Option(metavar="M", help="The mean marginal.")] = "0.5",
    theta: Annotated[str, typer.Option(metavar="T", help="How much the levels vary.")] = "0.5",
    min_shape: Annotated[
        str, typer.Option(metavar="A", help="A floor on Beta shapes; Table 1 needs 0.1.")
    ] = "0",
    rules: OnlyRules = None,
    losses: OnlyLosses = None,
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
        from proofcheck.views.pages.simulations import simulation_page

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
        run.show(simulation_page(simulation))
        if out:
            run.line(f"Results are in {out}")
