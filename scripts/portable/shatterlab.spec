# PyInstaller's recipe, for Linux, Windows and macOS. freeze.py runs it.
import sys
from importlib import metadata
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

sys.path.insert(0, SPECPATH)
import contents
import licences

WHOLE = ("chardet",)  # these load their own parts by name

work = Path(workpath)
analysis = Analysis(
    [str(Path(SPECPATH, "launch.py"))],
    hiddenimports=contents.own_modules() + ["z3", "mathjax", "bundled_cache"] + [name for each in WHOLE for name in sorted(collect_submodules(each))],
    binaries=contents.solver() + contents.system_libraries(),
    datas=contents.resources()
    + contents.typesetter()
    + [entry for each in WHOLE for entry in collect_data_files(each)]
    + [entry for each in ("shatterlab", *WHOLE) for entry in copy_metadata(each)],
    excludes=contents.UNUSED_MODULES,
    # numba keeps a compiled loop only if it can find the loop's source.
    module_collection_mode={"shatterlab": "py"},
)
binaries = contents.trim(analysis.binaries)
if sys.platform == "linux":
    binaries = contents.only_needed(binaries)
datas = contents.trim(analysis.datas)
licences.write(work / "Licences", [source for _, source, _ in [*analysis.pure, *binaries, *datas]])
datas += contents.bytecode(work / "bytecode")

modules, icon = PYZ(analysis.pure), str(contents.icon(work))


def program(name, console):
    return EXE(
        modules, analysis.scripts, exclude_binaries=True, name=name, console=console, upx=False,
        icon=None if sys.platform == "linux" else icon,
    )


if sys.platform == "win32":
    programs = [program("Shatterlab", console=False), program("shatterlab-console", console=True)]
else:
    programs = [program("shatterlab", console=sys.platform == "linux")]
folder = COLLECT(*programs, binaries, datas, name="Shatterlab", upx=False)
if sys.platform == "darwin":
    BUNDLE(folder, name="Shatterlab.app", icon=icon, version=metadata.version("shatterlab"))
