import gc
import os

from hypothesis import settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # tests run side by side
os.environ.setdefault("GD_MEMORY_MB", "4000")  # the test process holds far more than a server

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    """As on the server: or every full collection walks all of pandas, SciPy and Streamlit."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)
