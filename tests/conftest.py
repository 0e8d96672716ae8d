import os
from pathlib import Path

import pytest
from hypothesis import settings

from gnn_viz.api.showing import free_port
from tools.driver import ROOT

SHARED = ROOT.parent / "shared"

settings.register_profile("quick", max_examples=30, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def no_real_downloads(tmp_path_factory):
    """An empty cache, and a mirror at a loopback port on which nothing listens."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GNN_VIZ_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("GNN_VIZ_MIRROR", f"http://127.0.0.1:{free_port()}")
        folder = Path(os.environ.get("GNN_VIZ_DATA") or SHARED / "datasets").resolve()
        patch.setenv("GNN_VIZ_DATA", str(folder))
        yield


@pytest.fixture(scope="session")
def datasets(no_real_downloads):
    folder = Path(os.environ["GNN_VIZ_DATA"])
    if not (folder / "cora").is_dir():
        pytest.skip("needs the public data sets, in GNN_VIZ_DATA or ../shared/datasets")
    return folder


@pytest.fixture(scope="session")
def user_files():
    folder = SHARED / "user-files"
    if not folder.is_dir():
        pytest.skip("needs the sample files in ../shared/user-files")
    return folder
