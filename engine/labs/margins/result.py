"""What the Margins lab knows about a scene, and how it reports it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from shatterlab.engine.lab import Caption, Numbers, Result

from . import geometry, wording
from .experiments import SweepPoint
from .findings import Findings
from .scene import MarginsScene

_SOLUTION_KEYS = (
    "weights", "offset", "offset_range", "margin", "support", "alphas", "support_share", "duality_gap", "past_kerb",
    "slack", "train_error",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class MarginsResult(Result[MarginsScene]):
    ESTIMATES = ("sweep", "means")

    findings: Findings

    @property
    def settled(self) -> bool:
        return self.findings.refits_done

    @property
    def steps(self) -> int:
        """The player lifts the points, or else leaves out each in turn."""
        return 1 if self.scene.lifts else len(self.findings.refits)

    @property
    def opening_step(self) -> int:
        return 1 if self.scene.lifts else 0

    def pace(self, step: int) -> float:
        """Slow while the boundary moves."""
        if self.scene.lifts:
            return 0.4
        support = len(self.findings.machine.support) if self.findings.machine else 0
        return max(0.7, support / 20) if step <= support + 1 else max(3, self.steps / 5)

    @cached_property
    def comparison(self) -> geometry.OtherLines | None:
        return geometry.compare(self.scene, self.findings)

    def caption(self, step: int) -> Caption:
        return wording.caption(self.scene, self.findings, step, self.comparison)

    def summary(self) -> list[str]:
        return wording.summary(self.scene, self.findings)

    def report(self) -> dict[str, Any]:
        findings, data, clash = self.findings, self.findings.data, self.findings.training.clash
        errors = findings.leave_one_out_errors
        failed = sorted(data.row_number(refit.row) for refit in findings.refits if refit.wrong)
        return {
            **data.report(),
            "status": findings.training.status,
            "reason": wording.outcome(self.scene, findings),
            **self._solution_report(),
            "clash": [data.row_number(row) for row in clash.rows.tolist()] if clash else None,
            "test_error": findings.test_error,
            "leave_one_out_errors": errors,
            "leave_one_out_rows": None if errors is None else failed,
            "sweep": [swept._asdict() for swept in findings.sweep],
            "means": findings.means._asdict() if findings.means else None,
        }

    def phase(self, step: int) -> str | None:
        if self.scene.lifts:
            return None
        return "mistake" if self.findings.refits[step - 1].wrong else "right"

    def quotable(self, step: int) -> dict[str, Any]:
        findings, machine = self.findings, self.findings.machine
        if machine is None:
            return {}
        return {
            "width": machine.margin and 2 * machine.margin,
            "turned_margin": (self.comparison.margin or 0) if self.comparison else None,
            "force_positive": float(machine.alphas[findings.data.y > 0].sum()),
            "force_negative": float(machine.alphas[findings.data.y < 0].sum()),
            "support_count": len(machine.support),
            "others": findings.data.rows - len(machine.support),
            "errors_so_far": findings.errors_until(0 if self.scene.lifts else step),
        }

    def numbers(self) -> Numbers:
        findings, data, machine = self.findings, self.findings.data, self.findings.machine
        if findings.sweep:
            return Numbers((self.scene.chart, *SweepPoint._fields[1:]), findings.sweep)
        if findings.samples:
            shares = findings.samples.rows.astype(object)
            shares[np.isnan(findings.samples.rows)] = None
            return Numbers(("support_share", "test_error"), shares.tolist())
        header = "row", "label", "alpha", "score", "score_left_out"
        if machine is None:
            return Numbers(header, [])
        alone = {refit.row: refit.machine.solution.scores.item(refit.row) for refit in findings.refits}
        columns = zip(data.y.tolist(), machine.alphas.tolist(), machine.solution.scores.tolist(), strict=True)
        return Numbers(header, [(data.row_number(row), *each, alone.get(row)) for row, each in enumerate(columns)])

    def _solution_report(self) -> dict[str, Any]:
        findings, data, machine = self.findings, self.findings.data, self.findings.machine
        if machine is None:
            return dict.fromkeys(_SOLUTION_KEYS)
        weights, solution = machine.weights, machine.solution
        return {
            "weights": None if weights is None else [_rounded(weight) for weight in weights.tolist()],
            "offset": _rounded(round(solution.offset + machine.shift, 12)),
            "offset_range": [_rounded(round(end + machine.shift, 12)) for end in solution.offsets],
            "margin": machine.margin and _rounded(machine.margin),
            "support": [data.row_number(row) for row in machine.support.tolist()],
            "alphas": [_rounded(alpha) for alpha in machine.alphas.tolist()],
            "support_share": len(machine.support) / data.rows,
            "duality_gap": solution.gap,
            "past_kerb": int((findings.slacks > 0).sum()),
            "slack": _rounded(float(findings.slacks.sum())),
            "train_error": float(findings.wrong.mean()),
        }


def _rounded(value: float) -> float:
    """Without the last digits, which are the arithmetic's and not the answer's."""
    return float(f"{value:.12g}") + 0.0
