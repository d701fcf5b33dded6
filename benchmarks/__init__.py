"""Timings. numpy gets one thread, as in our own processes: idle ones would count as work."""

from regbayes_xl.threads import use_one_thread

use_one_thread()
