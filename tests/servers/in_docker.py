"""A server in a Docker container."""

import docker
from testcontainers.core.config import testcontainers_config
from testcontainers.core.container import DockerContainer
from testcontainers.core.docker_client import DockerClient
from testcontainers.core.utils import inside_container

from tests.servers.distributions import VERSIONS
from tests.servers.server import HEAP, SETTINGS, Server

IMAGES = {
    "elasticsearch": "elasticsearch",
    "opensearch": "opensearchproject/opensearch",
}


class DockerServer(Server):
    def __init__(self, kind, port=None, java_options=""):
        super().__init__(kind, port)
        heap = f"{HEAP} {java_options}"
        own = {
            "elasticsearch": {"xpack.security.enabled": "false", "ES_JAVA_OPTS": heap},
            "opensearch": {
                "DISABLE_SECURITY_PLUGIN": "true",
                "DISABLE_INSTALL_DEMO_CONFIG": "true",  # it would demand an admin password
                "OPENSEARCH_JAVA_OPTS": heap,
            },
        }[self.product]
        self.container = DockerContainer(f"{IMAGES[self.product]}:{VERSIONS[kind]}").with_envs(**SETTINGS, **own)
        # with_bind_ports takes no address, and would open a server that has no security to the network.
        self.container.ports["9200/tcp"] = ("127.0.0.1", self.port)

    def start(self):
        testcontainers_config.ryuk_disabled = True  # that clean-up container listens on every address
        self.container.start()
        self.wait_until_ready()

    def restart(self):
        self.container.get_wrapped_container().restart(timeout=0)
        self.wait_until_ready()

    def remove(self):
        self.container.stop()

    def is_running(self):
        self.container.reload()
        return self.container.status == "running"

    def log(self):
        return b"".join(self.container.get_logs()).decode()


def docker_runs():
    """Whether an engine runs whose containers' ports appear on this process's loopback."""
    if inside_container():
        return False
    try:
        engine = DockerClient(timeout=5)
        return engine.host() in ("localhost", "127.0.0.1") and engine.client.ping()
    except docker.errors.DockerException:
        return False
