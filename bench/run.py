#!/usr/bin/env python3
"""Times ovdiff against other tools and at growing sizes, and prints the figures as Markdown."""

import argparse
import os
import tempfile
from pathlib import Path

import growth
import lockstep
import peers
from timing import Bench

PARTS = {"peers": peers.measure, "tables": growth.tables, "maqao": growth.maqao,
         "perf": growth.perf, "profilers": growth.profilers, "collections": growth.collections,
         "lockstep": lockstep.measure}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ovdiff", type=Path)
    parser.add_argument("probe", type=Path)
    parser.add_argument("--only", choices=list(PARTS), nargs="+", default=list(PARTS))
    parser.add_argument("--keep", type=Path, help="keep the inputs here, for the next time")
    parser.add_argument("--up-to", type=int, choices=growth.SCALES[1:], default=growth.SCALES[-1],
                        help="the largest scale of the growth tables")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = options.keep or Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        # perf keeps a cache of binaries there, which it and ovdiff both use.
        os.environ["HOME"] = str(work.resolve())
        scales = [scale for scale in growth.SCALES if scale <= options.up_to]
        bench = Bench(options.ovdiff.resolve(), options.probe.resolve(), work.resolve(), scales)
        for name in options.only:
            PARTS[name](bench)


if __name__ == "__main__":
    main()
