"""Prints one Markdown table. Each part runs in a process of its own, and yields (work, target, measured, met)."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

PARTS = [
    path.stem for path in sorted(Path(__file__).parent.glob("[a-z]*.py")) if "def rows(" in path.read_text("utf-8")
]
PARTS.remove("soak")
PRINT_ROWS = """
from tests.benchmarks.{} import rows
for work, target, measured, met in rows():
    print("|", work, "|", target, "|", measured, "|", "yes" if met else "**no**", "|", flush=True)
"""

print("| Work | Target | Measured | Met |\n|---|---|---|---|", flush=True)
for part in sys.argv[1:] or PARTS:
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"SHATTERLAB_HOME": home, "OPENBLAS_NUM_THREADS": "1"}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program starts from bytecode
        if sys.platform == "linux" and not os.environ.get("DISPLAY"):
            environment["QT_QPA_PLATFORM"] = "offscreen"
        top = Path(__file__).resolve().parents[2]
        subprocess.run([sys.executable, "-c", PRINT_ROWS.format(part)], cwd=top, env=environment, check=True)
