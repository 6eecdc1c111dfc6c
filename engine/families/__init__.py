"""Hypothesis classes for the Shattering lab. Each is one file, and is listed here."""

from functools import cache

from .conjunctions import Conjunctions, MonotoneConjunctions
from .convex_sets import ConvexSets
from .discs import Discs
from .family import Family
from .half_planes import HalfPlanes
from .intervals import Intervals
from .origin_half_planes import OriginHalfPlanes
from .polygons import Polygons
from .rectangles import Rectangles
from .sine import Sine
from .squares import Squares
from .stumps import Stumps
from .table import SignTable
from .thresholds import Thresholds
from .typed import Typed
from .zero_to_a import ZeroToA

_LISTED: tuple[type[Family], ...] = (
    Thresholds,
    ZeroToA,
    Intervals,
    OriginHalfPlanes,
    HalfPlanes,
    Discs,
    Rectangles,
    Squares,
    Stumps,
    ConvexSets,
    Conjunctions,
    MonotoneConjunctions,
    Polygons,
    Sine,
)
FAMILIES = {family.name: family for family in _LISTED}
_OWN: tuple[type[Family], ...] = Typed, SignTable  # the user defines these
TITLES = {family.name: family.title for family in _OWN + _LISTED}


@cache
def find(name: str, k: int, bits: int) -> Family:
    return FAMILIES[name](k, bits)
