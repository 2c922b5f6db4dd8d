"""Times one native peer: python_peers.py TASK FOLDER SETTINGS. Arrays come and go as .npy files."""

import json
import re
import sys
import time
import warnings
from importlib.metadata import version
from pathlib import Path

import numpy as np

import python_jobs

warnings.simplefilter("ignore")
task, folder = sys.argv[1], Path(sys.argv[2])
given = json.loads(sys.argv[3])
given |= {path.stem: np.load(path) for path in folder.glob("*.npy")}


def timed(package, run, most_runs=15):
    times = []
    while not times or (sum(times) < 1500 and len(times) < most_runs):
        start = time.perf_counter()
        result = run()
        times.append(1000 * (time.perf_counter() - start))
    return {"ms": min(times), "version": f"{package} {version(package)}"}, result


if task == "calls":
    from python_calls import calls

    only = re.compile(given.pop("only"), re.IGNORECASE)
    chosen = {name: peer for name, peer in calls(**given).items() if only.search(name)}
    answer = {"calls": [{"name": name} | timed(*peer)[0] for name, peer in chosen.items()]}
else:
    runs = 1 if given.pop("once", False) else 15
    answer, arrays = timed(*getattr(python_jobs, task)(**given), runs)
    for name, array in arrays.items():
        np.save(folder / f"result-{name}.npy", np.ascontiguousarray(array, dtype=float))
print(json.dumps(answer))
