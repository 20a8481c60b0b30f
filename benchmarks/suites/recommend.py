"""A recommendation beside cross-validating every classifier that it ranks, on 1,000 rows."""

from benchmarks.bench import Bench
from benchmarks.markdown import table, verdict
from workbench.api import compare, open_table, recommend
from workbench.data.sampling import sampled


def run(bench: Bench) -> str:
    rows = []
    for name in ("credit-german", "page-blocks", "banknote"):
        data = sampled(open_table(bench.folder / "corpus" / f"{name}.arff"), 1_000)
        runs = [recommend(data, registry=bench.registry) for _ in range(3)]
        ours = min(runs, key=lambda result: result.seconds)
        everything = compare([data], list(ours.ranking.index), registry=bench.registry).seconds
        share = ours.seconds / everything
        cells = {
            "Table": name,
            "Recommending": f"{ours.seconds:.2f} s",
            "Cross-validating all": f"{everything:.1f} s",
        }
        rows.append(cells | {"Share": f"{share:.1%}", "Target": f"10%: {verdict(share < 0.1)}"})
    return table(rows)
