"""How often the learned hypothesis errs on εm/2 ghost points: simulated, exactly, and the bound for one labeling."""

from shatterlab.engine.labs.interval.ghost import GhostEvidence
from shatterlab.engine.text import words
from shatterlab.gui.plotting import Axis, Canvas, Card, Part, Picture
from shatterlab.gui.widgets.theme import SMALLEST_TEXT

SIMULATED = Part("simulated", "The simulated chance", "error", gives_away=True)
EXACT = Part("exact", "The exact chance", gives_away=True)
BOUND = Part("bound", "The bound for one fixed labeling", "bound", gives_away="unless named")
GHOST_CHANCE = Picture("ghost_chance", "The chance of many mistakes on the ghost", (SIMULATED, EXACT, BOUND))


def show(card: Card, ghost: GhostEvidence) -> None:
    card.set_texts(f"How often the learner errs on at least {words.count(ghost.needed, 'ghost point')}")
    card.plot.display(None, _paint, ghost)


def _paint(canvas: Canvas, ghost: GhostEvidence) -> None:
    bars = [(SIMULATED, f"simulated, in {words.count(ghost.results.done, 'trial')}", ghost.rate)]
    if ghost.exact is not None:
        bars.append((EXACT, "exact, for this problem", ghost.exact))
    bars.append((BOUND, f"{words.raised(2, -ghost.needed)}, for one fixed labeling", ghost.one_labeling))
    size = round(max(SMALLEST_TEXT, min(canvas.height / 11, canvas.width / 22, 26)))
    beside = canvas.height < 9 * size  # in a low card, each name stands before its bar
    left = max(canvas.text_width(name, "strong", size) for _, name, _ in bars) + size if beside else 0
    pitch = min(canvas.height / len(bars), 4.2 * size)
    longest = max((chance for part, _, chance in bars if canvas.shows(part)), default=0) or 1
    length = max(20, canvas.width - left - 6 * size)
    for number, (part, name, chance) in enumerate(bars):
        top = (canvas.height - pitch * len(bars)) / 2 + pitch * number
        cell = canvas.tile(0, top, canvas.width, pitch, Axis(0, canvas.width), Axis(pitch, 0))
        high, low = (0.15 * pitch, 0.85 * pitch) if beside else (1.45 * size, 0.92 * pitch)
        end, middle = left + length * min(1, chance / longest), (high + low) / 2
        with canvas.part(part):
            cell.text(0, middle if beside else 0.7 * size, name, part.role, "strong", (0, 0.5), size=size)
            if part is BOUND:
                cell.box(left, high, end, low, part.role, 0.16, part.role, 1.8, "dashed", radius=3)
            else:
                cell.box(left, high, end, low, part.role, radius=3)
            cell.text(end, middle, words.percent(chance), part.role, "strong", (0, 0.5), (8, 0), size=size)
