"""Private database servers, for as long as a workload lasts."""

import os
import shutil
import signal
import socket
from pathlib import Path

from measure import Unsound, cpu_seconds, wait_for
from origin import free_port


class Postgres:
    def __init__(self, bench):
        found = [*Path("/usr/lib/postgresql").glob("*/bin/initdb"), shutil.which("initdb")]
        if not found[0]:
            raise Unsound("this needs a PostgreSQL server: apt-get install postgresql")
        self.bench, self.programs, port = bench, Path(found[0]).parent, free_port()
        self.url = f"postgres://postgres@127.0.0.1:{port}/postgres"
        data = bench.folder / "postgres"
        data.mkdir()
        owner = {"user": "postgres"} if os.geteuid() == 0 else {}  # it refuses to run as root
        if owner:
            shutil.chown(data, **owner)
        bench.run(self.programs / "initdb", "-D", data, "-U", "postgres", "-A", "trust",
                  "-E", "UTF8", "--no-locale", "--no-sync", **owner)
        self.server = bench.start(self.programs / "postgres", "-D", data, "-h", "127.0.0.1",
                                  "-p", port, "-k", data, **owner)
        bench.callback(self.server.send_signal, signal.SIGINT)  # does not wait for clients
        wait_for(lambda: bench.run(*self.psql("SELECT 1"), statuses=(0, 2)), "PostgreSQL", 60)

    def psql(self, *statements):
        return [self.programs / "psql", "-XqAt", self.url, *(f"-c{each}" for each in statements)]

    def query(self, sql):
        return self.bench.run(*self.psql(sql)).strip()

    def cpu_seconds(self):
        """Of the whole server, once its clients have gone."""
        clients = "SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend'"
        wait_for(lambda: self.query(clients) == "1", "PostgreSQL's clients to go", 60)
        helpers = self.query("SELECT pid FROM pg_stat_activity WHERE backend_type "
                             "NOT IN ('client backend', 'autovacuum worker')").split()
        return sum(map(cpu_seconds, [self.server.pid, *helpers]))


def start_mongodb(bench):
    """Its URL."""
    if not shutil.which("mongod"):
        raise Unsound("this needs mongod on PATH; conda-forge's package mongodb has it")
    port = free_port()
    (bench.folder / "mongodb").mkdir()
    bench.start("mongod", "--dbpath", "mongodb", "--bind_ip", "127.0.0.1", "--port", port,
                "--nounixsocket")

    def answers():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    wait_for(answers, "MongoDB", 60)
    return f"mongodb://127.0.0.1:{port}/bench"
