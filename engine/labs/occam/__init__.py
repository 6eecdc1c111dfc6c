"""The Occam's razor lab: samples kill the hypotheses of a finite class, and a bad survivor is a failure."""
