-- Format 2. The program fills `locations` in the same transaction.
--
-- From here on the functions are kept in functions/, and have a revision of their own.

ALTER TABLE idemcat.format
  ADD COLUMN functions bigint NOT NULL DEFAULT 0,
  REPLICA IDENTITY FULL;  -- it has no key, and a publication wants an identity

-- A write is one transaction, and its number is the id of its first request. Requests from format 1
-- have none. `write_rows` counts the rows that the whole write added to `versions`, and
-- `undoes` is the write that it took back.
ALTER TABLE idemcat.requests
  ADD COLUMN write_id   bigint,
  ADD COLUMN write_rows bigint NOT NULL DEFAULT 0,
  ADD COLUMN reason     text   NOT NULL DEFAULT '',
  ADD COLUMN step       text   NOT NULL DEFAULT '' COLLATE "C",
  ADD COLUMN undoes     bigint;
ALTER TABLE idemcat.versions ADD COLUMN replaced text NOT NULL DEFAULT '';

-- Clocks step back, so the order of the ids cannot stand in for this one.
CREATE INDEX requests_by_time ON idemcat.requests (time, id);
-- A single command adds to neither of these. An entry of an index must fit in a third of a page,
-- so it holds only the start of a text that may be longer.
CREATE INDEX later_requests ON idemcat.requests (write_id, id) WHERE write_id <> id;
CREATE INDEX requests_by_step ON idemcat.requests (left(step, 512)) WHERE step <> '';

-- An index over the tables' definitions: where their files are, and their UUIDs.
CREATE TABLE idemcat.locations (
  location  text   NOT NULL COLLATE "C",
  entity_id bigint NOT NULL
);
ALTER TABLE idemcat.locations REPLICA IDENTITY FULL;
CREATE INDEX locations_by_text ON idemcat.locations (left(location, 512));
CREATE INDEX locations_by_entity ON idemcat.locations (entity_id);

-- For an entity whose past a purge has cut: the time up to which the journal may be silent about it
-- and its children.
CREATE TABLE idemcat.purge_marks (
  entity_id bigint PRIMARY KEY,
  time      bigint NOT NULL
);

-- A table's snapshots and logs, once they are too many for its row: a line for each, in runs that a
-- commit rewrites only if it changes them. A table of format 1 gets them at its next write.
CREATE TABLE idemcat.segments (
  entity_id bigint  NOT NULL,
  list      text    NOT NULL COLLATE "C",
  number    bigint  NOT NULL,
  essential boolean NOT NULL,  -- false for snapshots that no ref is at
  lines     text    NOT NULL,
  PRIMARY KEY (entity_id, list, number)
);
-- Every commit reads them all, and would have to uncompress them.
ALTER TABLE idemcat.segments ALTER lines SET STORAGE EXTERNAL;

-- Whoever could use the catalog still can: the new tables get the owner and the grants of `entities`.
DO $$
DECLARE
  model record;
  added text;
  held record;
BEGIN
  SELECT relowner, relacl INTO model FROM pg_class WHERE oid = 'idemcat.entities'::regclass;
  FOREACH added IN ARRAY ARRAY['locations', 'purge_marks', 'segments'] LOOP
    EXECUTE format('ALTER TABLE idemcat.%I OWNER TO %s', added, model.relowner::regrole);
    FOR held IN SELECT * FROM aclexplode(model.relacl) LOOP
      EXECUTE format('GRANT %s ON idemcat.%I TO %s', held.privilege_type, added,
                     CASE held.grantee WHEN 0 THEN 'PUBLIC' ELSE held.grantee::regrole::text END);
    END LOOP;
  END LOOP;
END $$;

-- These come back with other parameters or columns. A program of format 1 that is still connected
-- then fails on its next read or write, looks at the format again, and refuses it.
DROP FUNCTION IF EXISTS idemcat.prepare_to_write, idemcat.read, idemcat.scan_journal,
                        idemcat.record_requests, idemcat.record_versions;
