"""Sentences of a methods text that concern some of a run's models."""

from collections.abc import Iterator, Sequence

from workbench.registry import Configured
from workbench.wording import listed


def by_models(models: Sequence[Configured], clauses: Sequence[str]) -> Iterator[str]:
    """Yield each distinct clause as a sentence, which names its models unless it holds for all."""
    for clause in filter(None, dict.fromkeys(clauses)):
        titles = [model.title for model, said in zip(models, clauses, strict=True) if said == clause]
        if len(titles) == len(models):
            yield f"{clause[0].upper()}{clause[1:]}."
        else:
            yield f"For {listed(titles)}, {clause}."
