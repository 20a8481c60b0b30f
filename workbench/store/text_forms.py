"""How the values are saved that are stored as the text which spells them."""

from dataclasses import replace
from typing import Any

from workbench.data.notices import Notice
from workbench.notation.spec import Spec
from workbench.registry import ModelSpec
from workbench.registry.records import State


def take_notice(notice: Notice) -> State:
    return {
        "text": str(notice),
        "shareable": str(notice.shareable),
        "fixes": notice.fixes,
        "severity": int(notice.severity),
    }


def make_notice(cls: Any, state: State) -> Notice:
    return cls(**state)


def take_spec(spec: Spec) -> State:
    return {"text": str(spec)}


def make_spec(cls: Any, state: State) -> Spec:
    return cls.parse(state["text"])


def take_model_spec(model: ModelSpec) -> State:
    return {"text": str(model.spec), "typed": model.typed}


def make_model_spec(cls: Any, state: State) -> ModelSpec:
    return replace(cls.parse(state["text"]), typed=state["typed"])
