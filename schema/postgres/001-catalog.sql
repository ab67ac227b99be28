-- Format 1. Times are UTC epoch milliseconds; keys are lower-case UUID text.
--
-- The work is done by functions because a server caches their plans even behind a pooler in
-- transaction mode, where a prepared statement would not survive.

-- One row, which the program keeps.
CREATE TABLE idemcat.format (version bigint NOT NULL);
INSERT INTO idemcat.format VALUES (0);

-- JSON is kept as text: jsonb would reorder its keys and refuse \u0000.
CREATE TABLE idemcat.entities (
  id                  bigint PRIMARY KEY,
  parent_id           bigint NOT NULL,  -- 0 for a metalake
  kind                text   NOT NULL,
  name                text   NOT NULL COLLATE "C",
  current_version     bigint NOT NULL,
  deleted_at          bigint,
  dropped_by          bigint,           -- the request that an undrop would reverse
  purged_through      bigint NOT NULL DEFAULT 0,  -- the journal may lack versions up to this
  definition          text   NOT NULL,
  properties          text   NOT NULL,
  internal_properties text   NOT NULL,
  extension           text   NOT NULL
);
-- A window is mostly random keys, which are not worth compressing.
ALTER TABLE idemcat.entities ALTER internal_properties SET STORAGE EXTERNAL;
CREATE UNIQUE INDEX live_names ON idemcat.entities (parent_id, name) WHERE deleted_at IS NULL;
CREATE INDEX dropped_names ON idemcat.entities (parent_id, name, id) WHERE deleted_at IS NOT NULL;

-- The journal: each request once, and the versions that it made.
CREATE TABLE idemcat.requests (
  id         bigint PRIMARY KEY,
  time       bigint NOT NULL,
  actor      text   NOT NULL,
  metalake   text   NOT NULL COLLATE "C",
  request    text   NOT NULL,
  targets    text   NOT NULL,
  carrier_id bigint NOT NULL,
  version    bigint NOT NULL,
  key        text   COLLATE "C",
  expiry     bigint
);
CREATE INDEX requests_by_key ON idemcat.requests (key, id) WHERE key IS NOT NULL;

CREATE TABLE idemcat.versions (
  entity_id   bigint NOT NULL,
  version     bigint NOT NULL,
  request_id  bigint NOT NULL,
  differences text   NOT NULL,
  PRIMARY KEY (entity_id, version, request_id)
);
CREATE INDEX versions_by_request ON idemcat.versions (request_id, entity_id);

-- An index over the windows. The window alone says whether a key is live.
CREATE TABLE idemcat.key_claims (
  key        text   COLLATE "C" PRIMARY KEY,
  entity_id  bigint NOT NULL,
  request_id bigint,
  expiry     bigint NOT NULL
);
CREATE INDEX claims_by_entity ON idemcat.key_claims (entity_id, key);

CREATE SEQUENCE idemcat.entity_ids;
CREATE SEQUENCE idemcat.request_ids;

-- Transactions ------------------------------------------------------------------------------------

-- Every later format must keep this function and its error code.
CREATE FUNCTION idemcat.require_format(wanted bigint) RETURNS void STABLE LANGUAGE plpgsql AS $$
BEGIN
  PERFORM FROM idemcat.format WHERE version = wanted;
  IF NOT FOUND THEN
    RAISE 'the catalog is not in format %', wanted USING ERRCODE = 'IC001';
  END IF;
END $$;

-- Overrides what a writer must not inherit, until its transaction ends.
CREATE FUNCTION idemcat.prepare_to_write(format bigint, lock_ms bigint) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  ignored text;  -- an assignment, unlike PERFORM, starts no executor
BEGIN
  ignored := set_config('lock_timeout', lock_ms::text, true)
    -- A warning is the only sign that the wait for a standby was cancelled.
    || set_config('client_min_messages', 'warning', true)
    || set_config('synchronous_commit', CASE current_setting('synchronous_commit')
                    WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, true)
    || idemcat.require_format(format)::text;
END $$;

