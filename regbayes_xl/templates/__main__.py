"""Regenerate the worked examples: python -m regbayes_xl.templates FOLDER"""

import argparse
from pathlib import Path

from regbayes_xl.outputs import write_outputs
from regbayes_xl.studies import TEMPLATES, evaluate
from regbayes_xl.templates.building import build

parser = argparse.ArgumentParser(prog="python -m regbayes_xl.templates", description=__doc__)
parser.add_argument("folder", type=Path, help="where to write them, replacing older ones")
folder = parser.parse_args().folder
files = {folder / f"{name}.xlsx": build(evaluate(each, {}, [])) for name, each in TEMPLATES.items()}
write_outputs(files, force=True)
