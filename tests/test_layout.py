"""What docs/architecture.md promises about the source as a whole."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import grimp


def test_no_import_forms_a_circle_even_inside_a_function():
    graph = grimp.build_graph("proofcheck", exclude_type_checking_imports=True, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("proofcheck.model.loss") < order.index("proofcheck.model.losses")


def test_outside_the_kernel_no_two_classes_share_a_name():
    files = (Path(__file__).parent.parent / "proofcheck").rglob("*.py")
    modules = (ast.parse(file.read_text("utf-8")) for file in files if "kernel" not in file.parts)
    classes = (x for module in modules for x in module.body if isinstance(x, ast.ClassDef))
    names = Counter(x.name for x in classes if not x.name.startswith("_"))
    assert names["Question"] == 1
    assert [name for name, count in names.items() if count > 1] == []
