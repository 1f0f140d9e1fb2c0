"""Each folder that a release's snapshot kept still opens, and gives what it stored."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import sim
from tests.support import printed
from tests.test_released_folders import assert_holds

FOLDERS = sorted(path.parent for path in Path(__file__).parent.glob("*/folders/*/manifest.json"))


@pytest.mark.parametrize("kept", FOLDERS, ids=[f"{path.parents[1].name} {path.name}" for path in FOLDERS])
def test_a_released_folder_opens_exports_and_is_told(kept, tmp_path):
    results = sim.open(shutil.copytree(kept, tmp_path / kept.name))
    findings = json.loads((kept / "findings.json").read_bytes())
    assert_holds(json.loads(json.dumps(results.result.to_dict())), findings)
    assert f"seed {findings['seed']}" in printed(results.result)
    results.write_csv(tmp_path / "runs.csv")
    assert len(pd.read_csv(tmp_path / "runs.csv")) == results.runs.height > 0
