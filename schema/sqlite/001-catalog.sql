-- Format 1. Times are UTC epoch milliseconds; keys are lower-case UUID text.

CREATE TABLE entities (
  id                  INTEGER PRIMARY KEY,
  parent_id           INTEGER NOT NULL,  -- 0 for a metalake
  kind                TEXT    NOT NULL,
  name                TEXT    NOT NULL,
  current_version     INTEGER NOT NULL,
  deleted_at          INTEGER,
  dropped_by          INTEGER,           -- the request that an undrop would reverse
  purged_through      INTEGER NOT NULL DEFAULT 0,  -- the journal may lack versions up to this
  definition          TEXT    NOT NULL,
  properties          TEXT    NOT NULL,
  -- The large columns come last, so that reading the others stops short of them.
  internal_properties TEXT    NOT NULL,
  extension           TEXT    NOT NULL
);
CREATE UNIQUE INDEX live_names ON entities (parent_id, name) WHERE deleted_at IS NULL;
CREATE INDEX dropped_names ON entities (parent_id, name) WHERE deleted_at IS NOT NULL;

-- The journal: each request once, and the versions that it made.
CREATE TABLE requests (
  id         INTEGER PRIMARY KEY,
  time       INTEGER NOT NULL,
  actor      TEXT    NOT NULL,
  metalake   TEXT    NOT NULL,
  request    TEXT    NOT NULL,
  targets    TEXT    NOT NULL,
  carrier_id INTEGER NOT NULL,
  version    INTEGER NOT NULL,
  key        TEXT,
  expiry     INTEGER
);
CREATE INDEX requests_by_key ON requests (key) WHERE key IS NOT NULL;

CREATE TABLE versions (
  entity_id   INTEGER NOT NULL,
  version     INTEGER NOT NULL,
  request_id  INTEGER NOT NULL,
  differences TEXT    NOT NULL,
  PRIMARY KEY (entity_id, version, request_id)
) WITHOUT ROWID;
CREATE INDEX versions_by_request ON versions (request_id);

-- An index over the windows. The window alone says whether a key is live.
CREATE TABLE key_claims (
  key        TEXT PRIMARY KEY,
  entity_id  INTEGER NOT NULL,
  request_id INTEGER,
  expiry     INTEGER NOT NULL
) WITHOUT ROWID;
-- It holds every column, so that a walk by entity does not jump about in the table.
CREATE INDEX claims_by_entity ON key_claims (entity_id, key, request_id, expiry);

-- One row. Ids are never reused, even after a purge.
CREATE TABLE next_ids (
  entity_id  INTEGER NOT NULL,
  request_id INTEGER NOT NULL
);
INSERT INTO next_ids VALUES (1, 1);
