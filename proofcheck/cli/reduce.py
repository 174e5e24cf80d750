"""`reduce`: find a largest clique through one of the thesis's reductions."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from proofcheck.errors import InputError, unknown_name
from proofcheck.files import make_folder, write_text
from proofcheck.views.blocks import aside

from .file_options import Encoding, Header
from .invocation import Status, invocation
from .options import Json

if TYPE_CHECKING:
    from reductions import Reduced


def reduce(
    target: Annotated[str, typer.Argument(metavar="max2sl|mvb")],
    file: Annotated[
        Path,
        typer.Argument(
            metavar="GRAPH",
            help="DIMACS, a list of edges, an adjacency matrix, GraphML, GML, Pajek or graph6.",
        ),
    ],
    k: Annotated[int | None, typer.Option("--k", help="Ask for a clique of this size.")] = None,
    as_printed: Annotated[
        bool, typer.Option("--as-printed", help="For mvb, use Equation 3.11 without its repair.")
    ] = False,
    save: Annotated[Path | None, typer.Option(metavar="DIR", help="Save the instances.")] = None,
    header: Header = None,
    columns: Annotated[
        str | None,
        typer.Option(metavar="SPEC", help="The two ends of an edge: names, first:2 or last:2."),
    ] = None,
    shape: Annotated[
        str | None,
        typer.Option(
            metavar="edges|matrix", help="Say what a table holds.  [default: by its content]"
        ),
    ] = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Find a largest clique by reducing it to a ranking problem."""
    with invocation(as_json) as run:
        from proofcheck.data.graphs import read_graphs
        from reductions import ReductionError, dump_instance, reduce_graph
        from reductions.solving import SOLVER_LIMITS

        if (target := target.lower()) not in SOLVER_LIMITS:
            raise unknown_name("reduction", target, SOLVER_LIMITS)
        graphs = read_graphs(file, header=header, columns=columns, shape=shape, encoding=encoding)
        if save:
            make_folder(save)
        run.document |= {"reduction": target, "as_printed": as_printed, "results": []}
        run.document["reading"] = graphs[0].graph["reading"].to_json()
        run.show([aside(str(graphs[0].graph["reading"]))])
        for place, graph in enumerate(graphs, start=1):
            run.progress("reducing", place - 1, len(graphs))
            name = f"{file}, graph {place}" if len(graphs) > 1 else str(file)
            try:
                reduced = reduce_graph(graph, target, k=k, as_printed=as_printed)
            except ReductionError as error:
                raise InputError(f"{name}: {error}") from None
            result = _result(graph, reduced) | ({} if k is None else {"answer": reduced.answer})
            run.document["results"].append(result)
            run.line(f"{name}: {result['vertices']} vertices, {result['edges']} edges", "bold")
            for line in _in_words(reduced, k, SOLVER_LIMITS[target]):
                run.line(f"  {line}")
            if not (reduced.solved and reduced.agrees):
                run.worsen(Status.UNDECIDED if reduced.agrees else Status.REFUTED)
            if save:
                stem = f"{file.name}-{place}-{target}" + ("-as-printed" if as_printed else "")
                write_text(save / f"{stem}.json", dump_instance(reduced.instance))


def _result(graph: Any, reduced: "Reduced") -> dict[str, Any]:
    return {
        "vertices": len(graph),
        "edges": graph.number_of_edges(),
        "solved": reduced.solved,
        "clique": reduced.clique,
        "clique_size": len(reduced.clique),
        "clique_from": "reduction" if reduced.solved else "networkx",
        "networkx_size": reduced.networkx_size,
        "networkx_is_exact": reduced.networkx_is_exact,
        "agrees": reduced.agrees,
    }


def _in_words(reduced: "Reduced", k: int | None, limit: int) -> list[str]:
    clique = f"a clique of {len(reduced.clique)}: {', '.join(map(str, reduced.clique))}"
    if reduced.solved:
        judged = "networkx agrees." if reduced.agrees else "WRONG: networkx finds a clique of"
        lines = [f"The best ranking maps back to {clique}"]
        lines.append(judged if reduced.agrees else f"{judged} {reduced.networkx_size}.")
    else:
        outcome = "meets" if reduced.agrees else "MISSES"
        lines = [
            f"Not solved: the exact solver is limited to {limit} vertices.",
            f"networkx finds {clique}"
            + ("" if reduced.networkx_is_exact else " (perhaps not a largest one)"),
            f"Only the forward direction was checked: its ranking {outcome} the threshold.",
        ]
    answers = {True: "yes", False: "no", None: "not decided"}
    return lines if k is None else [*lines, f"A clique of {k}: {answers[reduced.answer]}."]
