"""What testcontainers really sends, to a mock of the Docker Engine API on loopback. No container runs."""

import json
import struct
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import urlsplit

import pytest
from testcontainers.core.config import testcontainers_config

from tests.servers import in_docker
from tests.servers.distributions import VERSIONS
from tests.servers.in_docker import DockerServer, docker_runs
from tests.servers.launch import running
from tests.servers.server import free_port


class MockEngine(BaseHTTPRequestHandler):
    def answer(self):
        path = urlsplit(self.path).path.removeprefix("/v1.47")
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        if self.command != "GET":
            self.server.changes.append((f"{self.command} {path}", body and json.loads(body)))
        state = {"Id": "c1", "ApiVersion": "1.47", "State": {"Status": self.server.status}, "Config": {"Tty": False}}
        log = struct.pack(">BxxxL", 1, 9) + b"no memory"
        self.send_response(200)
        self.end_headers()
        self.wfile.write({"/_ping": b"OK", "/containers/c1/logs": log}.get(path, json.dumps(state).encode()))

    do_GET = do_POST = do_DELETE = answer

    def log_message(self, *_):
        pass


@pytest.fixture
def engine(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), MockEngine) as mock:
        mock.changes, mock.status = [], "running"
        monkeypatch.setenv("DOCKER_HOST", f"tcp://127.0.0.1:{mock.server_port}")
        for name in ("DOCKER_TLS_VERIFY", "DOCKER_CERT_PATH"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setattr(testcontainers_config, "tc_properties", {})  # which would beat DOCKER_HOST
        monkeypatch.setattr(in_docker, "inside_container", lambda: False)
        threading.Thread(target=mock.serve_forever, args=(0.01,), daemon=True).start()
        yield mock
        mock.shutdown()


@pytest.mark.parametrize(
    ("kind", "image", "no_security"),
    [
        ("elasticsearch-9", "elasticsearch", "xpack.security.enabled=false"),
        ("opensearch-3", "opensearchproject/opensearch", "DISABLE_SECURITY_PLUGIN=true"),
    ],
)
def test_one_container_is_run_on_loopback_and_removed(engine, monkeypatch, kind, image, no_security):
    monkeypatch.setattr(DockerServer, "call", lambda *_: {"status": "green"})
    with running(DockerServer(kind)) as started:
        started.restart()
    assert [request for request, _ in engine.changes] == [
        "POST /containers/create",
        "POST /containers/c1/start",
        "POST /containers/c1/restart",
        "DELETE /containers/c1",
    ]
    created = engine.changes[0][1]
    assert created["Image"] == f"{image}:{VERSIONS[kind]}"
    assert {"discovery.type=single-node", no_security} <= set(created["Env"])
    assert created["HostConfig"]["PortBindings"] == {
        "9200/tcp": [{"HostIp": "127.0.0.1", "HostPort": str(started.port)}]
    }


def test_a_container_that_dies_shows_its_log_and_is_removed(engine):
    engine.status = "exited"
    with pytest.raises(RuntimeError, match="no memory"), running(DockerServer("elasticsearch-9")):
        pass
    assert engine.changes[-1][0] == "DELETE /containers/c1"


def test_docker_is_used_only_where_it_answers(engine, monkeypatch):
    assert docker_runs()
    monkeypatch.setenv("DOCKER_HOST", f"tcp://127.0.0.1:{free_port()}")
    assert not docker_runs()


def test_docker_is_not_used_where_its_loopback_is_another(engine, monkeypatch):
    monkeypatch.setattr(in_docker, "inside_container", lambda: True)
    assert not docker_runs()
