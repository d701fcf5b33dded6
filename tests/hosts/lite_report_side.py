"""Runs in a Python that has only Pyodide's libraries, and runs main.py's script as Lite would."""

import importlib
import json
import sys
import threading
import types
from pathlib import Path

folder = Path(sys.argv[1])
xlwings = sys.modules["xlwings"] = types.ModuleType("xlwings")
xlwings.Book, xlwings.arg = types.SimpleNamespace, lambda *_, **__: lambda function: function
xlwings.func = xlwings.script = lambda function: function
main = {}
exec((folder / "main.py").read_text(encoding="utf-8"), main)
main["REPORTS"] = folder / "data"

# The libraries here were built for this system, and must not be told that it is another.
for name in ("docx", "matplotlib.backends.backend_agg", "matplotlib.figure", "scipy.special"):
    importlib.import_module(name)

sys.platform, threading.Thread.start = "emscripten", None
main["word_report"](xlwings.Book(api=json.loads((folder / "book.json").read_text())))
