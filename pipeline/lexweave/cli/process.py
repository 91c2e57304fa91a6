"""Settings for a process that runs nothing but lexweave. A library must leave them to its caller."""

import atexit
import gc
import os


def tune_process() -> None:
    """Call it before NumPy or Arrow is imported."""
    # The stages bring their own threads, and BLAS's would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Memory that reading has freed then serves the arrays of the later stages.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # The libraries make many objects that live to the end, so searching for garbage often, or at exit, is wasted.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
