"""Solves every bound for a scene."""

from shatterlab.engine.lab import Lab

from .result import run
from .scene import BoundsScene

LAB = Lab(BoundsScene, run)
