"""scikit-learn, as its users call it."""

from typing import Any

from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from benchmarks.peers.folds import fold_numbers
from benchmarks.timing import Timing, timed
from workbench.api import Dataset
from workbench.data.matrix import to_matrix


def pipeline(estimator: Any, data: Dataset) -> Timing:
    """Time 10-fold cross-validation behind the usual imputer, scaler and one-hot encoder."""
    numeric = [column.name for column in data.schema.inputs if not column.labels]
    nominal = [column.name for column in data.schema.inputs if column.labels]
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    columns = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), numeric),
        (make_pipeline(SimpleImputer(strategy="most_frequent"), one_hot), nominal),
    )
    model = make_pipeline(columns, clone(estimator))
    folds = PredefinedSplit(fold_numbers(data))
    X = data.frame[numeric + nominal]
    y = to_matrix(data, []).y
    return timed(lambda: balanced_accuracy_score(y, cross_val_predict(model, X, y, cv=folds)))
