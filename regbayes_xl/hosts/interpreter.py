"""How a spreadsheet program starts Python."""

import sys


def module_arguments(module: str) -> list[str]:
    """The interpreter's arguments that run `module` and import from nowhere but the installation.

    -E ignores the office's PYTHONHOME and PYTHONPATH. -P keeps the current folder, which may hold
    a stranger's files, off sys.path. -I would also lose what `pip install --user` put in place,
    so -s is added only if this process does without that too, as the Windows installer's does.
    """
    no_user_site = ["-s"] if sys.flags.no_user_site else []
    return ["-E", "-P", *no_user_site, "-m", module]
