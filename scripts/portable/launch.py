"""Where the frozen programs start."""

import io
import os
import sys
from pathlib import Path


def launch() -> int:
    # Other programs, such as the file manager, must load the system's libraries and not the folder's.
    if sys.platform == "linux":
        os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG", "")
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
    # The folder comes with its compiled loops, which are made to run on any processor of its architecture.
    os.environ["NUMBA_CACHE_LOCATOR_CLASSES"], os.environ["NUMBA_CPU_NAME"] = "bundled_cache.BundledCache", "generic"
    if sys.platform == "win32":  # so that a child opens no console
        sys.executable = str(Path(sys.executable).with_name("Shatterlab.exe"))
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, io.TextIOWrapper(io.FileIO(os.devnull, "r+"), "utf-8"))

    from shatterlab.gui.shell import startup

    if startup.opened_from_desktop():
        sys.excepthook = startup.explain_failed_start
        del sys.argv[2:]  # of several dropped files the first opens, as on the window
    try:
        from shatterlab.main import main

        return main()
    except Exception as error:  # PyInstaller would add a message of its own
        sys.excepthook(type(error), error, error.__traceback__)
        return 1


sys.exit(launch())
