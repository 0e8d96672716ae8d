"""The server's housekeeping: torch's one-off costs, and the memory of visitors who have left."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import torch
from streamlit import runtime

from gnn_viz.api.functions import load, train

SECONDS_BETWEEN_COLLECTIONS = 20


@asynccontextmanager
async def housekeeping(_: object) -> AsyncIterator[None]:
    # Visitors are threads already, and up to Cora's size a second core adds nothing.
    torch.set_num_threads(1)
    # The libraries' millions of objects stay for good; set aside, they cost a collection nothing.
    gc.freeze()
    chores = asyncio.create_task(_keep_house())
    yield
    chores.cancel()


async def _keep_house() -> None:
    # The first backward pass has one-off costs: pay them while the gallery is being looked at.
    await asyncio.to_thread(train, load("lecture"), epochs=1, progress=False)
    while True:
        await asyncio.sleep(SECONDS_BETWEEN_COLLECTIONS)
        # Streamlit lets go of expired visitors only when another leaves, and has no public way.
        sessions: Any = runtime.get_instance()._session_mgr
        sessions._session_storage._cache.expire()
        # Its own collection after every rerun is turned off, in config.toml.
        gc.collect()
