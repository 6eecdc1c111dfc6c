"""Gestures, as changes to a scene. A move at an earlier step of a game replaces all that came after."""

import re

import numpy as np

from shatterlab.engine.data import editing
from shatterlab.engine.data.source import PointsData
from shatterlab.engine.lab import stream
from shatterlab.engine.scene import Changes, Refusal
from shatterlab.engine.text.arithmetic import read_number
from shatterlab.engine.theory import mistakes as theory

from .experts import ExpertsRun
from .scene import OPENING, OPENING_VIEW, MistakesScene, Move
from .threshold_game import ThresholdGame


def opening_points(scene: MistakesScene) -> Changes:
    return {**scene.FRESH, "data": OPENING, "view": OPENING_VIEW, "offset": False}


def shuffled(scene: MistakesScene) -> Changes:
    """The same points, with the same noise, in another order. Each order leads to a new one."""
    changes = editing.add(scene, (), (), 1)  # which makes any data the scene's own points
    own = changes["data"]
    assert isinstance(own, PointsData)
    ids = np.array(changes["row_ids"] or range(len(own.labels)))
    order = stream(scene.seed, "shuffle", *ids[:20].tolist()).permutation(len(ids))
    order = np.roll(order, 1) if (np.diff(order) > 0).all() else order
    data = own.edit(points=own.points[order], labels=own.labels[order])
    return {**changes, "data": data, "row_ids": ids[order].tolist()}


def start_at(text: str) -> Changes:
    """From "(1, -0.5)", "1 -1/2" or, with decimal commas, "1; -0,5". Nothing, or a lone 0, is all zeros."""
    inner = text.rpartition("=")[2].strip()
    if bracketed := re.fullmatch(r"\(([^()]*)\)|\[(.*)\]", inner):
        inner = bracketed[1] or bracketed[2] or ""
    separator = next((mark for mark in ";," if mark in inner), None)
    try:
        weights = [float(read_number(part)) for part in inner.split(separator)]
    except Refusal as refusal:
        raise Refusal(f"First weights: {refusal}") from None
    return {"start": () if weights == [0] else weights}


def show_point(game: ThresholdGame, step: int, point: int, label: int) -> Changes:
    moves = (*game.moves[:step], (point, label))
    return {"adversary": "you", "moves": [Move(point=point, label=label) for point, label in moves]}


def give_label(run: ExpertsRun, step: int, label: int) -> Changes:
    return {"adversary": "you", "outcomes": (*run.labels[:step].tolist(), label)}


def tune(scene: MistakesScene) -> Changes:
    """Hedge's β for the scene's rounds."""
    return {"beta": round(theory.hedge_beta(scene.experts, scene.rounds), 3)}
