"""A Spark whose executors are processes of their own, with Spark Connect, all on loopback.

The job has no UI. The master and workers of a local cluster serve their status pages regardless.
"""

import os
import signal
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import psutil
import pyspark
from pyspark.sql import SparkSession

from tests.servers.distributions import java_home
from tests.servers.server import free_port

LOGGING = """
rootLogger.level = info
rootLogger.appenderRef.file.ref = file
appender.file.type = File
appender.file.name = file
appender.file.fileName = {folder}/spark.log
appender.file.layout.type = PatternLayout
"""


@contextmanager
def local_spark(folder, executors, environment=None, java_options=""):
    """Each executor has one core, and `environment`. Every log is under `folder`."""
    for name in ("bin", "jars"):  # executors log into Spark's home, so it gets a new one
        (folder / name).symlink_to(Path(pyspark.__file__).with_name(name))
    (folder / "conf").mkdir()
    (folder / "conf/log4j2.properties").write_text(LOGGING.format(folder=folder))
    variables = {
        "JAVA_HOME": str(java_home()),
        "PYSPARK_PYTHON": sys.executable,
        "SPARK_HOME": str(folder),
        "SPARK_LOCAL_HOSTNAME": "127.0.0.1",
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_SCALA_VERSION": "2.13",
    }
    settings = {
        "spark.master": f"local-cluster[{executors},1,1024]",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.extraJavaOptions": java_options,
        "spark.executor.extraJavaOptions": java_options,
        "spark.task.maxFailures": 1,
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.shuffle.partitions": executors,
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
        "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": free_port(),
    }
    on_interrupt = signal.getsignal(signal.SIGINT)
    with mock.patch.dict(os.environ, variables | (environment or {})):
        session = SparkSession.builder.config(map=settings).getOrCreate()
    signal.signal(signal.SIGINT, on_interrupt)  # PySpark's own would stay for the tests that follow
    driver = session.sparkContext._gateway.proc
    try:
        yield session
    finally:
        session.stop()
        driver.stdin.close()  # on which it exits
        driver.wait()


def processes(session):
    """The driver's JVM, the executors' and their Python workers."""
    driver = psutil.Process(session.sparkContext._gateway.proc.pid)
    return [driver, *driver.children(recursive=True)]
