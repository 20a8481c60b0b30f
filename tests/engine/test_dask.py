"""The Dask engine against a real scheduler and worker processes."""

import socket
import threading
from dataclasses import replace
from functools import partial

import dask
import numpy as np
import pytest
from distributed import Client

from clusters import LocalCluster, die_once, process_id, thread_limits, tls_settings, until, wait_for_stop
from tables import answer, patients, refusal, saved, table
from workbench.analyses.classify.request import Classify
from workbench.analyses.cluster.request import Cluster
from workbench.data.source import Source
from workbench.engine import Control, Task, connection, make_engine
from workbench.errors import Refusal, Stopped
from workbench.evaluation.validation import Validation
from workbench.registry import Classifier, ModelSpec, Registry


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with LocalCluster(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster.start(workers=2)


@pytest.fixture
def engine(running):
    running.staff(2)
    return make_engine(scheduler=running.address)


@pytest.fixture
def control():
    """Stops a run that hangs."""
    control = Control()
    timer = threading.Timer(90, control.stop.set)
    timer.start()
    yield control
    timer.cancel()


def assert_emptied(cluster):
    with cluster.client() as client:
        until(lambda: not client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)))
        until(lambda: not any(client.run(lambda dask_worker: len(dask_worker.data)).values()))


def test_scores_are_those_of_threads(engine, control):
    data, registry = table(patients()), Registry.discover()
    texts = ["logistic:steps=[smote]", "knn:tune=grid(k=[1,5])", "stack:members=[lda,naive-bayes]"]
    analysis = Classify(Source.of(data), tuple(map(ModelSpec.parse, texts)), ("pca",), 1, Validation(folds=3))
    far = analysis.run(registry, data, engine, control)
    for workers in (1, 2):
        near = analysis.run(registry, data, make_engine(workers))
        for ours, theirs in zip(near.models, far.models, strict=True):
            assert theirs.error is None
            assert np.array_equal(
                ours.scores.prediction.probabilities, theirs.scores.prediction.probabilities
            )
            assert ours.details == theirs.details


def test_clusters_come_back_with_our_own_plugin(engine, control):
    data, registry = table(patients()), Registry.discover()
    analysis = Cluster(Source.of(data), (ModelSpec.parse("k-means:k=3"),), ("scale",))
    (near,), (far,) = (analysis.run(registry, data, own, control).models for own in (None, engine))
    assert np.array_equal(near.partition.labels, far.partition.labels)
    assert far.configured.plugin is near.configured.plugin


def test_the_command(engine, capsys, tmp_path):
    words = ["classify", saved(patients(), tmp_path / "p.csv"), "-m", "lda", "--folds", 3]
    assert (
        answer(capsys, *words, "--scheduler", engine.address)["results"] == answer(capsys, *words)["results"]
    )


def test_numeric_libraries_get_one_thread(engine, control):
    assert dict(engine.run([Task(thread_limits, None)], control)) == {0: {1}}


def test_each_table_is_sent_once_to_both_workers_and_then_dropped(running, engine, control, monkeypatch):
    sent, send = [], Client._send_to_scheduler

    def record(client, message):
        if message["op"] == "update-graph":
            sent.extend(bytes(frame) for part in message.values() for frame in getattr(part, "frames", ()))
        send(client, message)

    monkeypatch.setattr(Client, "_send_to_scheduler", record)
    tables = ["the first table", "the second table"]
    done = dict(engine.run([Task(process_id, own) for own in tables * 30], control))
    assert sorted(done) == list(range(60))
    assert len(set(done.values())) == 2
    assert [b"".join(sent).count(own.encode()) for own in tables] == [1, 1]
    assert_emptied(running)


def test_stop_ends_running_tasks_and_cancels_the_rest(running, engine, control, tmp_path):
    def press():
        until((tmp_path / "started").exists)
        control.stop.set()

    threading.Thread(target=press).start()
    with pytest.raises(Stopped):
        list(engine.run([Task(wait_for_stop, tmp_path)] * 20, control))
    until((tmp_path / "stopped").exists)
    assert_emptied(running)


@pytest.mark.parametrize(
    ("change", "message"),
    [({"id": "mine"}, "has no classifier 'mine'"), ({"version": 99}, "this machine has 99")],
)
def test_a_worker_must_have_the_same_plugin(engine, control, change, message):
    plugin = replace(Registry.discover().baseline(Classifier).plugin, **change)
    with pytest.raises(Refusal, match=message):
        list(engine.run([Task(partial(print, plugin), None)], control))


def test_a_worker_must_have_the_same_program(engine, control, monkeypatch):
    monkeypatch.setattr(connection, "__version__", "99")
    with pytest.raises(Refusal, match="of this program, and this machine has 99"):
        list(engine.run([Task(process_id, None)], control))


def test_a_killed_worker_costs_no_result(engine, control, tmp_path):
    tasks = [Task(process_id, "table")] * 40
    tasks[20] = Task(partial(die_once, tmp_path / "died"), "table")
    tasks[0] = Task(partial(die_once, tmp_path / "died"), "a table that only one worker has")
    done = dict(engine.run(tasks, control))
    assert (tmp_path / "died").exists()
    assert sorted(done) == list(range(40))
    assert (done[0], done[20]) == (tasks[0].table, "table")


def test_tls_and_then_losing_the_scheduler(tmp_path, control, monkeypatch):
    monkeypatch.setattr(connection, "SILENT_SECONDS", 3)
    settings = tls_settings(tmp_path)
    with LocalCluster(tmp_path, settings, "tls") as cluster:
        with dask.config.set({name[5:].lower().replace("__", "."): path for name, path in settings.items()}):
            engine = make_engine(scheduler=cluster.start(workers=1).address)
            assert engine.address.startswith("tls://")
            results = engine.run([Task(process_id, None)] * 500, control)
            assert next(results)[1] == cluster.processes[1].pid
            cluster.scheduler.kill()
            with pytest.raises(Refusal, match="was lost"):
                list(results)
        with pytest.raises(Refusal, match="TLS certificates"):
            list(engine.run([Task(process_id, None)], control))


def test_a_scheduler_without_workers(tmp_path, control, monkeypatch):
    monkeypatch.setattr(connection, "NO_WORKERS_SECONDS", 0.3)
    with LocalCluster(tmp_path) as cluster, pytest.raises(Refusal, match="has no workers"):
        list(make_engine(scheduler=cluster.start(workers=0).address).run([Task(process_id, None)], control))


def test_an_unreachable_scheduler(capsys, tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "CONNECT_SECONDS", 0.5)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
    path = saved(patients(), tmp_path / "p.csv")
    assert f"{address} cannot be reached" in refusal(
        capsys, "cluster", path, "-m", "k-means", "--scheduler", address
    )


def test_a_comparison_is_the_same_on_one_thread_two_and_the_cluster(running, capsys, tmp_path):
    running.staff(2)
    files = [saved(patients(50, seed), tmp_path / f"t{seed}.csv") for seed in range(3)]
    words = [
        "compare",
        *files,
        "-m",
        "lda",
        "-m",
        "svm",
        "-m",
        "knn:rule=balanced",
        "--metric",
        "auc",
        "--folds",
        3,
    ]
    engines = (["--workers", 1], ["--workers", 2], ["--scheduler", running.address])
    one, two, far = (answer(capsys, *words, *engine)["scores"] for engine in engines)
    assert one == two == far
