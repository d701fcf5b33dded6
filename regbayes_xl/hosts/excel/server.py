"""The process that the add-in starts: xlwings' COM server, under the class id it is given."""

import importlib
import sys

from regbayes_xl.hosts import time_limit
from regbayes_xl.hosts.excel.launch import UDF_MODULE
from regbayes_xl.threads import use_one_thread

# xlwings imports these if it can, for converters that we never use. That takes seconds.
_UNWANTED = ("matplotlib", "pandas", "PIL", "plotly", "polars")


def main() -> None:
    use_one_thread()
    sys.modules.update(dict.fromkeys(_UNWANTED))  # type: ignore[arg-type]
    com_server = importlib.import_module("xlwings.com_server")
    for name in _UNWANTED:
        del sys.modules[name]  # reports draw with matplotlib
    # A broken installation should fail to start, which the add-in tries only now and then.
    importlib.import_module(UDF_MODULE)
    time_limit.enforce()
    com_server.serve(sys.argv[1])


if __name__ == "__main__":
    main()
