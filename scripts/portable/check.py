"""A lecturer's hour with the Windows folder. It is driven by keys, and judged by windows, pictures and files."""

import json
import re
import shutil
import struct
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from PIL import Image
from scipy.io import savemat
from windows_pc import Failure, WindowsPC, as_on_windows, wait_for

SCREENS = ((1366, 768, 100), (1920, 1080, 150))
STUDENT = "def interval(x, y):\n    return (x[y > 0].min(), x[y > 0].max()) if 1 in y else None\n"
LESSON = r"""---
title: A week
---

## Pictures

- A *sample* of $m \ge \frac{1}{\varepsilon} \ln \frac{1}{\delta}$ points is enough for `[0, a]`.
- Größe, résumé

![](red.jpg) ![](dot.svg)

---

![](résumé.pdf)
"""
ROWS = 60
TABLE = "größe;Länge;Art\n" + "".join(
    f"{row % 10},5;{row * 7 % 13};{'Möwe' if row % 10 + row * 7 % 13 > 10 else 'Ente'}\n" for row in range(ROWS)
)


def expect(holds: object, complaint: str) -> None:
    if not holds:
        raise Failure(complaint)


def is_drawn(picture: Image.Image) -> bool:
    """Its middle has smoothed lines and text in it."""
    width, height = picture.size
    return picture.crop((width // 4, height // 5, 3 * width // 4, 4 * height // 5)).getcolors(100) is None


def has_console(program: Path) -> bool:
    content = program.read_bytes()
    (header,) = struct.unpack_from("<I", content, 0x3C)
    return bool(struct.unpack_from("<H", content, header + 0x5C) == (3,))


def check_command_line(pc: WindowsPC) -> list[str]:
    """Returns the labs, which the program lists when it is asked for one that it lacks."""

    def output(*arguments: str) -> str:
        done = pc.console(*arguments)
        expect(done.returncode == 0, f"{' '.join(arguments)} failed: {done.stderr.decode(errors='replace')}")
        return done.stdout.decode()

    expect(has_console(pc.folder / "shatterlab-console.exe"), "the second program has no console")
    expect(not has_console(pc.folder / "Shatterlab.exe"), "a double-click would open a console")
    expect(any((pc.folder / "Licences").glob("PySide6*")), "Qt's licence is missing")
    expect(re.search(r"\d+\.\d+", output("--version")), "--version gives no version")
    expect("ε" in output("run", "interval"), "redirected output is not UTF-8")
    output("render", "interval", "-o", "résumé.pdf")
    expect((pc.documents / "résumé.pdf").read_bytes().startswith(b"%PDF"), "the PDF is not one")
    # A lesson in Markdown needs its parsers, PDFium, and Qt's readers of JPEG and SVG.
    expect(any((pc.folder / "Licences").glob("pypdfium2*")), "PDFium's licence is missing")
    Image.new("RGB", (40, 30), "red").save(pc.documents / "red.jpg")
    (pc.documents / "dot.svg").write_text('<svg viewBox="0 0 2 2"><circle cx="1" cy="1" r="1"/></svg>', "utf-8")
    (pc.documents / "week.md").write_text(LESSON, "utf-8")
    output("render", "week.md", "--slides", "-o", "week.pdf")
    expect(b"/DCTDecode" in (pc.documents / "week.pdf").read_bytes(), "a JPEG picture does not reach the slides")
    savemat(pc.documents / "arrays.mat", {"X": [[1, 5], [4, 2], [3, 3]], "y": [1, 0, 1]}, do_compression=True)
    expect(json.loads(output("run", "arrays.mat", "--json"))["rows"] == 3, "a MATLAB file is not read")
    (pc.documents / "mine.py").write_text(STUDENT, "utf-8")
    expect(json.loads(output("check", "interval", "mine.py", "--json"))["passed"], "a right learner does not pass")
    cache_log = pc.console("--compile-loops", variable="NUMBA_DEBUG_CACHE=1").stdout
    expect(re.search(rb"data loaded from .*grow_trees", cache_log), "the loops do not come compiled")
    # A typed rule needs the solver's library, which no lab loads at first sight.
    examples = sorted(pc.folder.glob("_internal/shatterlab/resources/examples/shattering-*.json"))
    expect(examples, "the examples are missing")
    for example in [example for example in examples if b'"typed"' in example.read_bytes()][:3]:
        expect(json.loads(output("run", as_on_windows(example), "--json"))["count"], f"{example.name} has no labelings")

    refused = pc.console("run", "-", typed=b'{"lab": "?"}')
    listed = re.search(r"one of (.*), not", refused.stderr.decode())
    if refused.returncode != 2 or not listed:
        raise Failure(f"an unknown lab was not refused: {refused.stderr!r}")
    labs = listed[1].split(", ")
    for lab in labs:  # to its end, since a picture may come before a library is needed
        expect(json.loads(output("run", lab, "--json")), f"{lab} reports nothing")
    return labs


class Lecture:
    def __init__(self, pc: WindowsPC, size: str, pictures: Path) -> None:
        self._pc, self._size, self._pictures = pc, size, pictures

    def give(self, labs: list[str]) -> None:
        try:
            self._start()
            self._visit(labs)
            self._present()
            self._open_lesson_files()
            saved = self._open_a_table_and_save()
            self._export()
            self._recover_after_a_kill()
            self._drop(saved)
        except Failure:
            self._pc.screenshot().save(self._pictures / f"{self._size}-failed.png")
            raise

    def _start(self) -> None:
        began = time.monotonic()
        self._pc.double_click()
        print(f"{self._size}: the window opened in {time.monotonic() - began:.1f} s", flush=True)
        self._look("first-start")

    def _visit(self, labs: list[str]) -> None:
        for row, lab in reversed(list(enumerate(labs, 1))):
            self._pc.press("alt+l", *["Down"] * row, "Return")  # the menu lists them after "Search…"
            wait_for(f"the lab {lab}", lambda lab=lab: self._kept("whereabouts")["lab"] == lab)  # type: ignore[misc]
            self._look(lab)

    def _present(self) -> None:
        pc = self._pc
        pc.press("ctrl+l")
        pc.wait_for_window("Lessons")
        self._look("lessons")
        pc.press("Return")
        wait_for("the lesson", lambda: self._kept("whereabouts")["lesson"])
        pc.press("F5")
        wait_for("the full screen", lambda: pc.window_size() == self._size)
        self._look("lesson-start")
        for _ in range(30):
            pc.press("Next")
            pc.screenshot()
            if self._kept("whereabouts")["lesson"]["position"] >= 2:
                break
        else:
            raise Failure("Page Down does not lead on through the lesson")
        self._look("lesson-later")
        pc.press("F5")
        wait_for("the window to come back", lambda: pc.window_size() != self._size)
        pc.screenshot()
        pc.press("ctrl+w")
        wait_for("the lesson to close", lambda: not self._kept("whereabouts")["lesson"])

    def _open_lesson_files(self) -> None:
        """Those that `check_command_line` has made: a lesson in Markdown, and its slides as a PDF."""
        pc = self._pc
        for name, picture in (("week.md", "markdown"), ("week.pdf", "pdf")):
            pc.press("ctrl+o")
            pc.choose_file("Open", pc.documents / name)
            wait_for(f"the lesson {name}", lambda: self._kept("whereabouts")["lesson"])
            pc.wait_for_window("– Shatterlab")
            self._look(picture)
            pc.press("Next")
            self._look(f"{picture}-later")
            pc.press("ctrl+w")
            wait_for("the lesson to close", lambda: not self._kept("whereabouts")["lesson"])

    def _open_a_table_and_save(self) -> Path:
        pc = self._pc
        table, saved = pc.documents / "birds.csv", pc.documents / f"birds {self._size}.json"
        table.write_text(TABLE, "cp1252")  # as a German Excel saves it
        pc.press("ctrl+t")
        pc.choose_file("Open a table", table)
        pc.wait_for_window("Open a table – Shatterlab")
        self._look("table-preview")
        pc.press("Return")
        wait_for("the table to reach its lab", lambda: "größe" in str(self._kept(self._kept("whereabouts")["lab"])))
        self._look("table")
        pc.press("ctrl+s")
        pc.choose_file("Save", saved)
        pc.wait_for_window(saved.name)
        expect("größe" in str(json.loads(saved.read_bytes())), "the saved scene lacks the table")
        return saved

    def _export(self) -> None:
        pc, picture = self._pc, self._pc.documents / f"picture {self._size}.png"
        pc.press("ctrl+e")
        pc.wait_for_window("Export")
        self._look("export")
        pc.press("Return")
        pc.screenshot()
        pc.choose_file("Export", picture)
        wait_for("the exported picture", picture.exists)
        with Image.open(picture) as exported:
            expect(exported.size == (1920, 1080) and is_drawn(exported), "the exported picture is wrong")
        shutil.copy(picture, self._pictures / f"{self._size}-exported.png")
        pc.wait_for_window("– Shatterlab")

    def _recover_after_a_kill(self) -> None:
        pc, lab = self._pc, self._kept("whereabouts")["lab"]
        saved = self._kept(lab)
        pc.press("n")
        wait_for("a new seed", lambda: self._kept(lab) != saved)
        pc.screenshot()
        unsaved, title = self._kept(lab), pc.title()
        pc.kill()
        pc.double_click()
        pc.wait_for_window(title)
        self._look("recovered")
        again = pc.documents / f"recovered {self._size}.json"
        pc.press("ctrl+shift+s")
        pc.choose_file("Save", again)
        pc.wait_for_window(again.name)
        recovered = json.loads(again.read_bytes())
        expect(all(recovered[key] == unsaved[key] for key in ("seed", "data")), "the unsaved scene did not come back")
        self._quit()

    def _drop(self, scene: Path) -> None:
        dropped = scene.rename(scene.with_name("scène déposée.json"))
        self._pc.double_click(dropped)
        self._pc.wait_for_window(dropped.name)
        self._look("dropped")
        self._quit()

    def _quit(self) -> None:
        self._pc.press("ctrl+q")
        self._pc.wait_until_closed()
        self._expect_no_errors()

    def _look(self, name: str) -> None:
        def drawn() -> Image.Image | None:
            self._expect_no_errors()
            return picture if is_drawn(picture := self._pc.screenshot()) else None

        number = len(list(self._pictures.glob(f"{self._size}-*")))
        wait_for(f"the picture {name}", drawn).save(self._pictures / f"{self._size}-{number:02}-{name}.png")

    def _expect_no_errors(self) -> None:
        log = (self._pc.home / "Shatterlab-log.txt").read_text("utf-8")
        expect(not re.search("Traceback|Fatal Python|access violation", log), f"the log holds an error:\n{log}")

    def _kept(self, name: str) -> Any:
        return json.loads((self._pc.home / "recovery" / f"{name}.json").read_bytes())


def check(archive: Path, pictures: Path) -> None:
    shutil.rmtree(pictures, ignore_errors=True)
    pictures.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        pc = WindowsPC(archive, Path(scratch))
        with pc.switched_on(*SCREENS[0]):
            labs = check_command_line(pc)
        print(f"The command line works, and runs {len(labs)} labs", flush=True)
        for width, height, percent in SCREENS:
            with pc.switched_on(width, height, percent):
                Lecture(pc, f"{width}x{height}", pictures).give(labs)


if __name__ == "__main__":
    try:
        check(Path(sys.argv[1]), Path(sys.argv[2]))
    except Failure as failure:
        sys.exit(f"check-windows: {failure}")
