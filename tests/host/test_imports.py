"""`lint-imports` finds circles among siblings. This finds those through a package's own `__init__`."""

import grimp


def test_no_package_imports_a_module_that_imports_it_back():
    graph = grimp.build_graph("tabhand", cache_dir=None)
    circular = {
        package
        for package in graph.modules
        for imported in graph.find_modules_directly_imported_by(package)
        if graph.find_children(package) and graph.chain_exists(imported, package)
    }
    assert circular == set()
