"""What docs/architecture.md promises about the source as a whole."""

from graphlib import TopologicalSorter

import grimp


def test_no_import_forms_a_circle_even_inside_a_function():
    graph = grimp.build_graph("proofcheck", exclude_type_checking_imports=True, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("proofcheck.model.loss") < order.index("proofcheck.model.losses")
