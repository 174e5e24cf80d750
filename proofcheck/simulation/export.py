"""A simulation as JSON, CSV and plots."""

import re
from itertools import groupby
from pathlib import Path

from proofcheck.files import write_bytes, write_csv, write_json
from proofcheck.jobs.folder import FORMAT
from proofcheck.plots import STYLES, literal, new_figure, png

from .results import Simulation

_COLUMNS = "gamma phi delivered_gamma delivered_phi rule loss risk standard_error rank"


def export(simulation: Simulation, folder: Path) -> None:
    write_json(folder / "results.json", {"format": FORMAT, **simulation.to_json()})
    rows = (
        [
            *(FORMAT, e.gamma, e.phi, e.delivered.gamma, e.delivered.phi, rule, loss, risk),
            *(e.standard_errors[rule][loss] if e.standard_errors else "", e.rank(rule, loss)),
        ]
        for e in simulation.estimates
        for rule, risks in e.risks.items()
        for loss, risk in risks.items()
    )
    write_csv(folder / "results.csv", ["format", *_COLUMNS.split()], rows)
    losses = simulation.parameters["losses"] if simulation.parameters["grid"] else ()
    for place, loss in enumerate(losses, start=1):
        name = loss if re.fullmatch(r"\w+", loss) else f"loss-{place}"
        write_bytes(folder / f"{name}.png", relative_risk_plot(simulation, loss))


def relative_risk_plot(simulation: Simulation, loss: str) -> bytes:
    """Plot each rule's risk over the least of them against the nominal gamma, for each φ."""
    figure = new_figure(11, 8.5)
    panels = figure.subplots(3, 3)
    for axes, (phi, group) in zip(panels.flat, groupby(simulation.estimates, lambda e: e.phi)):
        estimates = [e for e in group if min(risks[loss] for risks in e.risks.values()) > 0]
        least = [min(risks[loss] for risks in e.risks.values()) for e in estimates]
        for rule, style in zip(simulation.parameters["rules"], STYLES):
            ratios = [e.risks[rule][loss] / best for e, best in zip(estimates, least)]
            axes.plot([e.gamma for e in estimates], ratios, label=literal(rule), **style)
        axes.set_title(f"φ = {phi:g}", fontsize=10)
        axes.ticklabel_format(useOffset=False)
    figure.suptitle(literal(f"Risk under {loss} loss, relative to the best rule"))
    figure.supxlabel("dependence \N{GREEK SMALL LETTER GAMMA}", fontsize=11)
    figure.legend(*panels.flat[0].get_legend_handles_labels(), loc="outside right center")
    return png(figure)
