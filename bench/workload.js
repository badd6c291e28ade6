// The statements that every database gets: the AtlasMart table, one statement of text a row.

export const devices = 100;

const columns = "tenant_id text, device_id text, day date, event_time bigint, temp double precision, humidity int";

export const sqlSchema = `CREATE TABLE samples (${columns}, PRIMARY KEY (tenant_id, device_id, day, event_time));`;

/** @param {number} factor */
export const cqlSchema = (factor) => `
  CREATE KEYSPACE atlasmart WITH replication = {'class': 'SimpleStrategy', 'replication_factor': ${factor}};
  USE atlasmart;
  CREATE TABLE samples (${columns.replace(" precision", "")}, PRIMARY KEY ((tenant_id, device_id, day), event_time))
    WITH CLUSTERING ORDER BY (event_time DESC);`;

/** @param {number} rows @param {number} [partitions] @param {number} [first] */
export const inserts = (rows, partitions = devices, first = 0) =>
  Array.from({ length: rows }, (_, n) => {
    const i = first + n;
    const values = `'t1', 'd${i % partitions}', '2026-08-29', ${i}, ${(20 + (i % 70) / 10).toFixed(1)}, ${i % 60}`;
    return `INSERT INTO samples (tenant_id, device_id, day, event_time, temp, humidity) VALUES (${values});`;
  });

/** @param {number} count @param {number} [partitions] */
export const newestThree = (count, partitions = devices) =>
  Array.from({ length: count }, (_, i) => {
    const key = `tenant_id = 't1' AND device_id = 'd${i % partitions}' AND day = '2026-08-29'`;
    return `SELECT event_time, temp, humidity FROM samples WHERE ${key} ORDER BY event_time DESC LIMIT 3;`;
  });

/** An INSERT, an UPDATE, a SELECT and a DELETE of one row, and so on. @param {number} count */
export const fourShapes = (count) =>
  Array.from({ length: count }, (_, n) => {
    const i = Math.floor(n / 4);
    const key = `tenant_id = 't1' AND device_id = 'd${i % devices}' AND day = '2026-08-29'`;
    return [
      ...inserts(1, devices, i),
      `UPDATE samples SET humidity = 41 WHERE ${key} AND event_time = ${i};`,
      `SELECT event_time, temp FROM samples WHERE ${key} AND event_time = ${i};`,
      `DELETE FROM samples WHERE ${key} AND event_time = ${i - devices};`,
    ][n % 4];
  });
