"""The record beside the model, in the terminal."""

from itertools import takewhile

from sim.scenario.metrics import terms_of


def short_name(metric: str) -> str:
    """A sum, with the beginning and the end that its terms share written once."""
    terms = [term.split(".") for term in terms_of(metric)]
    if len(terms) == 1:
        return metric
    head = _shared_start([term[:-1] for term in terms])
    tail = _shared_start([term[: len(head) : -1] for term in terms])[::-1]
    middles = [".".join(term[len(head) : len(term) - len(tail)]) for term in terms]
    if len(middles) > 3:
        middles[1:] = [f"{len(middles) - 1} more"]
    return ".".join([*head, f"({' + '.join(middles)})", *tail])


def _shared_start(paths: list[list[str]]) -> list[str]:
    return [keys[0] for keys in takewhile(lambda keys: len(set(keys)) == 1, zip(*paths, strict=False))]
