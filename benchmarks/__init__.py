"""Each module prints figures that docs/figures.md states: python -m benchmarks.NAME"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
