"""A server in a Docker container."""

import docker

from tests.servers.distributions import VERSIONS
from tests.servers.server import HEAP, SETTINGS, Server

IMAGES = {
    "elasticsearch": "elasticsearch",
    "opensearch": "opensearchproject/opensearch",
}


class DockerServer(Server):
    def __init__(self, kind, port=None, java_options=""):
        from testcontainers.core.container import DockerContainer

        super().__init__(kind, port)
        heap = f"{HEAP} {java_options}"
        own = {
            "elasticsearch": {"xpack.security.enabled": "false", "ES_JAVA_OPTS": heap},
            "opensearch": {"DISABLE_SECURITY_PLUGIN": "true", "OPENSEARCH_JAVA_OPTS": heap},
        }[self.product]
        self.container = DockerContainer(f"{IMAGES[self.product]}:{VERSIONS[kind]}").with_envs(**SETTINGS, **own)
        self.container.with_bind_ports(9200, ("127.0.0.1", self.port))

    def start(self):
        self.container.start()
        self.wait_until_ready()

    def restart(self):
        self.container.get_wrapped_container().restart(timeout=0)
        self.wait_until_ready()

    def remove(self):
        self.container.stop()

    def is_running(self):
        self.container.reload()
        return self.container.status != "exited"

    def log(self):
        return b"".join(self.container.get_logs()).decode()


def docker_runs():
    try:
        return docker.from_env(timeout=5).ping()
    except docker.errors.DockerException:
        return False
