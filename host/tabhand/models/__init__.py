"""The pretrained encoders and the weights that we trained."""

import os

# Our matrices are small, and a spinning BLAS pool would take the cores that the browser needs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
