"""What a report on a stored study has to leave out."""

from collections.abc import Iterator

from sim.study.store.manifest import afresh_command, is_current, other_rules
from sim.study.store.results import Results
from sim.words import counted


def gaps_in(results: Results) -> Iterator[str]:
    """Each says what is missing, and why."""
    manifest = results.manifest
    if results.findings is None:
        held = counted(results._parts.runs_held, "run")
        yield f"This study is not finished. The report is on the {held} held so far."
    for gap in results._gaps:
        yield gap + " The findings are those of them all." * (gap in results._losses and results.findings is not None)
    if manifest["shard"]:
        yield "This is one slice of a study. Merge the slices for the whole."
    if results._unplugged and is_current(manifest):
        yield (
            "The report leaves out what needs a replay or a new battle, such as who hit whom. "
            f"These battles were fought {results._unplugged}."
        )
    elif not results._can_fight:
        why = "with figures that have since changed" if is_current(manifest) else f"under {other_rules(manifest)}"
        yield (
            f"These battles were fought {why}, so none can be replayed. The report leaves out what needs a replay "
            "or a new battle, such as who hit whom. "
            f"To run the study afresh: `{afresh_command(results.folder, manifest)}`"
        )
    if manifest["question"] == "compare" and "baseline" not in manifest:
        rules = manifest["inputs"]["points"][0]["rules"]
        if rules and rules not in manifest["rulesets"]:
            yield f"The folder kept only the name of the ruleset {rules}. The inputs list its keys as they are now."
