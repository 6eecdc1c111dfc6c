"""Shatterlab's command line: arguments in; a window, a summary or a picture out."""

import argparse
import io
import json
import os
import re
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any, NoReturn

USAGE = """shatterlab [FILE]
       shatterlab run SCENE [--json] [--set FIELD=VALUE ...]
       shatterlab render SCENE -o OUT [--size WxH] [--step N] [--theme NAME] ...
       shatterlab find WORD... [--json]
       shatterlab convert LESSON -o OUT.md | OUT.lesson
       shatterlab check TASK FILE.py [--json] [--show] | TASK --starter | --list
       shatterlab exercise --list | KIND [--seed N] [--json] [--answer TEXT]
       shatterlab worksheet KIND... [--copies N] [--seed N] -o OUT.pdf | .csv | .xml | .zip"""
_SEED_HELP = "the same seed gives the same problems; default: 1"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"shatterlab: {message} (see {self.prog} --help)\n")


def main(argv: Sequence[str] | None = None) -> int:
    # Workers share two or four cores with the window; a pool of BLAS threads would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # looking for them reads every installed package
    for stream in filter(None, (sys.stdout, sys.stderr)):
        if isinstance(stream, io.TextIOWrapper):  # a console keeps its own encoding
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        if words and words[0] in _COMMANDS:
            return _COMMANDS[words[0]](words[1:])
        return _open_window(words)
    except ValueError as error:
        from shatterlab.engine.scene import Refusal  # only now, so that --help comes at once

        if not isinstance(error, Refusal):
            raise
        _warn(str(error))
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def _scene_parser(command: str, content: str = "a scene") -> Parser:
    parser = Parser(prog=f"shatterlab {command}")
    sources = f"{content}, a table, - for standard input, or a lab's name"
    parser.add_argument("scene", metavar="SCENE", help=sources)
    parser.add_argument("--set", action="append", default=[], metavar="FIELD=VALUE", help="change a field")
    return parser


def _size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(\d{1,9})[x×X](\d{1,9})", text)):
        raise argparse.ArgumentTypeError(f"should look like 1920x1080, not {text!r}")
    return int(match[1]), int(match[2])


def _steps(text: str) -> tuple[int, int | None]:
    if not (match := re.fullmatch(r"(\d{1,9})-(\d{1,9})|all", text)):
        raise argparse.ArgumentTypeError(f"should look like 0-12, or be all, not {text!r}")
    return (int(match[1]), int(match[2])) if match[1] else (0, None)


def _warn(message: str) -> None:
    print(f"shatterlab: {message}", file=sys.stderr)


def _read_input() -> bytes:
    from shatterlab.engine import storage

    return sys.stdin.buffer.read(storage.MAX_BYTES)


@contextmanager
def _interruptible() -> Iterator[None]:
    """Python's own handler of Ctrl+C would wait for the end of a library call."""
    if (handler := signal.getsignal(signal.SIGINT)) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _with_progress(work: Iterable[Any]) -> Iterator[Any]:
    """Pass on results, or shares of work done, and show how far they are on a terminal."""
    due, shown = time.monotonic() + 0.5, False
    try:
        for item in work:
            if sys.stderr.isatty() and time.monotonic() > due:
                print(f"\rWorking: {getattr(item, 'progress', item):4.0%}", end="", file=sys.stderr, flush=True)
                due, shown = time.monotonic() + 0.1, True
            yield item
    finally:
        if shown:
            print("\r" + " " * 13 + "\r", end="", file=sys.stderr, flush=True)


def _in_parallel(job: Callable[[Any], None], items: Sequence[Any]) -> list[None]:
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(max(1, len(items))) as pool:
        return list(pool.map(job, items))


def _run(argv: list[str]) -> int:
    parser = _scene_parser("run")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    arguments = parser.parse_args(argv)
    from shatterlab.engine import lab, labs, opening, scenefile
    from shatterlab.engine.learners import cores

    scene = opening.scene(arguments.scene, arguments.set, _read_input)
    cores.lend(_in_parallel)
    with _interruptible():
        result = lab.last(_with_progress(labs.run(scene)))
    if arguments.json:
        print(json.dumps(scenefile.plain({"lab": result.scene.lab, **result.report()}), allow_nan=False))
    else:
        print(result.caption(result.opening_step).question, *result.summary(), sep="\n")
    return 0


