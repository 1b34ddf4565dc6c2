"""What each cell of a notebook last showed, so that a reloaded page gets its live views back."""

import json
import sys

from rpgkit.display import Bundle

# By the cell's id: the request that ran it, and what it showed.
_shown: dict[str, tuple[str, list[Bundle]]] = {}


def remember(bundle: Bundle) -> None:
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    request = getattr(shell, "parent_header", None) or {}
    if cell := request.get("metadata", {}).get("cellId"):
        run = request["header"]["msg_id"]
        if _shown.get(cell, ("",))[0] != run:
            _shown[cell] = run, []
        _shown[cell][1].append(bundle)


def as_json() -> str:
    """`cli/saved_notebooks.py` asks the kernel for this."""
    return json.dumps({cell: bundles for cell, (_, bundles) in _shown.items()})
