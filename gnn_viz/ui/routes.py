"""The addresses that the player uses: its own files, and its workspace.

Its requests bypass Streamlit's reruns, which would redraw the page ten times a second.
"""

import asyncio
import json
from collections.abc import Callable
from pathlib import Path

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from gnn_viz.errors import InputError
from gnn_viz.state.workspace import WORKSPACES
from gnn_viz.ui.requests import answer
from gnn_viz.views.assets import ASSETS
from gnn_viz.views.encoding import encode

MOST_REQUEST_BYTES = 1 << 20
LONGEST_TURN_SECONDS = 0.3
_PATIENT_WORK = asyncio.Lock()


def prefix() -> str:
    return "/".join(
        ["", *filter(None, [st.get_option("server.baseUrlPath").strip("/")]), "gnn-viz"]
    )


def routes() -> list[Route]:
    return [
        Route(f"{prefix()}/assets/{{name:path}}", _asset),
        Route(f"{prefix()}/workspace", _workspace, methods=["POST"]),
    ]


def _asset(request: Request) -> Response:
    path: Path | None = ASSETS.get(request.path_params["name"])
    if path is None:
        return Response(status_code=404)
    file = FileResponse(path, stat_result=path.stat(), headers={"Cache-Control": "no-cache"})
    if request.headers.get("If-None-Match") == file.headers["etag"]:
        return Response(status_code=304)
    return file


async def _workspace(request: Request) -> Response:
    workspace = WORKSPACES.get(request.headers.get("X-Workspace", ""))
    if workspace is None:
        return _refuse(410, "The server no longer has this page's work. Reload the page.")
    if not 0 < int(request.headers.get("Content-Length", 0)) <= MOST_REQUEST_BYTES:
        return _refuse(413, "The request is empty or too large.")
    asked = json.loads(await request.body())
    try:
        reply = await _in_turn(
            lambda: encode(answer(workspace, asked)), asked.get("patient", False)
        )
    except InputError as error:
        return _refuse(422, str(error))
    return Response(reply, media_type="application/json")


async def _in_turn(work: Callable[[], str], patient: bool) -> str:
    """Training and fetching ahead queue up, so that a click shares Python with only one of them."""
    if not patient:
        return await run_in_threadpool(work)
    async with _PATIENT_WORK:
        started = asyncio.ensure_future(run_in_threadpool(work))
        # One visitor's long epoch must not hold up the queue.
        await asyncio.wait([started], timeout=LONGEST_TURN_SECONDS)
    return await started


def _refuse(status: int, message: str) -> Response:
    return Response(encode({"error": message}), status, media_type="application/json")
