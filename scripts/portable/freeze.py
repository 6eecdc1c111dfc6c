"""Freeze the installed Shatterlab for the system that this runs on, and pack it into dist/."""

import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import PyInstaller.__main__

HERE = Path(__file__).resolve().parent
TOP = HERE.parent.parent
SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
PROGRAM = {
    "windows": "shatterlab-console.exe",
    "macos": "Shatterlab.app/Contents/MacOS/shatterlab",
    "linux": "shatterlab",
}[SYSTEM]


def freeze(work: Path) -> Path:
    places = ["--workpath", str(work / "build"), "--distpath", str(work)]
    PyInstaller.__main__.run([str(HERE / "shatterlab.spec"), "--noconfirm", "--log-level", "WARN", *places])
    folder = work / "Shatterlab"
    if SYSTEM == "linux":
        strip(folder)
        # A picture needs Qt and the typesetter, so this fails if a library has been trimmed away.
        subprocess.run([folder / PROGRAM, "render", "interval", "-o", work / "trial.png"], check=True)
    if SYSTEM == "macos":
        shutil.rmtree(folder)
        folder.mkdir()
        shutil.move(work / "Shatterlab.app", folder)
    subprocess.run([folder / PROGRAM, "--compile-loops"], check=True)
    if not any(folder.rglob("tree_loops.*.nbc")):
        raise SystemExit("The compiled loops were not kept in the folder.")
    shutil.move(work / "build" / "shatterlab" / "Licences", folder)
    shutil.copy(HERE / "read-me.txt", folder / "Read me.txt")
    return folder


def strip(folder: Path) -> None:
    """Drop tables of symbols. A wheel's library with a search path has been patched, and strip could spoil it."""
    for library in (folder / "_internal").rglob("*.so*"):
        is_python = library.name.startswith("libpython") or library.parent.name == "lib-dynload"
        if is_python or b"PATH " not in subprocess.check_output(["objdump", "-p", library]):
            subprocess.run(["strip", library], check=True)


def pack(folder: Path, dist: Path) -> Path:
    dist.mkdir(exist_ok=True)
    if SYSTEM == "windows":
        draft = Path(shutil.make_archive(str(dist / "draft-windows"), "zip", folder.parent, folder.name))
        return draft.replace(dist / "Shatterlab-windows.zip")
    with tarfile.open(draft := dist / "draft.tar.gz", "w:gz") as tar:
        tar.add(folder, folder.name, filter=lambda entry: entry.replace(uid=0, gid=0, uname="", gname="", deep=False))
    return draft.replace(dist / f"Shatterlab-{SYSTEM}.tar.gz")


if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    archive = pack(freeze(TOP / "build" / SYSTEM), TOP / "dist")
    print(f"dist/{archive.name}: {archive.stat().st_size / 1e6:.0f} MB")