def _render(argv: list[str]) -> int:
    parser = _scene_parser("render", "a scene, a lesson")
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="OUT", help="a .png, .pdf, .svg, .gif or .csv file")
    add("--size", type=_size, default=(1600, 900), metavar="WxH", help="default: 1600x900")
    add("--step", type=float, metavar="N", help="the player's position, or where a GIF ends")
    add("--steps", type=_steps, metavar="A-B", help="A-B or all: the steps of a GIF, or a PDF page for each")
    add("--theme", default="light", choices=("light", "dark", "high-contrast"))
    add("--chart", metavar="NAME", help="one chart instead of the whole lab")
    add("--bare", action="store_true", help="only the figure: no title, hints, tabs or frame")
    add("--slides", action="store_true", help="a lesson as presented, with a page for each press")
    add("--hide-answer", action="store_true", help="hide the answer; of a lesson, make the handout without")
    arguments = parser.parse_args(argv)
    from shatterlab.engine import lab, labs, opening, storage
    from shatterlab.gui.shell import startup

    refuse_if_input = partial(storage.refuse_if_input, arguments.output)
    refuse_if_input([] if arguments.scene in labs.TITLES else [Path(arguments.scene)])
    content = opening.scene_or_lesson(arguments.scene, arguments.set, _read_input, refuse_if_input, _warn)
    startup.application(screen=False)
    from shatterlab.gui.export import job, request, snapshot
    from shatterlab.gui.shell import app

    app.prepare()
    framing = snapshot.Framing(
        arguments.size, arguments.theme, arguments.chart, arguments.hide_answer, bare=arguments.bare
    )
    export = request.asked(content, arguments.output, framing, arguments.step, arguments.steps, arguments.slides, _warn)
    with _interruptible():
        lab.last(_with_progress(job.write_here(export, arguments.output)))
    return 0


def _find(argv: list[str]) -> int:
    parser = Parser(prog="shatterlab find", description="Search as Ctrl+K does in the window. The best comes first.")
    parser.add_argument("words", metavar="WORD", nargs="+")
    parser.add_argument("--json", action="store_true", help="print one JSON list")
    arguments = parser.parse_intermixed_args(argv)
    from shatterlab.gui.shell import startup

    startup.application(screen=False)
    from shatterlab.gui.shell import commands, search_index

    found = search_index.build(commands.places_without_window()).find(" ".join(arguments.words))
    if arguments.json:
        print(json.dumps([entry.report() for entry in found]))
    else:
        print("\n".join(f"{entry.title}  ({entry.place})" for entry in found) or "Nothing matches that search.")
    return 0


def _convert(argv: list[str]) -> int:
    parser = Parser(prog="shatterlab convert")
    parser.add_argument("lesson", type=Path, metavar="LESSON", help="a .md, .lesson or .pdf file")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help="a .md or .lesson file")
    arguments = parser.parse_args(argv)
    from shatterlab.engine import opening, storage
    from shatterlab.engine.scene import Refusal, Scene

    source, output = arguments.lesson, arguments.output
    if not opening.is_markdown(output) and output.suffix.lower() != ".lesson":
        raise Refusal(f"{output.name}: should end in .md or .lesson; for a PDF, use shatterlab render")
    storage.refuse_if_input(output, [source])
    if opening.is_table(source):
        raise Refusal(f"{source.name}: is a table, not a lesson")
    read: list[Path] = []
    lesson = opening.scene_or_lesson(source, (), _read_input, read.extend, _warn)
    if isinstance(lesson, Scene):
        raise Refusal(f"{source.name}: is a scene, not a lesson")
    opening.save_lesson(lesson, output, read)
    return 0


def _exercise(argv: list[str]) -> int:
    parser = Parser(prog="shatterlab exercise")
    add = parser.add_argument
    add("--seed", type=int, default=1, metavar="N", help=_SEED_HELP)
    add("kind", metavar="KIND", nargs="?")
    add("--list", action="store_true", help="name every kind, with its type in Moodle and in Canvas")
    add("--json", action="store_true", help="print JSON, with the answer and the working")
    add("--answer", metavar="TEXT", help="have this answer marked")
    if "--answer" in argv[:-1]:  # an answer such as -+-+ is no option
        at = argv.index("--answer")
        argv[at : at + 2] = [f"--answer={argv[at + 1]}"]
    arguments = parser.parse_args(argv)
    from shatterlab.engine import scenefile
    from shatterlab.engine.exercises import reports

    data, lines = (
        reports.listing() if arguments.list else reports.problem(arguments.kind, arguments.seed, arguments.answer)
    )
    print(json.dumps(scenefile.plain(data), allow_nan=False) if arguments.json else "\n".join(lines))
    return 0


