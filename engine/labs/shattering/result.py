"""What every activity of the lab reports."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from fractions import Fraction
from typing import Any

from shatterlab.engine.families.dimension import Dimension, DimensionSearch
from shatterlab.engine.families.family import Proved
from shatterlab.engine.families.points import name
from shatterlab.engine.lab import Numbers, Result

from . import wording
from .labeling_table import ALL_PROOFS_UP_TO, LabelingTable, Verdict
from .scene import ShatteringScene

_ALL_SENTENCES_UP_TO = 10


@dataclass(frozen=True, eq=False)
class ShatteringResult(Result[ShatteringScene]):
    labelings: LabelingTable  # of the scene's points
    mask: int  # the one of them that the scene is about
    # The search for the dimension of a class that does not state it, which knows nothing of the scene's points.
    class_search: DimensionSearch | None = field(default=None, kw_only=True)

    @property
    def search(self) -> DimensionSearch | None:
        """That search, and whatever more the scene's own points show."""
        shattered = self.labelings.points.pick(self.labelings.largest_shattered)
        return self.class_search and self.class_search.including(shattered)

    @property
    def searching(self) -> bool:
        return bool(self.class_search and not self.class_search.finished)

    @property
    def dimension(self) -> Dimension:
        return search.dimension if (search := self.search) else self.labelings.family.dimension

    @property
    def labeling_tables(self) -> tuple[LabelingTable, ...]:
        """The work that a later run may reuse."""
        return (self.labelings,)

    @property
    def chosen(self) -> tuple[LabelingTable, int]:
        """The labeling that is reported, and the points that it labels."""
        return self.labelings, self.mask

    def pace(self, step: int) -> float:
        return 1.25

    def report(self) -> dict[str, Any]:
        labelings, family, n = self.labelings, self.labelings.family, len(self.labelings.points)
        owner, mask = self.chosen
        dimension, search, proofs = self.dimension, self.search, None
        if n <= ALL_PROOFS_UP_TO and labelings.realisability.progress == 1:
            proofs = [_proof(labelings, labelings.verdicts[mask]) for mask in labelings.masks.tolist()]
        return {
            "family": family.name,
            "n": n,
            "count": labelings.count,
            "total": labelings.total,
            "impossible": len(labelings.impossible),
            "undecided": labelings.undecided,
            "shattered": None if labelings.undecided and not len(labelings.impossible) else labelings.shattered,
            "vc_dimension": dimension.exact,
            "vc_at_least": None if dimension.infinite else dimension.at_least,
            "vc_at_most": dimension.at_most,
            "proved_by": search and search.method,
            "shattered_sets": search and [[list(map(float, point)) for point in each] for each in search.sets],
            "rademacher": None if labelings.rademacher is None else float(labelings.rademacher),
            "massart_bound": labelings.massart,
            "counts": list(labelings.counts[1:]),
            "growth": family.growth(n),
            "sauer_bound": dimension.sauer(n),
            "hypotheses": family.size,
            "log2_hypotheses": math.log2(family.size) if family.size else None,
            "largest_shattered": [name(i) for i in labelings.largest_shattered],
            "largest_shattered_size": len(labelings.largest_shattered),
            "argument": family.argument if isinstance(family, Proved) else search and search.argument,
            **_proof(owner, owner.verdicts[mask]),
            "labelings": [labelings.written(mask) for mask in labelings.realisable.tolist()],
            "proofs": proofs,
        }

    def quotable(self, step: int) -> dict[str, Any]:
        return {"shattered_labelings": 1 << len(self.labelings.largest_shattered)}

    def summary(self) -> list[str]:
        return [self.caption(self.opening_step).answer, *wording.findings(self.labelings, *self.chosen)]

    def numbers(self) -> Numbers:
        labelings, n = self.labelings, len(self.labelings.points)
        realisability, with_proofs = labelings.realisability, n <= _ALL_SENTENCES_UP_TO

        def rows() -> Iterator[list[object]]:
            verdicts = labelings.verdicts_on(labelings.masks.tolist()) if with_proofs else None
            for mask in labelings.masks.tolist():
                proof = [wording.sentence(verdicts[mask])] if verdicts else []
                labels = [1 if mask >> i & 1 else -1 for i in range(n)]
                realisable = "" if realisability.unsettled[mask] else int(realisability.possible[mask])
                yield [labelings.number(mask), *labels, realisable, *proof]

        header = ["labeling", *map(name, range(n)), "realisable"]
        return Numbers([*header, "proof"] if with_proofs else header, rows())


def _proof(labelings: LabelingTable, verdict: Verdict) -> dict[str, Any]:
    witness, found = verdict.witness, verdict.certificate
    return {
        "labeling": labelings.written(verdict.mask),
        "realisable": bool(witness) if witness or found else None,
        "verdict": wording.sentence(verdict),
        "witness": witness and {"shape": type(witness).__name__, "text": str(witness), **_exactly(asdict(witness))},
        "certificate": found and {
            "kind": found.kind,
            "positives": [name(i) for i in found.positives],
            "negatives": [name(i) for i in found.negatives],
            "claim": found.claim,
            "reason": found.reason,
            **({"conditions": {name(i): text for i, text in found.conditions}} if found.conditions else {}),
        },
    }  # fmt: skip


def _exactly(value: Any) -> Any:
    """Fractions as text, such as "7/2", since JSON's numbers would round them."""
    if isinstance(value, dict):
        return {key: _exactly(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return [_exactly(item) for item in value]
    if isinstance(value, Fraction):
        return int(value) if value.denominator == 1 else str(value)
    return value
