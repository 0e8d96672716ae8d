import hashlib
import ssl
from unittest.mock import Mock
from urllib.error import URLError

import pytest

import gnn_viz as gv
from gnn_viz.graphs.catalogue import download
from tests.helpers import mirror_of

CONTENT = bytes(range(256)) * 1000


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The one file of a made-up data set on a loopback mirror, and the requests made for it."""
    source = download.Source("toy", "a.bin", "", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())
    monkeypatch.setitem(download.SOURCES, "toy", [source])
    monkeypatch.setenv("GNN_VIZ_CACHE", str(tmp_path / "cache"))
    file = tmp_path / "mirror" / "toy" / "a.bin"
    file.parent.mkdir(parents=True)
    file.write_bytes(CONTENT)
    with mirror_of(tmp_path / "mirror") as (address, asked):
        monkeypatch.setenv("GNN_VIZ_MIRROR", address)
        yield file, asked


def test_downloads_once_with_progress(served):
    shares = []
    assert download.needs_download("toy")
    assert download.fetch("toy", shares.append) == download.fetch("toy") == {"a.bin": CONTENT}
    assert 0 < shares[0] < shares[-1] == 1
    assert served[1] == ["/toy/a.bin"]
    assert not download.needs_download("toy")


@pytest.mark.parametrize("content", [CONTENT[:-1], CONTENT * 2, b"<html>Sign in</html>"], ids=len)
def test_a_wrong_file_is_neither_used_nor_kept(served, content):
    served[0].write_bytes(content)
    with pytest.raises(gv.InputError, match="hash"):
        download.fetch("toy")
    assert download.needs_download("toy")


def test_a_damaged_cache_is_replaced(served):
    download.fetch("toy")
    (download.cache_folder() / "toy" / "a.bin").write_bytes(b"damaged")
    assert download.fetch("toy") == {"a.bin": CONTENT}


def test_the_data_folder_comes_before_any_download(served, monkeypatch):
    monkeypatch.setenv("GNN_VIZ_DATA", str(served[0].parent.parent))
    assert download.fetch("toy") == {"a.bin": CONTENT}
    assert served[1] == []


def test_offline_says_so(monkeypatch):
    monkeypatch.delenv("GNN_VIZ_DATA")
    with pytest.raises(gv.InputError, match="offline"):
        download.fetch("cora")


@pytest.mark.parametrize(("status", "advice"), [(404, "moved"), (429, "later"), (503, "later")])
def test_http_error_is_named(served, monkeypatch, tmp_path, status, advice):
    with mirror_of(tmp_path, status=status) as (address, _):
        monkeypatch.setenv("GNN_VIZ_MIRROR", address)
        with pytest.raises(gv.InputError, match=f"answered {status}.*{advice}") as raised:
            download.fetch("toy")
    assert "offline" not in str(raised.value)


def test_certificate_error_is_named(served, monkeypatch):
    error = ssl.SSLCertVerificationError()
    error.verify_message = "certificate has expired"
    monkeypatch.setattr(download, "urlopen", Mock(side_effect=URLError(error)))
    with pytest.raises(gv.InputError, match=r"not accepted \(certificate has expired"):
        download.fetch("toy")


def test_certifi_roots_are_trusted_where_the_system_has_none(monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing.pem"))
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))
    assert download.create_tls_context().get_ca_certs()
