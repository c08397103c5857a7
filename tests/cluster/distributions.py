"""Search servers from the package registries, unpacked once into a cache folder."""

import asyncio
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import platformdirs
import rattler
from filelock import FileLock

VERSIONS = {
    "elasticsearch-9": "9.5.0",
    "elasticsearch-8": "8.19.21",
    "elasticsearch-7": "7.17.29",
    "opensearch-3": "3.5.0",
    "opensearch-2": "2.19.1",
}

# No server runs as root, and the user that it runs as instead cannot see into root's home.
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
CACHE = (platformdirs.site_cache_path if IS_ROOT else platformdirs.user_cache_path)("es-smoke-servers")


def java_home():
    return _conda("openjdk=21") / "lib/jvm"


def server_home(kind):
    if kind.startswith("opensearch"):
        home = _conda(f"opensearch={VERSIONS[kind]}", "openjdk=21") / "libexec/opensearch"
    else:
        home = _once(kind, lambda folder: _unpack_elasticsearch(VERSIONS[kind], folder))
        home /= f"elasticsearch-{VERSIONS[kind]}"
    for name in ("plugins", "logs"):
        (home / name).mkdir(exist_ok=True)
    return home


def _once(name, install):
    CACHE.mkdir(parents=True, exist_ok=True)
    folder = CACHE / name
    with FileLock(CACHE / f"{name}.lock"):
        if not (folder / "installed").exists():
            shutil.rmtree(folder, ignore_errors=True)
            install(folder)
            (folder / "installed").touch()
    return folder


def _conda(*specs):
    async def install(folder):
        records = await rattler.solve(["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect())
        await rattler.install(records, folder, show_progress=False)

    return _once(specs[0].replace("=", "-"), lambda folder: asyncio.run(install(folder)))


def _unpack_elasticsearch(version, folder):
    """Elastic's own test distribution: the server and its security module, without a JDK."""
    maven, environment = shutil.which("mvn"), os.environ
    if not maven:
        maven, environment = _conda("maven", "openjdk=21") / "bin/mvn", environment | {"JAVA_HOME": str(java_home())}
    artifact = f"org.elasticsearch.distribution.integ-test-zip:elasticsearch:{version}:zip"
    fetch = ["dependency:get", "-Dtransitive=false", f"-Dartifact={artifact}", f"-Dmaven.repo.local={CACHE / 'maven'}"]
    subprocess.run([maven, "--batch-mode", "--quiet", *fetch], cwd=CACHE, env=environment, stdout=2, check=True)
    with zipfile.ZipFile(next(CACHE.glob(f"maven/**/elasticsearch-{version}.zip"))) as archive:
        for member in archive.infolist():
            Path(archive.extract(member, folder)).chmod(0o755)
