"""A folder's findings, as the result that its study returned."""

from dataclasses import is_dataclass, replace
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np

from sim.scenario.reading.files import Table
from sim.scenario.reading.overlays import parse_path
from sim.scenario.schema.scenario import Scenario
from sim.study.designs.points import Point
from sim.study.designs.study_files import as_asked
from sim.study.questions.advise import Advice
from sim.study.questions.balance import Balance
from sim.study.questions.branch import Branch
from sim.study.questions.builds import Builds
from sim.study.questions.compare import Comparison
from sim.study.questions.infer import Inference
from sim.study.questions.price import Pricing
from sim.study.questions.run import Batch
from sim.study.questions.sensitivity import Sensitivity
from sim.study.questions.sweep import Sweep
from sim.study.questions.tactics import Tactics
from sim.study.store.manifest import is_current, only_readable, recorded_scenario, restored
from sim.study.store.recorded import with_classes_of
from sim.study.store.results import Results
from sim.study.store.summing import batch_in_rows
from sim.values.errors import InputError
from sim.words import counted

_KINDS = {
    "run": Batch,
    "branch": Branch,
    "compare": Comparison,
    "sweep": Sweep,
    "balance": Balance,
    "price": Pricing,
    "builds": Builds,
    "sensitivity": Sensitivity,
    "tactics": Tactics,
    "infer": Inference,
    "advise": Advice,
}


def result_in(results: Results) -> Any:
    """An unfinished batch is summed up as far as it goes. No other study has an answer until its end."""
    question, held = results.manifest["question"], results._parts.runs_held
    if results.findings is not None:
        with results._reading_findings():
            return _marked(_rebuilt(_KINDS[question], _fields(results, results.findings)), results)
    if question == "run" and held:
        return _marked(batch_in_rows([results]), results)
    can_resume = results._can_fight or (results._unplugged and is_current(results.manifest))
    mend = "run its command again to resume it" if can_resume else only_readable(results.folder, results.manifest)
    raise InputError(
        f"{results.folder}: its {question} study is not finished, and holds {counted(held, 'run')}; {mend}"
    )


def _marked(result: Any, results: Results) -> Any:
    """Figures fight a batch again for its single battles. Where they cannot, they must read the folder instead."""
    if isinstance(result, Comparison):
        return replace(result, baseline=_marked(result.baseline, results))
    if isinstance(result, Branch):
        return replace(result, _folder=results.folder.absolute(), _origin=results._origin)
    if isinstance(result, Batch) and (results._unplugged or not is_current(results.manifest)):
        return replace(result, _folder=results.folder.absolute())
    return result


def _baseline(results: Results) -> Scenario:
    manifest = results.manifest
    if "baseline" in manifest:
        return recorded_scenario(results.folder, manifest, manifest["baseline"], results._plugins)
    # Rules version 1 kept only how the baseline amends the scenario.
    point = Point(**restored(manifest["inputs"]["points"][0], manifest))
    if not (point.set or point.rules):
        return results.scenario
    try:
        amended = point.applied_to(results.scenario)
    except InputError:
        return results.scenario
    return with_classes_of(results.scenario, amended, [*map(parse_path, point.set)])


def _fields(results: Results, findings: Table) -> Table:
    """Put back what `to_dict` leaves out or spells differently."""
    manifest, fields = results.manifest, findings | {"scenario": results.scenario}
    fields["_asked"] = as_asked(manifest["arguments"], manifest["inputs"])
    if manifest["question"] == "compare":
        baseline = _baseline(results)
        return {
            "doubt": None,
            **fields,
            "scenario": baseline,
            "baseline": findings["baseline"] | {"scenario": baseline},
        }
    if manifest["question"] == "sweep":
        return fields | {"points": [*map(_packed, fields["points"])]}
    return fields


def _packed(point: Table) -> Table:
    estimates = np.array([[*estimate.values()] for estimate in point["metrics"].values()])
    return point | {"_names": [*point["metrics"]], "_estimates": estimates}


def _rebuilt(kind: Any, value: Any) -> Any:
    """JSON's tables and lists, as the dataclasses and tuples that `kind` names."""
    origin, inner = get_origin(kind), get_args(kind)
    if isinstance(kind, type) and is_dataclass(kind):
        hints = _hints(kind)
        return kind(**{name: _rebuilt(hints[name], own) for name, own in value.items() if name in hints})
    if origin is dict:
        return {name: _rebuilt(inner[1], own) for name, own in value.items()}
    if origin is list:
        return [_rebuilt(inner[0], own) for own in value]
    if origin is UnionType and isinstance(value, dict | list):
        return _rebuilt(inner[0], value) if isinstance(value, dict) or get_origin(inner[0]) is list else tuple(value)
    return value


_hints = cache(get_type_hints)