def _worksheet(argv: list[str]) -> int:
    parser = Parser(prog="shatterlab worksheet")
    add = parser.add_argument
    add("--seed", type=int, default=1, metavar="N", help=_SEED_HELP)
    add("kinds", metavar="KIND", nargs="+")
    add("--copies", type=int, default=1, metavar="N", help="how many variants; default: 1")
    formats = ".pdf: sheets, with a key in OUT-key.pdf; .csv: their answers; .xml: for Moodle; .zip: for Canvas"
    add("-o", "--output", type=Path, required=True, metavar="OUT", help=formats)
    add("--title", default="", metavar="TEXT", help="of the course or the quiz")
    add("--date", default="", metavar="TEXT", help="printed on each sheet")
    add("--instructions", default="", metavar="TEXT", help="printed on each sheet")
    add("--marks", default="", metavar="2,1.5", help="one number for all the questions, or one for each")
    add("--no-working", action="store_true", help="the key is only the table of answers")
    arguments = parser.parse_args(argv)
    from shatterlab.engine import lab
    from shatterlab.engine.exercises import catalog, sheets
    from shatterlab.gui.shell import startup

    assignment = sheets.Assignment(
        tuple(map(catalog.find, arguments.kinds)), arguments.copies, arguments.seed, arguments.title, arguments.date,
        arguments.instructions, sheets.read_marks(arguments.marks), working=not arguments.no_working,
    )  # fmt: skip
    startup.application(screen=False)
    from shatterlab.gui.export import assignments, job

    export = assignments.export(assignment, arguments.output, _warn)
    with _interruptible():
        lab.last(_with_progress(job.write_here(export, arguments.output)))
    return 0


def _check(argv: list[str]) -> int:
    about = "Try your own function on a task's cases. This runs the file, and is no sandbox."
    parser = Parser(prog="shatterlab check", description=about)
    add = parser.add_argument
    add("task", metavar="TASK", nargs="?")
    add("file", metavar="FILE.py", nargs="?", help="it defines a function with the task's name")
    add("--list", action="store_true", help="name every task")
    add("--starter", action="store_true", help="print a file to fill in")
    add("--json", action="store_true", help="print one JSON object")
    add("--show", action="store_true", help="open the window on the case that fails")
    add("--time-limit", type=float, metavar="SECONDS", help="for one call; default: 5")
    arguments = parser.parse_intermixed_args(argv)
    if not arguments.list and not (arguments.task and (arguments.file or arguments.starter)):
        parser.error("give TASK and FILE.py, or TASK and --starter, or --list")
    from shatterlab.api import checks, window
    from shatterlab.engine.checker import tasks
    from shatterlab.engine.scene import Refusal

    if arguments.list:
        abouts = {name: tasks.find(name).about for name in tasks.NAMES}
        lines = (f"{name:<13}{about}" for name, about in abouts.items())
        print(json.dumps(abouts) if arguments.json else "\n".join(lines))
        return 0
    if arguments.starter:
        print(tasks.starter(arguments.task))
        return 0
    result = checks.check(arguments.task, arguments.file, time_limit=arguments.time_limit)
    print(json.dumps(result.report(), allow_nan=False) if arguments.json else result, flush=True)
    if result.passed:
        return 0
    if arguments.show:
        try:
            window.show(result)
        except Refusal as refusal:  # no screen; the exit status still gives the verdict
            _warn(str(refusal))
    elif not arguments.json:
        print("Add --show to see it in the window.")
    return 3


def _open_window(argv: list[str]) -> int:
    from shatterlab.engine import VERSION

    parser = Parser(prog="shatterlab", usage=USAGE, description="Watch learning theory happen.")
    parser.add_argument("scene", metavar="FILE", nargs="?", help="a scene, a lesson, a table, or a lab's name")
    parser.add_argument("--version", action="version", version=f"shatterlab {VERSION}")
    parser.add_argument("--compile-loops", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("--child", choices=("pictures", "window", "student"), help=argparse.SUPPRESS)
    parser.add_argument("--set", action="append", default=[], metavar="FIELD=VALUE", help="change a field")
    arguments = parser.parse_args(argv)
    if arguments.child:
        import_module(f"shatterlab.api.children.{arguments.child}").serve()
        return 0
    from shatterlab.engine.scene import Refusal
    from shatterlab.gui.shell import startup

    if arguments.compile_loops:
        from shatterlab.engine.learners import compiled_loops

        compiled_loops.ready()
        return 0
    if arguments.set and not arguments.scene:
        raise Refusal("--set needs a scene or a lab's name to change")
    startup.application(screen=True)
    from shatterlab.gui.shell import app

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return app.run(arguments.scene, arguments.set)


_COMMANDS = {
    "run": _run,
    "render": _render,
    "find": _find,
    "convert": _convert,
    "check": _check,
    "exercise": _exercise,
    "worksheet": _worksheet,
}


def _name_this_folder() -> None:
    """Make a clone the package `shatterlab`, whatever its folder is called, and whether or not it is installed."""
    home = Path(__file__).resolve().parent
    package = spec_from_file_location("shatterlab", home / "__init__.py")
    assert package and package.loader
    sys.modules["shatterlab"] = module_from_spec(package)
    package.loader.exec_module(sys.modules["shatterlab"])
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != home]


if __name__ == "__main__":
    _name_this_folder()
    sys.exit(main())
