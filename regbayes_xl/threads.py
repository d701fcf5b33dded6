"""How many threads numpy may use in a process of ours."""

import os


def use_one_thread() -> None:
    """Call before numpy is imported. On our small matrices more threads only spin, and slow it."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
