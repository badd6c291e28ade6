import com.datastax.oss.driver.api.core.*;
import com.datastax.oss.driver.api.core.cql.*;
import com.datastax.oss.driver.api.core.data.*;
import com.datastax.oss.driver.api.core.metadata.schema.*;
import com.datastax.oss.driver.api.core.type.*;
import java.math.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.time.*;
import java.util.*;

/** Uses a server as an application does, and prints what the driver makes of its answers. */
public class JavaDriver {
  private static CqlSession session;

  public static void main(String[] args) throws Exception {
    var address = new InetSocketAddress(args[0], Integer.parseInt(args[1]));
    try (var opened = CqlSession.builder().addContactPoint(address).withLocalDatacenter("datacenter1")
        .withAuthCredentials("cassandra", "cassandra").build()) {
      session = opened;
      System.out.println(session.getContext().getProtocolVersion());
      createSchema();
      writeEveryType();
      page();
      writeBatches();
      alterUnderAPreparedStatement();
      refuse();
    }
  }

  private static void createSchema() {
    change("CREATE KEYSPACE shop WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 1}");
    change("CREATE TYPE shop.place (city text, zip int)");
    change("CREATE TABLE shop.every (id uuid PRIMARY KEY, a ascii, b bigint, c blob, d boolean, e date, f decimal, g double,"
        + " h duration, i float, j inet, k smallint, l time, m timestamp, n timeuuid, o tinyint, p varint, q list<text>,"
        + " r set<int>, s map<text, frozen<place>>, t tuple<int, text>, u vector<float, 2>)");
    change("CREATE TABLE shop.orders (buyer text, day date, n int, note text, tier text STATIC,"
        + " PRIMARY KEY ((buyer, day), n)) WITH CLUSTERING ORDER BY (n DESC)");
    change("CREATE INDEX by_note ON shop.orders (note) USING 'sai'");
    change("CREATE TABLE shop.hits (page text PRIMARY KEY, n counter)");
    System.out.println(keyspace().describeWithChildren(true));
  }

  private static void writeEveryType() throws Exception {
    var insert = session.prepare("INSERT INTO shop.every (id, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u)"
        + " VALUES (?" + ", ?".repeat(21) + ") USING TIMESTAMP 7");
    insert.getVariableDefinitions().forEach(v -> System.out.println(v.getName() + " " + v.getType().asCql(true, true)));
    var id = UUID.fromString("5f2b1c3e-8a4d-4e6f-9b7a-0c1d2e3f4a5b");
    var place = keyspace().getUserDefinedType("place").orElseThrow().newValue("Tromsø", 9008);
    session.execute(insert.bind(id, "a", 2L, ByteBuffer.wrap(new byte[] {1}), true, LocalDate.of(2026, 8, 29),
        new BigDecimal("19.90"), 2.5, CqlDuration.from("1mo2d3h"), 0.5f, InetAddress.getByName("10.0.0.1"), (short) 3,
        LocalTime.of(8, 5), Instant.ofEpochMilli(1), UUID.fromString("50554d6e-29bb-11e5-b345-feff819cdc9f"), (byte) 4,
        BigInteger.TEN.pow(30), List.of("x", "x"), new TreeSet<>(Set.of(2, 1)), Map.of("home", place),
        DataTypes.tupleOf(DataTypes.INT, DataTypes.TEXT).newValue(1, null), CqlVector.newInstance(0.5f, 1f)));
    session.execute(insert.bind(id));
    show(SimpleStatement.newInstance("SELECT * FROM shop.every"));
    show(SimpleStatement.newInstance("SELECT JSON * FROM shop.every WHERE id = :id", Map.of("id", id)));
    show(SimpleStatement.newInstance("SELECT writetime(a), ttl(a), token(id) FROM every").setKeyspace("shop"));
  }

  private static void page() {
    var insert = session.prepare("INSERT INTO shop.orders (buyer, day, n, note) VALUES (?, '2026-08-29', ?, ?)");
    for (int n = 0; n < 12; n++) session.execute(insert.bind("buyer" + n % 3, n, n % 2 == 0 ? "even" : null));
    var select = SimpleStatement.newInstance("SELECT * FROM shop.orders").setPageSize(5);
    var first = session.execute(select);
    System.out.println(first.getAvailableWithoutFetching());
    show(select.setPagingState(first.getExecutionInfo().getPagingState()));
    show(SimpleStatement.newInstance("SELECT buyer, n FROM shop.orders WHERE note = 'even'").setPageSize(2));
    show(SimpleStatement.newInstance("SELECT buyer, day, count(*) FROM shop.orders GROUP BY buyer, day").setPageSize(2));
  }

  private static void writeBatches() {
    var update = session.prepare("UPDATE shop.orders SET note = ? WHERE buyer = ? AND day = ? AND n = ? IF note = ?");
    System.out.println(update.getPartitionKeyIndices());
    var day = LocalDate.of(2026, 8, 29);
    var tier = SimpleStatement.newInstance("UPDATE shop.orders SET tier = 'gold' WHERE buyer = 'buyer0' AND day = ?", day);
    for (var expected : List.of("odd", "even")) {
      show(BatchStatement.newInstance(BatchType.LOGGED, update.bind("paid", "buyer0", day, 0, expected), tier));
    }
    var hit = session.prepare("UPDATE shop.hits SET n = n + ? WHERE page = ?");
    show(BatchStatement.newInstance(BatchType.COUNTER, hit.bind(2L, "a"), hit.bind(3L, "a"), hit.bind(1L, "b")));
  }

  private static void alterUnderAPreparedStatement() {
    var select = session.prepare("SELECT * FROM shop.orders WHERE buyer = 'buyer0' AND day = '2026-08-29' LIMIT ?");
    show(select.bind(1));
    change("ALTER TABLE shop.orders ADD extra int");
    show(select.bind(1));
  }

  private static void refuse() {
    for (var statement : List.of(SimpleStatement.newInstance("SELECT * FROM shop.orders WHERE n = 1"),
        SimpleStatement.newInstance("CREATE TABLE shop.hits (k int PRIMARY KEY)"),
        SimpleStatement.newInstance("SELECT n / 0 FROM shop.orders"),
        SimpleStatement.newInstance("SELECT * FROM shop.hits").setConsistencyLevel(ConsistencyLevel.ANY))) {
      try {
        show(statement);
      } catch (DriverException refusal) {
        System.out.println(refusal);
      }
    }
  }

  private static KeyspaceMetadata keyspace() {
    return session.getMetadata().getKeyspace("shop").orElseThrow();
  }

  private static void change(String cql) {
    session.execute(SimpleStatement.newInstance(cql).setTimeout(Duration.ofMinutes(1)));
  }

  private static void show(Statement<?> statement) {
    var result = session.execute(statement.setTimeout(Duration.ofMinutes(1)));
    System.out.println(result.wasApplied() + " " + result.getExecutionInfo().getWarnings());
    result.forEach(row -> System.out.println(row.getFormattedContents()));
  }
}
