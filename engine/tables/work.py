"""Reading as work that can be followed and dropped, and the ways in which it stops short."""

from collections.abc import Generator
from typing import TypeVar

from shatterlab.engine.data import MAX_COLUMNS, MAX_ROWS, MAX_VALUES
from shatterlab.engine.scene import Refusal

T = TypeVar("T")
Work = Generator[float, None, T]  # yields the share done


class Question(Refusal):
    """The table leaves something open. `advice` says how a scene's `setting` settles it."""

    def __init__(self, cause: str, setting: str, advice: str, cell: tuple[int, str] | None = None) -> None:
        super().__init__(cause)
        self.setting, self.advice = setting, advice
        self.cell = cell  # at fault: its place among the rows of data, and its column's name


def check_size(rows: int = 0, columns: int = 0, cells: int = 0) -> None:
    limits = {"rows": (rows, MAX_ROWS), "columns": (columns, MAX_COLUMNS), "cells": (cells, MAX_VALUES)}
    for noun, (size, limit) in limits.items():
        if size > limit:
            raise Refusal(f"has more than the limit of {limit:,} {noun}")


def within(work: Work[T], start: float, end: float) -> Work[T]:
    """Work that is one part of a larger one."""
    while True:
        try:
            share = next(work)
        except StopIteration as stop:
            value: T = stop.value
            return value
        yield start + share * (end - start)


def finish(work: Work[T]) -> T:
    while True:
        try:
            next(work)
        except StopIteration as stop:
            value: T = stop.value
            return value
