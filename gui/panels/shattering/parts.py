"""The parts of the stage, which the stage of points and the stage of a table share."""

from shatterlab.engine.lessons import beats
from shatterlab.gui.plotting import Part

GRID = Part(beats.GRID, "The axes and the grid", "grid")
POINTS = Part("points", "The points, without labels", "muted")
LABELS = Part("labels", "The labels")
WITNESS = Part("witness", "The hypothesis", "hypothesis", gives_away=True)
ATTEMPT = WITNESS._replace(gives_away=False)  # the player's own, in the game
CERTIFICATE = Part("certificate", "Why it is impossible", "error", gives_away=True)
SUBSET = Part("subset", "A largest shattered subset", gives_away=True)
WEIGHTS = Part("weights", "Radon's weights", gives_away=True)
COMMON_POINT = Part("common_point", "The point in both hulls", "error", gives_away=True)
MISTAKES = Part("mistakes", "The mislabelled points", "error", "rim", "mislabelled")
