"""What every neural network must do."""

from concurrent.futures import ThreadPoolExecutor
from threading import Timer

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator

from workbench.engine import StopFlag
from workbench.errors import Stopped


def rows(count, classes=2):
    X = np.random.default_rng(1).normal(size=(count, 3))
    return X, X[:, :classes].argmax(axis=1)


class NetworkContract:
    """A subclass supplies the fixture `network`."""

    @pytest.mark.filterwarnings("ignore::UserWarning")
    def test_scikit_learn_conventions(self, network):
        check_estimator(network)

    def test_a_seed_gives_the_same_weights_on_any_thread(self, network):
        def weights(seed):
            return clone(network).set_params(random_state=seed).fit(*rows(90)).weights_.tobytes()

        with ThreadPoolExecutor(3) as pool:
            first, other, again = pool.map(weights, [1, 2, 1])
        assert weights(1) == first == again != other

    def test_stop_ends_a_fit_of_hours(self, network):
        stop = StopFlag()
        Timer(0.05, stop.set).start()
        with pytest.raises(Stopped):
            network.set_params(epochs=100_000).fit(*rows(300_000), stop=stop)

    def test_the_fitted_state_is_plain_and_checked(self, network):
        X, y = rows(30)
        state = [value for name, value in vars(network.fit(X, y)).items() if name.endswith("_")]
        assert {type(value) for value in state} == {np.ndarray, int}
        network.weights_ = network.weights_[:-1]
        with pytest.raises(ValueError):
            network.predict(X)
