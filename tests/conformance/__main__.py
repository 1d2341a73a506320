"""Check the rules, the import and the export against every conformance case (*.json.gz) under a folder."""

import argparse
import gc
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from mag18_cli.output import progress
from tests.conformance.case import check_case, explain, load


def failure_of(path):
    # A case is millions of small objects in no cycle, and collecting garbage would take a third of the time.
    gc.disable()
    try:
        check_case(load(path))
    except Exception as error:
        return f"{path}: {explain(error)}"
    finally:
        gc.enable()
    return None


def main(arguments):
    parser = argparse.ArgumentParser("python -m tests.conformance", description=__doc__)
    parser.add_argument("corpus", type=Path, metavar="DIR")
    options = parser.parse_args(arguments)
    paths = sorted(options.corpus.rglob("*.json.gz"))
    if not paths:
        print(f"There is no *.json.gz under {options.corpus}.", file=sys.stderr)
    failed = 0
    with ProcessPoolExecutor(max(1, min(len(paths), os.cpu_count() or 1))) as pool:
        failures = pool.map(failure_of, paths)
        with progress("Checking", len(paths)) as advance:
            for failure in failures:
                if failure:
                    failed += 1
                    print(failure, flush=True)
                advance()
    print(f"{len(paths) - failed} passed, {failed} failed")
    return 1 if failed or not paths else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
