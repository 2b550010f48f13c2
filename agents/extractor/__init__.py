"""From bytes to records, to patterns, to ranked evidence."""

import os

# Nothing here multiplies matrices, so numpy need not start a thread for each core in every worker.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
