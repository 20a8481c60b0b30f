import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from workbench.api import Refusal, Registry
from workbench.notation.spec import Spec
from workbench.registry import ModelSpec

texts = st.text(" \n\\\"',:=()[]aé1", max_size=8)
values = st.recursive(texts, lambda inner: st.lists(inner, max_size=3).map(tuple), max_leaves=5)
specs = st.builds(Spec, st.just("some-id"), st.dictionaries(st.sampled_from(["k", "C", "a_b"]), values))


@given(specs)
@example(Spec("x", {"k": "a(b,c)", "C": ("", "[", "weight (kg", " it's ")}))
def test_spec_reads_back(spec):
    assert Spec.parse(str(spec)) == Spec.parse(spec.nested) == spec


@given(specs, st.lists(specs, max_size=3).map(tuple))
def test_model_with_steps_reads_back(algorithm, steps):
    model = ModelSpec(algorithm, steps)
    assert ModelSpec.parse(str(model)) == model


def test_settings_take_their_declared_types_and_defaults():
    model = Registry.discover().configure(
        "classifier", "SVM: c=10, kernel=Poly, steps=[select(k=3,by=extra-trees(trees=7))]"
    )
    assert model.settings == {"kernel": "poly", "C": 10, "gamma": None, "degree": 3, "balanced": False}
    assert model.steps[0].settings["by"].settings == {"trees": 7}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "not of the form"),
        ("svn", "Did you mean 'svm'"),
        ("svm:kernal=rbf", "Did you mean 'kernel'"),
        ("svm:C=nan", "must be a number"),
        ("knn:k=2.5", "whole number"),
        ("knn:k=[1,2]", "whole number"),
        ("knn:k=1,k=2", "twice"),
        ("knn:k='1", "quote is not closed"),
        ("knn:steps=[scale", "not closed"),
        ("knn:k=" + "[" * 50, "too deeply"),
        ("knn:steps=[select(by=luck)]", "no ranker 'luck'"),
    ],
)
def test_faulty_spec_is_refused_with_its_cause(text, said):
    with pytest.raises(Refusal, match=said):
        Registry.discover().configure("classifier", text)
