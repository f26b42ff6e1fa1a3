"""An input validator around the Python checktestdata, which exits with 0 for a valid input."""

import os
import runpy
import sys

sys.argv = ["pyctd", os.path.join(os.path.dirname(__file__), "format.ctd")]
try:
    runpy.run_module("checktestdata", run_name="__main__")
except SystemExit as ending:
    if ending.code:
        sys.exit(43)
sys.exit(42)
