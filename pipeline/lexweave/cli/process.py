"""The `lexweave` program: settings and endings that a library must leave to its caller."""

import atexit
import gc
import os
import signal
import sys

INTERRUPTED = 130
OUT_OF_MEMORY = 6


def tune_process() -> None:
    """Call it before NumPy or Arrow is imported."""
    # The stages bring their own threads, and BLAS's would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Memory that reading has freed then serves the arrays of the later stages.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    os.environ.setdefault("JE_ARROW_MALLOC_CONF", "background_thread:false")
    # Searching every installed package for pydantic's plug-ins takes longer than the checks themselves.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # The libraries make many objects that live to the end, so searching for garbage often, or at exit, is wasted.
    gc.set_threshold(1_000_000)
    # A thread that returns from NumPy or Arrow should not wait 5 ms for one that runs Python.
    sys.setswitchinterval(0.0002)
    atexit.register(gc.freeze)


def launch() -> None:
    interrupts: list[int] = []

    def interrupt(number: int, frame: object) -> None:
        interrupts.append(number)  # a library that is loading may turn the interrupt into an error of its own
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, interrupt)
    tune_process()
    # What a library leaves open after a failure to write fails again when it is collected.
    sys.unraisablehook = lambda _: None
    try:
        from lexweave.cli.app import main

        main()
    except BaseException as error:
        if interrupts and not (isinstance(error, SystemExit) and not error.code):
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            _end("interrupted", INTERRUPTED)
        if isinstance(error, MemoryError) or (
            isinstance(error, ImportError | OSError | RuntimeError | SystemError) and _memory_is_limited()
        ):
            cause = " ".join(str(error).split())[-200:] or type(error).__name__
            _end(f"there is not enough memory ({cause}); raise its limit, or use fewer --threads", OUT_OF_MEMORY)
        raise


def _memory_is_limited() -> bool:
    """Say whether `ulimit -v` is set, under which a thread may not start, or a library may not load."""
    if sys.platform == "win32":
        return False
    import resource

    return resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY


def _end(message: str, code: int) -> None:
    print(f"error: {message}", file=sys.stderr)
    sys.exit(code)
