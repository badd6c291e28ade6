"""AtlasMart stores the readings of sensors, and asks what one device reported today.

Usage: python atlasmart.py [PORT]
"""

import sys
from collections.abc import Iterator
from datetime import date

from cassandra import ConsistencyLevel
from cassandra.cluster import Cluster, Session
from cassandra.concurrent import execute_concurrent_with_args
from cassandra.query import UNSET_VALUE

TODAY = date(2026, 8, 29)
KEYSPACE = """CREATE KEYSPACE IF NOT EXISTS atlasmart
    WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 3}"""
TABLE = """CREATE TABLE IF NOT EXISTS atlasmart.samples (
    tenant_id text, device_id text, day date, event_time bigint, temp double, humidity int,
    PRIMARY KEY ((tenant_id, device_id, day), event_time)) WITH CLUSTERING ORDER BY (event_time DESC)"""


def readings() -> Iterator[tuple[object, ...]]:
    for device in range(1, 11):
        for event_time in range(100, 2100, 100):
            # Only some devices measure humidity. An unset value stores nothing, but None would store a tombstone.
            humidity = 40 + event_time // 500 if device % 2 else UNSET_VALUE
            yield "t1", f"d{device}", TODAY, event_time, 15 + device + event_time / 1000, humidity


def store_readings(session: Session) -> None:
    insert = session.prepare(
        "INSERT INTO atlasmart.samples (tenant_id, device_id, day, event_time, temp, humidity) "
        "VALUES (?, ?, ?, ?, ?, ?)"
    )
    insert.consistency_level = ConsistencyLevel.QUORUM
    results = execute_concurrent_with_args(session, insert, readings())
    print(f"Stored {len(results)} readings.")


def show_latest(session: Session, device: str) -> None:
    """Read one partition. The driver sends the request straight to a node that holds it."""
    select = session.prepare(
        "SELECT * FROM atlasmart.samples WHERE tenant_id = ? AND device_id = ? AND day = ? LIMIT 3"
    )
    select.consistency_level = ConsistencyLevel.QUORUM
    for row in session.execute(select, ("t1", device, TODAY)):
        print(f"{device} at {row.event_time}: {row.temp:.1f} degrees, humidity {row.humidity}")


def show_hottest(session: Session) -> None:
    """Read every partition, because this question does not name a partition key."""
    hottest = session.execute("SELECT max(temp) AS temp FROM atlasmart.samples").one()
    print(f"The highest temperature is {hottest.temp:.1f}.")


if __name__ == "__main__":
    with Cluster(["127.0.0.1"], port=int(sys.argv[1]) if len(sys.argv) > 1 else 9042) as cluster:
        session = cluster.connect()
        session.execute(KEYSPACE)
        session.execute(TABLE)
        store_readings(session)
        show_latest(session, "d7")
        show_hottest(session)
