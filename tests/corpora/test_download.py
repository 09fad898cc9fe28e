import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from missa import MissaError
from missa.corpora.download import Published, fetch

DIGEST = hashlib.sha256(b"right").hexdigest()


@pytest.fixture
def published(tmp_path, monkeypatch):
    monkeypatch.delenv("MISSA_DATA", raising=False)
    monkeypatch.setenv("MISSA_HOME", str(tmp_path / "home"))
    (tmp_path / "good").write_bytes(b"right")
    (tmp_path / "bad").write_bytes(b"rig")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield lambda *names: Published(
            "c/f.txt", DIGEST, tuple(f"http://127.0.0.1:{server.server_port}/{name}" for name in names)
        )
        server.shutdown()


def test_a_mirror_is_tried_and_the_file_is_kept(published):
    assert fetch(published("missing", "bad", "good")).read_bytes() == b"right"
    assert fetch(published("missing")).read_bytes() == b"right"


@pytest.mark.parametrize(("name", "cause"), [("bad", "SHA-256"), ("missing", "404")])
def test_a_failed_download_leaves_nothing(published, tmp_path, name, cause):
    with pytest.raises(MissaError, match=f"{cause}.*set MISSA_DATA"):
        fetch(published(name))
    assert [path for path in (tmp_path / "home").rglob("*") if path.is_file()] == []


def test_local_data_is_checked_too(published, tmp_path, monkeypatch):
    monkeypatch.setenv("MISSA_DATA", str(tmp_path))
    with pytest.raises(MissaError, match="is missing"):
        fetch(published("good"))
    (tmp_path / "c").mkdir()
    (tmp_path / "c/f.txt").write_bytes(b"edited")
    with pytest.raises(MissaError, match="not the published file"):
        fetch(published("good"))
