"""Which report tells of which result."""

from collections.abc import Callable, Iterable
from typing import Any

from sim.report.pieces import Piece
from sim.report.questions.advise import advice_report
from sim.report.questions.balance import balance_report
from sim.report.questions.branch import branch_report
from sim.report.questions.builds import builds_report
from sim.report.questions.compare import comparison_report
from sim.report.questions.infer import inference_report
from sim.report.questions.price import price_report
from sim.report.questions.run import batch_report
from sim.report.questions.sensitivity import sensitivity_report
from sim.report.questions.sweep import sweep_report
from sim.report.questions.tactics import tactics_report
from sim.report.questions.validate import validation_report

_REPORTS: dict[str, Callable[[Any], Iterable[Piece]]] = {
    "Advice": advice_report,
    "Balance": balance_report,
    "Batch": batch_report,
    "Branch": branch_report,
    "Builds": builds_report,
    "Comparison": comparison_report,
    "Inference": inference_report,
    "Pricing": price_report,
    "Sensitivity": sensitivity_report,
    "Sweep": sweep_report,
    "Tactics": tactics_report,
    "Validation": validation_report,
}


def report_on(result: Any) -> Iterable[Piece]:
    return _REPORTS[type(result).__name__](result)