CREATE FUNCTION idemcat.lost_race(id bigint, how text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  RAISE 'entity % %', id, how USING ERRCODE = 'serialization_failure';
END $$;

-- Reading -----------------------------------------------------------------------------------------

-- The targets of a read. The paths come as a tree: step i is the child names[i] of the earlier
-- step parents[i], or of the root for 0, and `ends` are the steps at which a path ends.
CREATE FUNCTION idemcat.targets(parents bigint[], names text[], ends bigint[], ids bigint[],
                                keys text[]) RETURNS bigint[] STABLE LANGUAGE plpgsql AS $$
DECLARE
  reached bigint[] := '[0:0]={0}';  -- each step's entity, if it is live
  deepest bigint[] := '[0:0]={0}';  -- or else that of the last step before it that is
  step bigint;
  wanted text;
  id bigint;
BEGIN
  FOR i IN 1..cardinality(names) LOOP
    SELECT e.id INTO id FROM idemcat.entities e
    WHERE e.parent_id = reached[parents[i]] AND e.name = names[i] AND e.deleted_at IS NULL;
    reached[i] := id;
    deepest[i] := coalesce(id, deepest[parents[i]]);
  END LOOP;
  FOREACH step IN ARRAY ends LOOP
    ids[cardinality(ids) + 1] := deepest[step];
  END LOOP;
  FOREACH wanted IN ARRAY keys LOOP
    id := coalesce((SELECT entity_id FROM idemcat.key_claims WHERE key = wanted),
                   (SELECT carrier_id FROM idemcat.requests r WHERE key = wanted
                    ORDER BY r.id DESC LIMIT 1));
    CONTINUE WHEN id IS NULL;
    ids[cardinality(ids) + 1] := id;
  END LOOP;
  RETURN ids;
END $$;

-- These entities, and their ancestors without the large columns. `large` counts those to read of
-- the former: 0, 1 or 2.
CREATE FUNCTION idemcat.families(wanted bigint[], large bigint) RETURNS SETOF idemcat.entities
STABLE LANGUAGE sql AS $$
  -- UNION drops repeats, so a cycle in a damaged store ends too.
  WITH RECURSIVE above (id) AS (
    SELECT parent_id FROM idemcat.entities WHERE id = ANY (wanted)
    UNION
    SELECT parent_id FROM above JOIN idemcat.entities USING (id))
  SELECT id, parent_id, kind, name, current_version, deleted_at, dropped_by, purged_through,
         definition, properties, CASE WHEN large >= 1 THEN internal_properties END,
         CASE WHEN large >= 2 THEN extension END
  FROM idemcat.entities WHERE id = ANY (wanted)
  UNION ALL
  SELECT id, parent_id, kind, name, current_version, deleted_at, dropped_by, purged_through,
         definition, properties, NULL, NULL
  FROM idemcat.entities WHERE id = ANY (ARRAY(SELECT id FROM above EXCEPT SELECT unnest(wanted)))
$$;

-- A row holds an entity, or what is known of a key, or, last of all, the time. Being STABLE, the
-- whole function sees one snapshot.
CREATE FUNCTION idemcat.read(parents bigint[], names text[], ends bigint[], ids bigint[],
                             keys text[], large bigint)
RETURNS TABLE (entity idemcat.entities, known text, claim idemcat.key_claims,
               origin idemcat.requests, changed text, now bigint) STABLE LANGUAGE plpgsql AS $$
DECLARE
  wanted bigint[] := ids;
  part text;
  child idemcat.entities;
BEGIN
  IF keys <> '{}' THEN
    wanted := idemcat.targets('{}', '{}', '{}', ids, keys);
  END IF;

  IF wanted = '{}' AND cardinality(ends) = 1 THEN
    -- The usual read is of one path alone, and the walk down it meets every row that is needed.
    FOREACH part IN ARRAY names LOOP
      SELECT * INTO child FROM idemcat.entities
      WHERE parent_id = coalesce(entity.id, 0) AND name = part AND deleted_at IS NULL;
      EXIT WHEN NOT FOUND;
      IF entity.id IS NOT NULL THEN
        entity.internal_properties := NULL;
        entity.extension := NULL;
        RETURN NEXT;
      END IF;
      entity := child;
    END LOOP;
    IF entity.id IS NOT NULL THEN
      entity.internal_properties := CASE WHEN large >= 1 THEN entity.internal_properties END;
      entity.extension := CASE WHEN large >= 2 THEN entity.extension END;
      RETURN NEXT;
    END IF;
  ELSE
    wanted := idemcat.targets(parents, names, ends, wanted, '{}');
    FOR entity IN SELECT * FROM idemcat.families(wanted, large) LOOP
      RETURN NEXT;
    END LOOP;
  END IF;
  entity := NULL;

  FOREACH known IN ARRAY keys LOOP
    SELECT * INTO claim FROM idemcat.key_claims WHERE key = known;
    IF FOUND THEN
      SELECT * INTO origin FROM idemcat.requests WHERE id = claim.request_id;
    ELSE
      SELECT * INTO origin FROM idemcat.requests WHERE key = known ORDER BY id DESC LIMIT 1;
      CONTINUE WHEN NOT FOUND;
    END IF;
    SELECT differences INTO changed FROM idemcat.versions
    WHERE (entity_id, version, request_id) = (origin.carrier_id, origin.version, origin.id);
    RETURN NEXT;
  END LOOP;

  now := floor(extract(epoch FROM clock_timestamp()) * 1000);
  RETURN NEXT;
END $$;

-- What a sequence will hand out next; null if the role may not know. Without SELECT, one that is
-- unused since it was set cannot be told from one that was reset.
CREATE FUNCTION idemcat.next_id(name text) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
  id bigint;
BEGIN
  IF has_sequence_privilege('idemcat.' || name, 'SELECT') THEN
    EXECUTE format('SELECT last_value + is_called::int FROM idemcat.%I', name) INTO id;
  ELSE
    SELECT last_value + 1 INTO id FROM pg_sequences
    WHERE schemaname = 'idemcat' AND sequencename = name;
  END IF;
  RETURN id;
END $$;

-- Each scan returns a page and then, if more follows, a row of nulls.

CREATE FUNCTION idemcat.children(parent bigint, dropped boolean, after_name text, after_id bigint,
                                 most bigint) RETURNS SETOF idemcat.entities
STABLE LANGUAGE sql AS $$
  (SELECT * FROM idemcat.entities
   WHERE NOT dropped AND deleted_at IS NULL AND parent_id = parent
     AND name >= after_name AND (name <> after_name OR id > after_id)
   ORDER BY name LIMIT most)
  UNION ALL
  (SELECT * FROM idemcat.entities
   WHERE dropped AND deleted_at IS NOT NULL AND parent_id = parent
     AND (name, id) > (after_name, after_id)
   ORDER BY name, id LIMIT most)
$$;

CREATE FUNCTION idemcat.page_of_entities(source refcursor, large bigint, rows_left bigint,
                                         bytes_left bigint) RETURNS SETOF idemcat.entities
STABLE LANGUAGE plpgsql AS $$
DECLARE
  e idemcat.entities;
BEGIN
  LOOP
    FETCH source INTO e;
    EXIT WHEN NOT FOUND;
    IF rows_left = 0 OR bytes_left < 0 THEN
      RETURN NEXT NULL;
      EXIT;
    END IF;
    e.internal_properties := CASE WHEN large >= 1 THEN e.internal_properties END;
    e.extension := CASE WHEN large >= 2 THEN e.extension END;
    RETURN NEXT e;
    rows_left := rows_left - 1;
    bytes_left := bytes_left - octet_length(e.definition) - octet_length(e.properties)
      - coalesce(octet_length(e.internal_properties), 0) - coalesce(octet_length(e.extension), 0);
  END LOOP;
  CLOSE source;
END $$;

CREATE FUNCTION idemcat.scan_children(parent bigint, dropped boolean, after_name text,
                                      after_id bigint, large bigint, most bigint, bytes bigint)
RETURNS SETOF idemcat.entities STABLE LANGUAGE plpgsql AS $$
DECLARE
  source refcursor;
BEGIN
  OPEN source NO SCROLL FOR
    SELECT * FROM idemcat.children(parent, dropped, after_name, after_id, most + 1);
  RETURN QUERY SELECT * FROM idemcat.page_of_entities(source, large, most, bytes);
END $$;

CREATE FUNCTION idemcat.scan_entities(after bigint, large bigint, most bigint, bytes bigint)
RETURNS SETOF idemcat.entities STABLE LANGUAGE plpgsql AS $$
DECLARE
  source refcursor;
BEGIN
  OPEN source NO SCROLL FOR SELECT * FROM idemcat.entities WHERE id > after ORDER BY id;
  RETURN QUERY SELECT * FROM idemcat.page_of_entities(source, large, most, bytes);
END $$;

CREATE FUNCTION idemcat.scan_requests(after bigint, rows_left bigint, bytes_left bigint)
RETURNS SETOF idemcat.requests STABLE LANGUAGE plpgsql AS $$
DECLARE
  r idemcat.requests;
BEGIN
  FOR r IN SELECT * FROM idemcat.requests WHERE id > after ORDER BY id LOOP
    IF rows_left = 0 OR bytes_left < 0 THEN
      RETURN NEXT NULL;
      EXIT;
    END IF;
    RETURN NEXT r;
    rows_left := rows_left - 1;
    bytes_left := bytes_left - octet_length(r.request) - octet_length(r.targets);
  END LOOP;
END $$;

CREATE FUNCTION idemcat.scan_journal(after_entity bigint, after_version bigint,
                                     after_request bigint, last_entity bigint, rows_left bigint,
                                     bytes_left bigint)
RETURNS TABLE (made idemcat.versions, origin idemcat.requests) STABLE LANGUAGE plpgsql AS $$
BEGIN
  FOR made IN
    SELECT * FROM idemcat.versions
    WHERE (entity_id, version, request_id) > (after_entity, after_version, after_request)
      AND entity_id <= last_entity
    ORDER BY entity_id, version, request_id
  LOOP
    IF rows_left = 0 OR bytes_left < 0 THEN
      RETURN QUERY SELECT NULL::idemcat.versions, NULL::idemcat.requests;
      EXIT;
    END IF;
    SELECT * INTO origin FROM idemcat.requests WHERE id = made.request_id;
    RETURN NEXT;
    rows_left := rows_left - 1;
    bytes_left := bytes_left - octet_length(made.differences)
      - coalesce(octet_length(origin.request) + octet_length(origin.targets), 0);
  END LOOP;
END $$;

CREATE FUNCTION idemcat.scan_claims(after_entity bigint, after_key text, last_entity bigint,
                                    rows_left bigint)
RETURNS SETOF idemcat.key_claims STABLE LANGUAGE plpgsql AS $$
DECLARE
  c idemcat.key_claims;
BEGIN
  FOR c IN
    SELECT * FROM idemcat.key_claims
    WHERE (entity_id, key) > (after_entity, after_key) AND entity_id <= last_entity
    ORDER BY entity_id, key
  LOOP
    IF rows_left = 0 THEN
      RETURN NEXT NULL;
      EXIT;
    END IF;
    RETURN NEXT c;
    rows_left := rows_left - 1;
  END LOOP;
END $$;

-- Locking -----------------------------------------------------------------------------------------

-- A new FOR SHARE lock overtakes an update that waits for the row, so busy children could starve
-- their parent. Advisory locks are granted in turn: whoever wants a parent's row takes one first.
-- Parents share 64 of them, so that no plan can fill the server's lock table.
CREATE FUNCTION idemcat.turnstile(id bigint) RETURNS bigint IMMUTABLE LANGUAGE sql AS $$
  SELECT x'6964656d63617400'::bigint + (id & 63)  -- "idemcat"
$$;

CREATE FUNCTION idemcat.lock_entities(ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_advisory_xact_lock(turnstile) FROM (
    SELECT DISTINCT idemcat.turnstile(id) FROM idemcat.entities
    WHERE id = ANY (ids) AND kind <> 'table' ORDER BY 1) parents;
  PERFORM FROM idemcat.entities WHERE id = ANY (ids) ORDER BY id FOR NO KEY UPDATE;
END $$;

-- The read must be a later statement: one that waited for a row sees its new state, but the old
-- state of everything else. For the same reason a name may lead elsewhere once the wait is over.
CREATE FUNCTION idemcat.lock_targets(parents bigint[], names text[], ends bigint[], ids bigint[],
                                     keys text[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  wanted bigint[];
  locked bigint[];
BEGIN
  LOOP
    wanted := (SELECT idemcat.targets(parents, names, ends, ids, keys));
    EXIT WHEN wanted = locked;
    PERFORM idemcat.lock_entities(wanted);
    locked := wanted;
  END LOOP;
END $$;

CREATE FUNCTION idemcat.lock_children(parent bigint, dropped boolean, after_name text,
                                      after_id bigint, most bigint) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM idemcat.lock_entities(
    ARRAY(SELECT id FROM idemcat.children(parent, dropped, after_name, after_id, most)));
END $$;

-- Writing -----------------------------------------------------------------------------------------

-- Each function carries out a run of operations of one kind, in order; an argument is a column of
-- them. Guards raise, since a pipeline would go on to commit after an update that matched no row.

CREATE FUNCTION idemcat.insert_entities(bigint[], bigint[], text[], text[], bigint[], bigint[],
                                        bigint[], bigint[], text[], text[], text[], text[])
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO idemcat.entities
  SELECT * FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12);
END $$;

CREATE FUNCTION idemcat.update_entities(
  ids bigint[], parents bigint[], kinds text[], names text[], versions bigint[],
  deletions bigint[], drops bigint[], definitions text[], property_maps text[], internals text[],
  extensions text[], read_versions bigint[], read_drops bigint[]) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  FOR i IN 1..cardinality(ids) LOOP
    IF kinds[i] <> 'table' THEN
      PERFORM pg_advisory_xact_lock(idemcat.turnstile(ids[i]));
    END IF;
    UPDATE idemcat.entities
    SET parent_id = parents[i], name = names[i], current_version = versions[i],
        deleted_at = deletions[i], dropped_by = drops[i], definition = definitions[i],
        properties = property_maps[i],
        internal_properties = coalesce(internals[i], internal_properties),
        extension = coalesce(extensions[i], extension)
    WHERE id = ids[i] AND current_version = read_versions[i]
      AND dropped_by IS NOT DISTINCT FROM read_drops[i];
    IF NOT FOUND THEN
      PERFORM idemcat.lost_race(ids[i], 'is no longer at version ' || read_versions[i]);
    END IF;
  END LOOP;
END $$;

CREATE FUNCTION idemcat.hold_parents(ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  parent bigint;
  live boolean;
BEGIN
  FOREACH parent IN ARRAY ids LOOP
    PERFORM pg_advisory_xact_lock_shared(idemcat.turnstile(parent));
    SELECT deleted_at IS NULL INTO live FROM idemcat.entities WHERE id = parent FOR SHARE;
    IF live IS NOT TRUE THEN
      PERFORM idemcat.lost_race(parent, 'has been dropped');
    END IF;
  END LOOP;
END $$;

CREATE FUNCTION idemcat.expect_childless(ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  PERFORM idemcat.lost_race(parent_id, 'has gained a child') FROM idemcat.entities
  WHERE parent_id = ANY (ids) AND deleted_at IS NULL;
END $$;

CREATE FUNCTION idemcat.claim_keys(keys text[], entities bigint[], requests bigint[],
                                   expiries bigint[], old_entities bigint[], old_requests bigint[],
                                   old_expiries bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  FOR i IN 1..cardinality(keys) LOOP
    IF old_entities[i] IS NULL THEN
      INSERT INTO idemcat.key_claims VALUES (keys[i], entities[i], requests[i], expiries[i]);
    ELSE
      UPDATE idemcat.key_claims
      SET entity_id = entities[i], request_id = requests[i], expiry = expiries[i]
      WHERE key = keys[i] AND entity_id = old_entities[i] AND expiry = old_expiries[i]
        AND request_id IS NOT DISTINCT FROM old_requests[i];
    END IF;
    IF NOT FOUND THEN
      PERFORM idemcat.lost_race(old_entities[i], 'no longer has the key ' || keys[i]);
    END IF;
  END LOOP;
END $$;

CREATE FUNCTION idemcat.release_keys(keys text[], entities bigint[], expiries bigint[])
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  FOR i IN 1..cardinality(keys) LOOP
    DELETE FROM idemcat.key_claims
    WHERE key = keys[i] AND entity_id = entities[i] AND expiry = expiries[i];
  END LOOP;
END $$;

CREATE FUNCTION idemcat.record_requests(bigint[], bigint[], text[], text[], text[], text[],
                                        bigint[], bigint[], text[], bigint[])
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  -- For a single row, unnest would cost more than the insert.
  IF cardinality($1) = 1 THEN
    INSERT INTO idemcat.requests
    VALUES ($1[1], $2[1], $3[1], $4[1], $5[1], $6[1], $7[1], $8[1], $9[1], $10[1]);
  ELSE
    INSERT INTO idemcat.requests SELECT * FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10);
  END IF;
END $$;

CREATE FUNCTION idemcat.record_versions(bigint[], bigint[], bigint[], text[])
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  IF cardinality($1) = 1 THEN
    INSERT INTO idemcat.versions VALUES ($1[1], $2[1], $3[1], $4[1]);
  ELSE
    INSERT INTO idemcat.versions SELECT * FROM unnest($1, $2, $3, $4);
  END IF;
END $$;

CREATE FUNCTION idemcat.erase_entities(ids bigint[], read_versions bigint[]) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  origin bigint;
BEGIN
  FOR i IN 1..cardinality(ids) LOOP
    DELETE FROM idemcat.entities WHERE id = ids[i] AND current_version = read_versions[i];
    IF NOT FOUND THEN
      PERFORM idemcat.lost_race(ids[i], 'is no longer at version ' || read_versions[i]);
    END IF;
    DELETE FROM idemcat.key_claims WHERE entity_id = ids[i];
    FOR origin IN DELETE FROM idemcat.versions WHERE entity_id = ids[i] RETURNING request_id LOOP
      DELETE FROM idemcat.requests
      WHERE id = origin AND NOT EXISTS (SELECT FROM idemcat.versions WHERE request_id = origin);
    END LOOP;
  END LOOP;
END $$;

CREATE FUNCTION idemcat.erase_requests(ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  erased bigint;
  erased_key text;
  made record;
BEGIN
  FOREACH erased IN ARRAY ids LOOP
    -- Entities before claims, as every other writer locks them.
    PERFORM idemcat.lock_entities(
      ARRAY(SELECT entity_id FROM idemcat.versions WHERE request_id = erased));
    FOR made IN DELETE FROM idemcat.versions WHERE request_id = erased RETURNING entity_id, version
    LOOP
      UPDATE idemcat.entities SET purged_through = made.version
      WHERE id = made.entity_id AND purged_through < made.version;
    END LOOP;
    DELETE FROM idemcat.requests WHERE id = erased RETURNING key INTO erased_key;
    DELETE FROM idemcat.key_claims WHERE key = erased_key AND request_id = erased;
  END LOOP;
END $$;

-- A commit waits for the disk and the standby only if its transaction has written to the log. The
-- weakest row lock does that and holds up no update; all that was read is earlier in the log.
CREATE FUNCTION idemcat.confirm_durable(ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  PERFORM FROM idemcat.entities WHERE id = ANY (ids) FOR KEY SHARE;
  IF NOT FOUND THEN
    PERFORM FROM idemcat.entities ORDER BY id LIMIT 1 FOR KEY SHARE;
  END IF;
END $$;

CREATE FUNCTION idemcat.set_next_ids(entities bigint[], requests bigint[]) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM setval('idemcat.entity_ids', entity, false), setval('idemcat.request_ids', request, false)
  FROM unnest(entities, requests) AS next (entity, request);
END $$;

-- Plans -------------------------------------------------------------------------------------------

-- Every query above has an index made for it. Left to statistics, a plan cached while a table was
-- small would read all of it for each row of a transaction that makes it large.
DO $$
DECLARE
  routine regprocedure;
BEGIN
  FOR routine IN
    SELECT p.oid FROM pg_proc p JOIN pg_language l ON l.oid = p.prolang
    WHERE p.pronamespace = 'idemcat'::regnamespace AND l.lanname = 'plpgsql'
      AND p.proname NOT IN ('require_format', 'prepare_to_write', 'record_requests',
                            'record_versions')
  LOOP
    EXECUTE format('ALTER FUNCTION %s SET plan_cache_mode = force_generic_plan SET jit = off
                      SET enable_seqscan = off SET enable_bitmapscan = off SET enable_sort = off
                      SET enable_hashjoin = off SET enable_mergejoin = off', routine);
  END LOOP;
END $$;
