"""Starts servers for the tests, and fails a test if the driver logs a warning that the test did not expect."""

import logging
import re
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from cassandra.cluster import Cluster

RINGSIDE = Path(__file__).parent.parent / "dist" / "drivers" / "ringside"
# With its default settings, the driver logs these on a real Cassandra too.
ALWAYS_LOGGED = ["no load_balancing_policy", "Downgrading core protocol version", "`USE <keyspace>` with prepared"]


class Server:
    def __init__(self, stack, *flags):
        self.stack = stack
        command = [RINGSIDE, "serve", "--cql", "127.0.0.1:0", "--addr", "127.0.0.1:0", *flags]
        process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        stack.callback(process.terminate)
        printed = ""
        while "http://" not in printed:
            line = process.stdout.readline()
            assert line, f"The server stopped after it printed {printed!r}."
            printed += line
        self.ports = {node: int(port) for port, node in re.findall(r"127\.0\.0\.1:(\d+) \((n\d+)\)", printed)}
        self.port = self.ports["n1"]
        self.addr = re.search(r"http://([\d.:]+)", printed)[1]

    def connect(self, keyspace=None, **settings):
        cluster = self.stack.enter_context(Cluster(["127.0.0.1"], port=self.port, **settings))
        return cluster.connect(keyspace, wait_for_all_pools=True)

    def run(self, command):
        """Runs a sim or nodetool command as a student does, from a terminal."""
        tool, *words = command.split()
        return subprocess.check_output([RINGSIDE, tool, "--addr", self.addr, *words], text=True)

    def node_of(self, host):
        return next(node for node, port in self.ports.items() if port == host.endpoint.port)


def with_keyspace(server):
    session = server.connect()
    session.execute("CREATE KEYSPACE ks WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 3}")
    session.set_keyspace("ks")
    server.session = session
    return server


@pytest.fixture(scope="session")
def server():
    """The server of all tests that cause no fault. Its keyspace ks has three replicas."""
    with ExitStack() as stack:
        yield with_keyspace(Server(stack))


@pytest.fixture
def session(server):
    return server.session


@pytest.fixture
def start_server():
    with ExitStack() as stack:
        yield lambda *flags: Server(stack, *flags)


@pytest.fixture
def own_server(start_server):
    return with_keyspace(start_server())


@pytest.fixture(autouse=True)
def may_log(caplog):
    """Calling it allows the warnings that contain one of the given texts."""
    allowed = list(ALWAYS_LOGGED)
    yield lambda *texts: allowed.extend(texts)
    records = caplog.get_records("setup") + caplog.get_records("call") + caplog.records
    messages = [record.getMessage() for record in records if record.levelno >= logging.WARNING]
    assert [message for message in messages if not any(text in message for text in allowed)] == []


@pytest.fixture
def eventually():
    def wait(condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline, "The condition did not come true."
            time.sleep(0.02)

    return wait
