"""What the user's gestures change in a scene."""

from .scene import OccamScene


def moved_corner(scene: OccamScene, corner: int, x: float, y: float) -> dict[str, object]:
    """Put the target's lower left (0) or upper right (1) corner on the grid point nearest to (x, y)."""
    target = list(scene.target)
    for axis, place in enumerate((x, y)[: len(target) // 2]):
        first, last = target[2 * axis : 2 * axis + 2]
        end = max(first, min(scene.grid, round(place))) if corner else max(1, min(last, round(place) + 1))
        target[2 * axis + corner] = end
    return {"target": target}
