"""Timings. Every tool gets one thread: idle ones would count as work."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
