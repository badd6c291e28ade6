"""Each failure reaches the program as the driver's own exception, with its fields."""

import cassandra
import pytest
from cassandra import ConsistencyLevel, WriteType
from cassandra.auth import PlainTextAuthProvider
from cassandra.cluster import NoHostAvailable
from cassandra.protocol import ConfigurationException, SyntaxException
from cassandra.query import SimpleStatement


def failure(session, kind, query, level=None):
    with pytest.raises(kind) as caught:
        session.execute(SimpleStatement(query, consistency_level=level))
    return caught.value


@pytest.mark.parametrize(
    ("kind", "query", "message"),
    [
        (SyntaxException, "SELEC 1", "no viable alternative at input 'SELEC'"),
        (SyntaxException, "sim stop n2", "no viable alternative at input 'sim'"),
        (SyntaxException, "COPY system.local TO 'file.csv'", "no viable alternative at input 'COPY'"),
        (cassandra.InvalidRequest, "SELECT * FROM missing", "table missing does not exist"),
        (cassandra.InvalidRequest, "USE missing", "Keyspace 'missing' does not exist"),
        (ConfigurationException, "CREATE KEYSPACE k WITH replication = {'class': 'Odd'}", "Odd"),
    ],
)
def test_refused_statements(session, may_log, kind, query, message):
    may_log("Ringside: A real server also refuses this")
    assert message in str(failure(session, kind, query))


def test_a_statement_is_checked_when_it_is_prepared(session, may_log):
    may_log("Error preparing query")
    with pytest.raises(cassandra.InvalidRequest, match="Undefined column name missing"):
        session.prepare("SELECT missing FROM system.local WHERE key = ?")


def test_already_exists(session):
    session.execute("CREATE TABLE twice (k int PRIMARY KEY)")
    error = failure(session, cassandra.AlreadyExists, "CREATE TABLE twice (k int PRIMARY KEY)")
    assert (error.keyspace, error.table) == ("ks", "twice")
    keyspace = "CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}"
    error = failure(session, cassandra.AlreadyExists, keyspace)
    assert (error.keyspace, error.table) == ("ks", "")


def test_function_failure(session):
    error = failure(session, cassandra.FunctionFailure, "SELECT rpc_port / 0 FROM system.local")
    assert (error.keyspace, error.function, error.arg_types) == ("system", "_divide", ["int", "int"])


def test_unavailable(own_server, may_log):
    may_log("has been marked down", "Error attempting to reconnect", "Failed to create")
    own_server.session.execute("CREATE TABLE t (k int PRIMARY KEY)")
    own_server.run("sim stop n2")
    own_server.run("sim stop n3")
    error = failure(own_server.session, cassandra.Unavailable, "SELECT * FROM t WHERE k = 1", ConsistencyLevel.ALL)
    assert (error.consistency, error.required_replicas) == (ConsistencyLevel.ALL, 3)
    assert error.alive_replicas == len({"n1", "n4"} & set(own_server.run("nodetool getendpoints ks t 1").split()))


def test_timeouts(own_server):
    session = own_server.session
    session.execute("CREATE TABLE t (k int PRIMARY KEY, v int)")
    own_server.run("sim set write_request_timeout=50ms read_request_timeout=50ms")
    own_server.run(f"sim slow {own_server.run('nodetool getendpoints ks t 1').split()[0]} 100ms")
    error = failure(session, cassandra.WriteTimeout, "UPDATE t SET v = 1 WHERE k = 1", ConsistencyLevel.ALL)
    assert (error.consistency, error.write_type) == (ConsistencyLevel.ALL, WriteType.SIMPLE)
    assert (error.received_responses, error.required_responses) == (2, 3)
    error = failure(session, cassandra.ReadTimeout, "SELECT * FROM t WHERE k = 1", ConsistencyLevel.ALL)
    assert (error.consistency, error.received_responses, error.required_responses) == (ConsistencyLevel.ALL, 2, 3)
    assert session.execute("SELECT v FROM t WHERE k = 1").one().v == 1


def test_read_failure(own_server, may_log):
    may_log("Ringside: A real server also fails here")
    session = own_server.session
    session.execute("CREATE TABLE t (k int, c int, PRIMARY KEY (k, c))")
    own_server.run("sim set tombstone_warn_threshold=2 tombstone_failure_threshold=3")
    for c in range(5):
        session.execute("DELETE FROM t WHERE k = 1 AND c = %s", [c])
    error = failure(session, cassandra.ReadFailure, "SELECT * FROM t WHERE k = 1", ConsistencyLevel.ONE)
    assert (error.received_responses, error.required_responses, error.failures) == (0, 1, 1)
    too_many_tombstones = 1
    assert list(error.error_code_map.values()) == [too_many_tombstones]


def test_login_and_permissions(start_server, may_log):
    may_log("[control connection] Error connecting", "Control connection failed to connect", "Failed to authenticate")
    server = start_server("--auth")
    for provider in (None, PlainTextAuthProvider("cassandra", "wrong")):
        with pytest.raises(NoHostAvailable) as caught:
            server.connect(auth_provider=provider)
        assert [type(error) for error in caught.value.errors.values()] == [cassandra.AuthenticationFailed]
    admin = server.connect(auth_provider=PlainTextAuthProvider("cassandra", "cassandra"))
    admin.execute("CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}")
    admin.execute("CREATE TABLE ks.t (k int PRIMARY KEY)")
    admin.execute("CREATE ROLE ines WITH PASSWORD = 'secret' AND LOGIN = true")
    admin.execute("GRANT SELECT ON ks.t TO ines")
    ines = server.connect(auth_provider=PlainTextAuthProvider("ines", "secret"))
    assert len(ines.cluster.metadata.all_hosts()) == 4
    result = ines.execute("SELECT * FROM ks.t", trace=True)
    assert result.all() == [] and result.get_query_trace().events
    assert "has no MODIFY permission" in str(failure(ines, cassandra.Unauthorized, "INSERT INTO ks.t (k) VALUES (1)"))
