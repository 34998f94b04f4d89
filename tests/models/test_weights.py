"""Downloads, from a loopback mirror that serves a model's description and its files and nothing else."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from repl_plan.errors import UsageError
from repl_plan.models import built_in, weights

COMMIT = "a" * 40
WANTED = "config.json model.safetensors tokenizer.json tokenizer_config.json"
FILES = {name: name.encode() for name in (*WANTED.split(), "onnx/config.json", "log.json")}
FILES["model.safetensors"] = b"w" * 2_000_000
DESCRIPTION = {"id": "maker/tiny", "sha": COMMIT, "siblings": [{"rfilename": name} for name in FILES]}
PAGES = {"/api/models/maker/tiny": json.dumps(DESCRIPTION).encode()}
PAGES |= {f"/maker/tiny/resolve/main/{name}": body for name, body in FILES.items()}

# The client reads its endpoint when it is imported.
DOWNLOAD = """
import sys
from repl_plan.errors import ModelError
from repl_plan.models.weights import download
try:
    print(*sorted(file.name for file in download(sys.argv[1], print).iterdir()))
except ModelError as error:
    print(error)
"""


class Mirror(BaseHTTPRequestHandler):
    def do_HEAD(self):
        body = PAGES.get(self.path, b"")
        self.send_response(200 if body else 404)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(PAGES.get(self.path, b""))


@pytest.fixture
def mirror():
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def download(hub_id, mirror, home):
    env = os.environ | {"HF_ENDPOINT": f"http://127.0.0.1:{mirror.server_port}", "HF_HOME": str(home)}
    return subprocess.check_output([sys.executable, "-c", DOWNLOAD, hub_id], env=env, text=True).splitlines()


def test_only_the_wanted_files_are_fetched_and_they_outlast_the_network(mirror, tmp_path):
    first, *_, files = download("maker/tiny", mirror, tmp_path)
    assert (first, files) == ("downloading maker/tiny from Hugging Face: 2 MB", WANTED)
    mirror.shutdown()
    mirror.server_close()
    assert download("maker/tiny", mirror, tmp_path) == [files]


def test_an_unknown_model_is_named(mirror, tmp_path):
    first, *_ = download("maker/absent", mirror, tmp_path)
    assert first.startswith("cannot get maker/absent from Hugging Face: ")
    assert "404" in first


@pytest.mark.parametrize("missing", ["model.safetensors", "tokenizer.json"])
def test_a_download_that_broke_off_does_not_pass_for_a_model(mirror, tmp_path, monkeypatch, missing):
    def refuse(self, whole=Mirror.do_GET):
        return self.send_error(403) if self.path.endswith(missing) else whole(self)

    with monkeypatch.context() as patch:
        patch.setattr(Mirror, "do_GET", refuse)
        assert "cannot get maker/tiny" in " ".join(download("maker/tiny", mirror, tmp_path))
    assert download("maker/tiny", mirror, tmp_path)[-1] == WANTED


@pytest.mark.parametrize("is_damaged", [False, True])
def test_a_download_goes_on_where_it_stopped(mirror, tmp_path, monkeypatch, is_damaged):
    whole, ranges = FILES["model.safetensors"], []

    def serve_range(self, usual=Mirror.do_GET):
        if not self.path.endswith(".safetensors"):
            return usual(self)
        ranges.append(self.headers["Range"])
        rest = whole[int((ranges[-1] or "0").removeprefix("bytes=").removesuffix("-")) :]
        self.send_response(206 if ranges[-1] else 200)
        sent = rest if len(ranges) > 1 else (b"x" if is_damaged else b"w") * 1_000_000
        self.send_header("Content-Length", str(len(sent)))
        self.end_headers()
        return self.wfile.write(sent)

    monkeypatch.setattr(Mirror, "do_GET", serve_range)
    told = download("maker/tiny", mirror, tmp_path)[-1]
    assert told.startswith("cannot get maker/tiny from Hugging Face (the next run goes on after 1 MB): ")
    first, *_, last = download("maker/tiny", mirror, tmp_path)
    assert first == "downloading the rest of maker/tiny from Hugging Face: 1 MB"
    assert ranges == [None, "bytes=1000000-"]
    if is_damaged:
        assert "model.safetensors arrived damaged" in last
        download("maker/tiny", mirror, tmp_path)
    assert next(tmp_path.rglob("model.safetensors")).read_bytes() == whole


def test_a_part_that_can_never_be_finished_is_dropped(mirror, tmp_path):
    (blobs := tmp_path / "hub/models--maker--tiny/blobs").mkdir(parents=True)
    for digest in (hashlib.sha256(FILES["model.safetensors"]).hexdigest(), "0" * 64):
        (blobs / f"{digest}.partial").write_bytes(b"x" * 3_000_000)
    first, *_, files = download("maker/tiny", mirror, tmp_path)
    assert (first, files) == ("downloading maker/tiny from Hugging Face: 2 MB", WANTED)
    assert not list(blobs.glob("*.partial"))


CHOOSE = """
import shutil, sys, types, psutil
from repl_plan.models import built_in
from repl_plan.models.specs import load_model
psutil.virtual_memory = lambda: types.SimpleNamespace(total=float(sys.argv[1]))
shutil.disk_usage = lambda _: types.SimpleNamespace(free=float(sys.argv[2]))
built_in.DOWNLOAD_BYTES["maker/tiny"] = built_in.DOWNLOAD_BYTES[built_in.USUAL]
built_in.USUAL = "maker/tiny"
print(load_model("local", notify=print).name)
"""


def choose(mirror, home, memory=16e9, disk=9e9):
    env = os.environ | {"HF_ENDPOINT": f"http://127.0.0.1:{mirror.server_port}", "HF_HOME": str(home)}
    return subprocess.check_output([sys.executable, "-c", CHOOSE, str(memory), str(disk)], env=env, text=True)


@pytest.mark.parametrize(
    ("machine", "refused", "reason"),
    [
        ({"memory": 8e9}, None, "16 GB of memory"),
        ({"disk": 7e9}, None, "8.0 GB of free disk"),
        ({}, "/api/models/maker/tiny", "did not serve"),
        ({}, "/maker/tiny/resolve/main/model.safetensors", "did not serve"),
    ],
)
def test_the_smaller_model_stands_in_and_says_why(mirror, tmp_path, monkeypatch, machine, refused, reason):
    if refused:
        monkeypatch.delitem(PAGES, refused)
    notice, name = choose(mirror, tmp_path, **machine).splitlines()
    assert name == f"local:{built_in.SMALLER}"
    assert reason in notice


def test_the_usual_model_needs_no_hub_once_it_is_here(mirror, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    assert choose(mirror, tmp_path) == "local:maker/tiny\n"
    download("maker/tiny", mirror, tmp_path)
    mirror.shutdown()
    mirror.server_close()
    assert choose(mirror, tmp_path, disk=2e9) == "local:maker/tiny\n"
    weights.quantised_folder("maker/tiny").mkdir(parents=True)
    assert choose(mirror, tmp_path / "emptied", memory=8e9) == "local:maker/tiny\n"


def test_the_smaller_model_needs_no_hub_once_it_is_ready(mirror, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    asked = []
    monkeypatch.setattr(Mirror, "handle", lambda self: asked.append(self))
    weights.quantised_folder(built_in.SMALLER).mkdir(parents=True)
    notice, name = choose(mirror, tmp_path).splitlines()
    assert name == f"local:{built_in.SMALLER}"
    assert "--model local:maker/tiny gets the other" in notice
    assert not asked


def test_an_architecture_that_the_engine_lacks_is_refused_before_the_weights(tmp_path, monkeypatch):
    pytest.importorskip("mistralrs")
    config, asked = tmp_path / "config.json", []
    files = [SimpleNamespace(rfilename=name) for name in FILES]
    monkeypatch.setattr("huggingface_hub.model_info", lambda hub_id: SimpleNamespace(siblings=files))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda hub_id, name: asked.append(name) or config)
    config.write_text('{"architectures": ["GraniteForCausalLM"]}')
    with pytest.raises(UsageError, match=r"GraniteForCausalLM.*--model ollama:NAME"):
        weights.prepare("maker/tiny", tmp_path / "quantised", print)
    assert asked == ["config.json"]
    config.write_text('{"architectures": ["LlamaForCausalLM"]}')
    weights._check_architecture("maker/tiny", config)
