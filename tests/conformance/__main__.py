"""Check the rules, the import and the export against every conformance case (*.json.gz) under a folder."""

import argparse
import gc
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from tests.conformance.case import check_case, explain, load


def failure_of(path, best_runs_every):
    # A case is millions of small objects in no cycle, and collecting garbage would take a third of the time.
    gc.disable()
    try:
        check_case(load(path), best_runs_every)
    except Exception as error:
        return f"{path}: {explain(error)}"
    finally:
        gc.enable()
    return None


def main(arguments):
    parser = argparse.ArgumentParser("python -m tests.conformance", description=__doc__)
    parser.add_argument("corpus", type=Path, metavar="DIR")
    parser.add_argument("--best-runs-every", type=int, default=1, metavar="N", help="check one best run in N")
    options = parser.parse_args(arguments)
    paths = sorted(options.corpus.rglob("*.json.gz"))
    if not paths:
        print(f"There is no *.json.gz under {options.corpus}.", file=sys.stderr)
    failed = 0
    with ProcessPoolExecutor(max(1, min(len(paths), os.cpu_count() or 1))) as pool:
        for failure in filter(None, pool.map(partial(failure_of, best_runs_every=options.best_runs_every), paths)):
            print(failure, flush=True)
            failed += 1
    print(f"{len(paths) - failed} passed, {failed} failed")
    return 1 if failed or not paths else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
