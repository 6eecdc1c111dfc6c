"""What the Forests lab knows, and where its player stands."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np

from shatterlab.engine.data.dataset import Dataset
from shatterlab.engine.lab import Bools, Caption, Floats, Ints, Numbers, Result
from shatterlab.engine.learners import forest
from shatterlab.engine.learners.decision_tree import Tree

from . import wording
from .ensemble import Ensemble
from .scene import LEARNERS, ForestsScene

Phase = Literal["points", "sample", "splits", "vote"]
PHASES: tuple[Phase, ...] = ("sample", "splits", "vote")


class Moment(NamedTuple):
    tree: int  # from 1; 0 before the first
    phase: Phase

    @property
    def voters(self) -> int:
        return self.tree if self.phase in ("vote", "points") else self.tree - 1


@dataclass(frozen=True, eq=False)
class ForestsResult(Result[ForestsScene]):
    data: Dataset
    ensembles: dict[Hashable, Ensemble]  # each may hold more members than the scene asks for
    keys: dict[str, Hashable]  # "main", and in a comparison the LEARNERS

    def ensemble(self, name: str = "main") -> Ensemble:
        return self.ensembles[self.keys[name]]

    @cached_property
    def recipe(self) -> forest.Recipe:
        return self.scene.recipes(self.data.width)["main"]

    @property
    def method(self) -> str:
        if self.recipe.offered < self.data.width:
            return "random forest"
        return "bagging" if self.scene.bootstrap else "no bootstrap"

    @property
    def comparing(self) -> bool:
        return self.scene.show == "compare"

    @cached_property
    def grown(self) -> int:
        """How many trees can be shown."""
        growing = (self.ensemble(name) for name in self.keys if name != "tree" or not self.ensemble(name).members)
        return min([self.scene.trees, *(len(each.members) for each in growing if not each.ended)])

    @property
    def slow(self) -> int:
        """How many trees take three steps."""
        return 0 if self.comparing else min(self.scene.slow_trees, self.scene.trees)

    @property
    def steps(self) -> int:
        """Before any tree is grown, the first sample can already be shown."""
        return self.step_of(self.grown) or int(self.data.rows > 0 and self.slow > 0)

    def step_of(self, trees: int) -> int:
        """The step at which this many trees have voted."""
        return trees + 2 * min(trees, self.slow)

    def moment(self, step: int) -> Moment:
        if step <= 0:
            return Moment(0, "points")
        if step > 3 * self.slow:
            return Moment(step - 2 * self.slow, "vote")
        return Moment((step + 2) // 3, PHASES[(step - 1) % 3])

    def pace(self, step: int) -> float:
        tree, phase = self.moment(step)
        if tree <= self.slow:
            return {"sample": 0.5, "splits": 0.4}.get(phase, 0.8)
        return min(1.5 + 0.35 * (tree - self.slow), max(10, self.scene.trees / 10))

    def tree(self, number: int) -> Tree:
        """Trees are numbered from 1, here and below."""
        tree = self.ensemble().members[number - 1].tree
        assert tree
        return tree

    def members(self, trees: int, name: str) -> int:
        """How many members a learner has when the forest has `trees`."""
        return min(1 if name == "tree" else trees, trees, len(self.ensemble(name).members))

    def score(self, trees: int, name: str = "main") -> forest.Score | None:
        members = self.members(trees, name)
        return self.ensemble(name).members[members - 1].score if members else None

    def curve(self, field: str, name: str = "main") -> Floats:
        """A field of the score against the number of members, with NaN where it is unknown."""
        return self.ensemble(name).scores[: self.members(self.grown, name), forest.Score._fields.index(field)]

    def counts(self, number: int, share: float = 1) -> Ints:
        """How often each row is in a tree's sample, once this share of it has been drawn."""
        drawn = _drawn(self.recipe, number - 1, self.data.rows)
        return np.bincount(drawn[: round(share * len(drawn))], minlength=len(drawn))

    def says(self, number: int) -> Bools:
        """Where a tree says +1 among the training rows."""
        bits = self.ensemble().members[number - 1].says
        assert bits is not None
        return np.unpackbits(bits, count=self.data.rows).view(bool)

    def votes_for(self, row: int, trees: int) -> int:
        """How many of the first trees say +1 on a training row."""
        said = (member.says for member in self.ensemble().members[:trees] if member.says is not None)
        return sum(int(bits[row >> 3]) >> (7 - (row & 7)) & 1 for bits in said)

    def offered_to(self, number: int, node: int) -> list[int]:
        offers = self.tree(number).offers
        return list(range(self.data.width)) if offers is None else offers.to(node)

    def caption(self, step: int) -> Caption:
        return wording.caption(self, step)

    def summary(self) -> list[str]:
        return wording.summary(self)

    def report(self) -> dict[str, Any]:
        data, score, first = self.data, self.score(self.grown), self.score(1)
        measured = ("train_error", "test_error", "oob_error", "tree_error", "agreement", "oob_share")
        sampled = self.scene.bootstrap and data.rows > 0
        report = {
            **data.report(),
            "method": self.method,
            "trees": self.grown,
            "features_offered": self.recipe.offered,
            **{name: getattr(score, name, None) for name in measured},
            "oob_rows": score.oob_rows if score else 0,
            "oob_share_exact": forest.out_of_bag_chance(data.rows) if sampled else None,
            "first_tree": first and {
                "out_of_bag": first.own_out_of_bag, "splits": self.tree(1).splits, "error": first.own_error,
            },
        }  # fmt: skip
        if self.comparing:
            compared = ("train_error", "test_error", "oob_error", "tree_error", "agreement")
            report["comparison"] = {
                name: {"members": self.members(self.grown, name)}
                | {field: getattr(self.score(self.grown, name), field, None) for field in compared}
                for name in LEARNERS
            }
        return report

    def numbers(self) -> Numbers:
        sizes = range(1, self.grown + 1)
        if self.comparing:
            pairs = [(name, field) for name in LEARNERS for field in ("train_error", "test_error")]
            rows = ([n, *(getattr(self.score(n, name), field, None) for name, field in pairs)] for n in sizes)
            return Numbers(["members", *map("_".join, pairs)], rows)
        scores = (member.score for member in self.ensemble().members)
        return Numbers(["trees", *forest.Score._fields], ([n, *score] for n, score in zip(sizes, scores, strict=False)))


@lru_cache(maxsize=4)
def _drawn(recipe: forest.Recipe, tree: int, rows: int) -> Ints:
    return recipe.draw(tree, rows)[0]
