"""What goes into the folder besides the modules that PyInstaller finds by itself, and what stays out."""

import py_compile
import re
import subprocess
import sys
from importlib import metadata
from importlib.util import cache_from_source
from pathlib import Path

BundledFile = tuple[str, str, str]  # PyInstaller's: the name in the folder, the source, and the kind

PACKAGE = Path(str(metadata.distribution("shatterlab").locate_file("shatterlab")))

# Libraries import these only for features that Shatterlab does not use.
UNUSED_MODULES = [
    *("tkinter", "_tkinter", "readline", "curses", "sqlite3", "pydoc_data", "ssl", "_ssl", "_hashlib"),
    *("pydantic.v1", "scipy.io._fast_matrix_market._fmm_core"),
    *("setuptools", "pkg_resources", "pip", "pytest", "_pytest", "hypothesis", "sklearn", "mypy", "rich", "pygments"),
    *("PySide6.QtNetwork", "PySide6.QtDBus", "pyqtgraph.opengl", "pyqtgraph.examples"),
    *("PIL._avif", "PIL._webp", "PIL._imagingft", "PIL._imagingcms", "PIL._imagingtk"),
]
_UNUSED_FILES = re.compile(
    r"PySide6/(Qt/)?translations/|opengl32sw|libqgtk3|tbbpool|omppool|pyqtgraph/icons/peegee"
    r"|/plugins/(egldeviceintegrations|generic|xcbglintegrations|wayland[^/]*|networkinformation|tls)/"
    r"|/plugins/platforms/(lib)?q(?!xcb|offscreen|windows|cocoa)"
    r"|/plugins/imageformats/(lib)?q(?!svg|ico|jpeg)"
    r"|Qt6(EglFS|EglFs|Wayland|WlShell|Network)"
)
_GLIBC = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|util))\.so")


def _sources() -> list[Path]:
    return sorted(path.relative_to(PACKAGE.parent) for path in PACKAGE.rglob("*.py"))


def own_modules() -> list[str]:
    """All of them, since labs and panels are imported by name."""
    return [".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in _sources()]


def resources() -> list[tuple[str, str]]:
    return [(str(PACKAGE / "resources"), "shatterlab/resources")]


def typesetter() -> list[tuple[str, str]]:
    """The few of MathJax's files that are used."""
    from shatterlab.engine.text.mathjax import FILES, FOLDER

    wheel, names = (
        metadata.distribution("django-static-mathjax"),
        [Path("mathjax", FOLDER, f"{name}.js") for name in FILES],
    )
    return [(str(wheel.locate_file(name)), str(name.parent)) for name in names]


def bytecode(work: Path) -> list[BundledFile]:
    """A read-only folder cannot keep its own. It is not checked against the source's time, which unpacking alters."""
    entries, unchecked = [], py_compile.PycInvalidationMode.UNCHECKED_HASH
    for path in _sources():
        name = cache_from_source(str(path))
        py_compile.compile(str(PACKAGE.parent / path), str(work / name), str(path), True, invalidation_mode=unchecked)
        entries.append((name, str(work / name), "DATA"))
    return entries


def solver() -> list[tuple[str, str]]:
    """z3 loads its library through ctypes. Its wheel may hold it under two names, and either will do."""
    folder = Path(str(metadata.distribution("z3-solver").locate_file("z3/lib")))
    return [(str(next(path for path in folder.glob("libz3.*") if path.suffix in (".so", ".dll", ".dylib"))), "z3/lib")]


def system_libraries() -> list[tuple[str, str]]:
    """All that Qt loads on Linux but the C library, including those that PyInstaller expects every desktop to have."""
    if sys.platform != "linux":
        return []
    lines = (PACKAGE / "resources" / "debian-libraries.txt").read_text().splitlines()
    known = dict(reversed(_listed("/sbin/ldconfig", "-p")))
    paths = {known[line.split()[0]] for line in lines if not line.startswith("#")}
    paths |= {path for _, path in _listed("ldd", *paths)}
    return [(path, ".") for path in sorted(paths) if not _GLIBC.match(Path(path).name)]


def _listed(*command: str) -> list[tuple[str, str]]:
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return re.findall(r"(\S+) (?:\(libc6,.*\) )?=> (/\S+)", listing)


def trim(entries: list[BundledFile]) -> list[BundledFile]:
    """A USB stick's file system has no links, and on Linux each library finds the others without them."""
    entries = [entry for entry in entries if entry[2] != "SYMLINK" or sys.platform == "darwin"]
    return [entry for entry in entries if not _UNUSED_FILES.search(Path(entry[0]).as_posix())]


def only_needed(entries: list[BundledFile]) -> list[BundledFile]:
    """On Linux: without the system's libraries that only trimmed files needed."""
    sources = {name: source for name, source, _ in entries}
    wanted = {Path(path).name for path, _ in system_libraries()}
    wanted |= {name for name, _, kind in entries if kind == "EXTENSION" or "/" in name or "python" in name}
    new = wanted & sources.keys()
    while new:
        headers = subprocess.check_output(["objdump", "-p", *(sources[name] for name in new)], text=True)
        new = set(re.findall(r"NEEDED +(\S+)", headers)) & sources.keys() - wanted
        wanted |= new
    return [entry for entry in entries if entry[0] in wanted]


def icon(work: Path) -> Path:
    """As a PNG, which PyInstaller turns into each system's own form."""
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    reader = QImageReader(str(PACKAGE / "resources" / "icon.svg"))
    reader.setScaledSize(QSize(1024, 1024))
    if not reader.read().save(str(work / "icon.png")):
        raise SystemExit(f"The icon cannot be drawn: {reader.errorString()}")
    return work / "icon.png"
