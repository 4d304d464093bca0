"""Started by path, so that nothing of attrcheck's own environment reaches the inspected import path."""

import sys

if __name__ == "__main__":
    if sys.version_info < (3, 9):  # noqa: UP036 - this file runs in whatever `--python` names
        sys.exit("attrcheck needs Python 3.9 or newer to inspect targets, and this is " + sys.version.split()[0])

    import importlib
    import importlib.machinery
    import importlib.util
    import os

    folder = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [entry for entry in sys.path if os.path.realpath(entry) != os.path.realpath(folder)]
    for alias, location in [("_attrcheck_worker", "worker"), ("_attrcheck_probes", "probes")]:
        spec = importlib.machinery.ModuleSpec(alias, None, is_package=True)
        spec.submodule_search_locations = [os.path.join(os.path.dirname(folder), location)]
        sys.modules[alias] = importlib.util.module_from_spec(spec)
    importlib.import_module("_attrcheck_worker." + sys.argv.pop() + ".main").main()
