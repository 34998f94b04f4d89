from graphlib import TopologicalSorter

import grimp


def test_no_import_is_circular():
    """Most tests run with everything loaded, so they would miss a module that fails only when it comes first."""
    graph = grimp.build_graph("repl_plan", exclude_type_checking_imports=True, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert set(TopologicalSorter(imports).static_order()) == graph.modules
