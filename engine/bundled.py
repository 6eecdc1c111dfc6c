"""The lessons and example scenes that come with the app."""

import json
from pathlib import Path
from typing import NamedTuple

from .labs import LABS
from .resources import RESOURCES


class Listing(NamedTuple):
    path: Path
    title: str
    about: str


def lessons() -> list[Listing]:
    """In the labs' order. Their scenes are not read, so no lab is imported."""
    paths = (RESOURCES / "lessons" / f"{lab.name}.lesson" for lab in LABS)
    listings = []
    for path in paths:
        fields = json.loads(path.read_bytes())
        contents = "\n".join(f"{number}. {step['title']}" for number, step in enumerate(fields["steps"], 1))
        listings.append(Listing(path, fields["lesson"], f"{fields['about']}\n\n{contents}"))
    return listings


def examples(lab: str) -> list[Listing]:
    """`about` is the mistaken belief that an example refutes, if any."""
    folder = RESOURCES / "examples"
    index = json.loads((folder / f"{lab}.index.json").read_bytes())
    return [Listing(folder / entry["file"], entry["title"], entry["refutes"] or "") for entry in index]
