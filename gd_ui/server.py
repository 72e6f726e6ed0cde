"""What the server does before its first visitor, and between visits."""

import asyncio
import gc
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from threadpoolctl import threadpool_limits

from gd_ui import static_files, streamlit_internals
from gd_ui.layout.site_map import views
from gd_ui.session import absent_visitors, memory


def prepare() -> None:
    streamlit_internals.keep_uploads_off_the_disk()
    streamlit_internals.never_look_up_own_address()
    streamlit_internals.keep_every_disconnected_session()
    # Compressing lets go of the interpreter, so it holds nothing up.
    threading.Thread(target=lambda: static_files.plotly().compressed, daemon=True).start()
    views()
    memory.keep_the_allocator_lean()
    # The matrices are small, and on a busy host BLAS threads only wait for one another.
    threadpool_limits(1)
    # Otherwise every full collection walks all of pandas, SciPy and Streamlit again.
    gc.collect()
    gc.freeze()


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    sweeping = asyncio.create_task(absent_visitors.sweep_for_ever())
    yield
    sweeping.cancel()
