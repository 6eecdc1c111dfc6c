"""Changes to a scene that touch several fields, each as the arguments of one `scene.edit`."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, cycle, islice, product

from shatterlab.engine import scenefile
from shatterlab.engine.families import find
from shatterlab.engine.families.dimension import Dimension
from shatterlab.engine.families.family import Family, Layout, Playable
from shatterlab.engine.families.geometry import Point, minus
from shatterlab.engine.families.table import MOST_ROWS
from shatterlab.engine.families.typed import Typed
from shatterlab.engine.rules.upper_bound import upper_bound
from shatterlab.engine.scene import Changes, Refusal, Scene, quote

from .arrangements import arrangements, opening_points
from .boards import MOST_POINTS, fits_on_grid
from .coordinates import exact_points, read_points
from .scene import ShatteringScene, StageGrid, can_explain

NEW_ROUND: Changes = {"turn": "place", "handles": ()}


def _placed(points: Sequence[Sequence[object]], labeling: str | None = None) -> Changes:
    return {"points": points, "labeling": labeling, **NEW_ROUND}


def laid_out(points: Layout) -> Changes:
    return {**_placed(points), "grid": StageGrid()}


def moved(scene: ShatteringScene, index: int, point: Point, labeling: str | None) -> Changes:
    return _placed([point if i == index else old for i, old in enumerate(scene.points)], labeling)


def added(scene: ShatteringScene, point: Point, labeling: str | None) -> Changes:
    return _placed([*scene.points, point], labeling and labeling + "+")


def removed(scene: ShatteringScene, index: int, labeling: str | None) -> Changes:
    points = [point for i, point in enumerate(scene.points) if i != index]
    return _placed(points, labeling and labeling[:index] + labeling[index + 1 :])


def flipped(labeling: str, index: int) -> Changes:
    return {"labeling": _flip(labeling, index)}


def _flip(signs: str, index: int) -> str:
    return signs[:index] + ("-" if signs[index] == "+" else "+") + signs[index + 1 :]


def handles(scene: ShatteringScene) -> Layout:
    return exact_points(scene.handles) or scene.first_handles


def handle_moved(scene: ShatteringScene, index: int, point: Point) -> Changes:
    """The foot of an arrow carries its tip along."""
    placed, family = list(handles(scene)), scene.hypotheses
    if isinstance(family, Playable) and family.arrow and index < len(placed) - 1:
        tip = minus(placed[1], minus(placed[0], point))
        if fits_on_grid(scene.grid.exact, (tip,), scene.board.reach + Fraction(1, 2)):
            placed[1] = tip
    placed[index] = point
    return {"handles": placed}


def typed(text: str) -> Changes:
    return {**_placed(read_points(text)), "grid": None}


def arranged(scene: ShatteringScene, key: str) -> Changes:
    arrangement = arrangements(scene.hypotheses, scene.seed)[key]
    changes = laid_out(arrangement.make(max(arrangement.fewest, len(scene.points))))
    return {**changes, **with_mode(scene.edit(**changes), scene.mode)}


def reseeded(scene: ShatteringScene, seed: object) -> Changes:
    """Points that were scattered at random are scattered afresh."""
    scattered = arrangement_of(scene) == "random"
    return {"seed": seed, **(arranged(scene.edit(seed=seed), "random") if scattered else {})}


def arrangement_of(scene: ShatteringScene) -> str | None:
    points = exact_points(scene.points)
    offered = arrangements(scene.hypotheses, scene.seed)
    return next((key for key, each in offered.items() if points and each.make(len(points)) == points), None)


def resized(scene: ShatteringScene, count: int) -> Changes:
    """An arrangement that comes in any size is kept; otherwise points are added or taken from the end."""
    if count not in range(MOST_POINTS + 1):
        raise Refusal(f"Points: should be a whole number from 0 to {MOST_POINTS}, not {quote(count)}")
    key = arrangement_of(scene)
    if key and len(points := arrangements(scene.hypotheses, scene.seed)[key].make(count)) == count:
        return laid_out(points)
    grown = list(exact_points(scene.points)[:count])
    while len(grown) < count:
        grown.append(scene.board.free_site(grown))
    return _placed(grown)


def with_family(scene: ShatteringScene, key: str) -> Changes:
    """Another class keeps the points where it can, so that classes can be compared on them."""
    blank = scene.edit(family=key, mode="explore", **_placed([]))
    k = blank.hypotheses.usual_k
    family = blank.edit(k=k).hypotheses
    return _for_family(scene, family, {"family": key, "k": k}, family.domain == scene.hypotheses.domain)


def with_rule(scene: ShatteringScene, rule: str) -> Changes:
    family = scene.edit(family=Typed.name, rule=rule, mode="explore", **_placed([])).hypotheses
    return _for_family(scene, family, {"family": Typed.name, "rule": rule}, family.domain == scene.hypotheses.domain)


def with_parameter(scene: ShatteringScene, index: int, value: float) -> Changes:
    return {"handles": [(value,) if i == index else old for i, old in enumerate(handles(scene))]}


def with_table(rows: Sequence[str]) -> Changes:
    return {"table": rows, "labeling": None}


def cell_flipped(scene: ShatteringScene, row: int, column: int) -> Changes:
    rows = rows_on_show(scene)
    changed = _flip(rows[row], column)
    if scene.mode == "shifting" and changed in rows:
        raise Refusal(f"That would repeat row {rows.index(changed) + 1}, and the rows that are shifted must differ.")
    return {"table": [changed if i == row else signs for i, signs in enumerate(rows)]}


def rows_on_show(scene: ShatteringScene) -> tuple[str, ...]:
    """Equal rows are shifted as one."""
    return tuple(dict.fromkeys(scene.table)) if scene.mode == "shifting" else scene.table


def with_rows(scene: ShatteringScene, count: int) -> Changes:
    """A new row is a labeling that the table lacks, while there is one."""
    if count not in range(1, MOST_ROWS + 1):
        raise Refusal(f"Hypotheses: should be a whole number from 1 to {MOST_ROWS:,}, not {quote(count)}")
    had, every = set(scene.table), map("".join, product("-+", repeat=len(scene.points)))
    rows = chain(scene.table, (row for row in every if row not in had), cycle(scene.table))
    return {"table": list(islice(rows, count))}


def with_columns(scene: ShatteringScene, count: int) -> Changes:
    if count not in range(1, MOST_POINTS + 1):
        raise Refusal(f"Points: should be a whole number from 1 to {MOST_POINTS}, not {quote(count)}")
    return with_table([row[:count].ljust(count, "-") for row in scene.table])


def for_bounds(scene: ShatteringScene, dimension: Dimension) -> Scene:
    """Only what is proved goes along: an upper bound on d, and |H| where the class is finite."""
    size = {"hypotheses": scene.hypotheses.size} if scene.hypotheses.size else {}
    return scenefile.parse({"lab": "bounds", "vc_dimension": dimension.at_most, **size})


def with_k(scene: ShatteringScene, k: int) -> Changes:
    scene.edit(k=k, mode="explore", **NEW_ROUND)  # refuses a k that is out of range
    return _for_family(scene, find(scene.family, k, scene.bits), {"k": k}, keep_points=True)


def with_bits(scene: ShatteringScene, bits: int) -> Changes:
    scene.edit(bits=bits, **_placed([]))  # refuses a number that is out of range
    return _for_family(scene, find(scene.family, scene.k, bits), {"bits": bits}, keep_points=bits == scene.bits)


def with_mode(scene: ShatteringScene, mode: str) -> Changes:
    """The proof is drawn on the user's own points, made up to d + 1."""
    family = scene.hypotheses
    d = family.dimension.exact
    if isinstance(family, Typed) and (bound := upper_bound(family.rule)).inequality is not None:
        d = bound.at_most
    grown = resized(scene, d + 1) if mode == "why" and d and len(scene.points) <= d < MOST_POINTS else {}
    return {**grown, "mode": mode, **NEW_ROUND}


def _for_family(scene: ShatteringScene, family: Family, changes: Changes, keep_points: bool) -> Changes:
    changes = {**changes, **({"labeling": None, **NEW_ROUND} if keep_points else laid_out(opening_points(family)))}
    if scene.mode == "game" and not isinstance(family, Playable):
        return {**changes, "mode": "explore"}
    if scene.mode != "why":
        return changes
    explored = scene.edit(**changes, mode="explore")
    return {**changes, **with_mode(explored, "why" if can_explain(family) else "explore")}
