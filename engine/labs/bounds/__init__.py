"""The Bounds lab: every guarantee side by side, solved for m, ε or δ."""
