"""The `lexweave` program: settings and endings that a library must leave to its caller."""

import atexit
import gc
import os


def launch() -> None:
    # The stages bring their own threads, and BLAS's would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Memory that reading has freed then serves the arrays of the later stages.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # The libraries make many objects that live to the end, so searching for garbage often, or at exit, is wasted.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    from lexweave.cli.app import main

    main()
