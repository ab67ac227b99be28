-- Format 2. The program fills `locations` in the same transaction.

-- A write is one transaction, and its number is the id of its first request. Requests from format 1
-- have none. `write_rows` counts the rows that the whole write added to `versions`, and
-- `undoes` is the write that it took back.
ALTER TABLE requests ADD COLUMN write_id   INTEGER;
ALTER TABLE requests ADD COLUMN write_rows INTEGER NOT NULL DEFAULT 0;
ALTER TABLE requests ADD COLUMN reason     TEXT    NOT NULL DEFAULT '';
ALTER TABLE requests ADD COLUMN step       TEXT    NOT NULL DEFAULT '';
ALTER TABLE requests ADD COLUMN undoes     INTEGER;
ALTER TABLE versions ADD COLUMN replaced   TEXT    NOT NULL DEFAULT '';

-- Clocks step back, so the order of the ids cannot stand in for this one.
CREATE INDEX requests_by_time ON requests (time);
-- A single command adds to neither of these.
CREATE INDEX later_requests ON requests (write_id) WHERE write_id <> id;
CREATE INDEX requests_by_step ON requests (step) WHERE step <> '';

-- An index over the tables' definitions: where their files are, and their UUIDs.
CREATE TABLE locations (
  location  TEXT    NOT NULL,
  entity_id INTEGER NOT NULL,
  PRIMARY KEY (location, entity_id)
) WITHOUT ROWID;
CREATE INDEX locations_by_entity ON locations (entity_id);

-- For an entity whose past a purge has cut: the time up to which the journal may be silent about it
-- and its children. In `entities` it would lie behind the large columns.
CREATE TABLE purge_marks (
  entity_id INTEGER PRIMARY KEY,
  time      INTEGER NOT NULL
);

-- A table's snapshots and logs, once they are too many for its row: a line for each, in runs that a
-- commit rewrites only if it changes them. A table of format 1 gets them at its next write.
CREATE TABLE segments (
  entity_id INTEGER NOT NULL,
  list      TEXT    NOT NULL,
  number    INTEGER NOT NULL,
  essential INTEGER NOT NULL,  -- 0 for snapshots that no ref is at
  lines     TEXT    NOT NULL,
  PRIMARY KEY (entity_id, list, number)
);
