"""Users' tables: from bytes, to rows, to columns, to labelled points.

`formats` and `delimited` make a `Grid` of text. `layout` finds the header and the data in it, and `table` reads the
columns. `choices` picks the label and the features, and `points` applies them.
"""
