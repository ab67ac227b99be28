-- Each function carries out a run of operations of one kind, in order; an argument is a column of
-- them. Guards raise, since a pipeline would go on to commit after an update that matched no row.

CREATE OR REPLACE FUNCTION idemcat.insert_entities(
  bigint[], bigint[], text[], text[], bigint[], bigint[], bigint[], bigint[], text[], text[],
  text[], text[])
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO idemcat.entities
  SELECT * FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12);
END $$;

CREATE OR REPLACE FUNCTION idemcat.update_entities(
  ids bigint[], parents bigint[], kinds text[], names text[], versions bigint[], deletions bigint[],
  drops bigint[], definitions text[], property_maps text[], internals text[], extensions text[],
  read_versions bigint[], read_drops bigint[])
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  FOR i IN 1..cardinality(ids) LOOP
    IF kinds[i] NOT IN ('table', 'view') THEN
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

CREATE OR REPLACE FUNCTION idemcat.put_segments(bigint[], text[], bigint[], bigint[], text[])
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  given record;
BEGIN
  -- One by one, since a single statement may not write a row twice.
  FOR given IN SELECT * FROM unnest($1, $2, $3, $4, $5) g (entity, list, number, essential, lines)
  LOOP
    INSERT INTO idemcat.segments
    VALUES (given.entity, given.list, given.number, given.essential <> 0, given.lines)
    ON CONFLICT (entity_id, list, number)
    DO UPDATE SET essential = excluded.essential, lines = excluded.lines;
  END LOOP;
END $$;

CREATE OR REPLACE FUNCTION idemcat.erase_segments(entities bigint[], lists text[], numbers bigint[])
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  FOR i IN 1..cardinality(entities) LOOP
    DELETE FROM idemcat.segments
    WHERE entity_id = entities[i] AND list = lists[i] AND number = numbers[i];
  END LOOP;
END $$;

CREATE OR REPLACE FUNCTION idemcat.hold_parents(ids bigint[])
RETURNS void LANGUAGE plpgsql AS $$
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

CREATE OR REPLACE FUNCTION idemcat.expect_childless(ids bigint[])
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  PERFORM idemcat.lost_race(parent_id, 'has gained a child') FROM idemcat.entities
  WHERE parent_id = ANY (ids) AND deleted_at IS NULL;
END $$;

CREATE OR REPLACE FUNCTION idemcat.claim_keys(
  keys text[], entities bigint[], requests bigint[], expiries bigint[], old_entities bigint[],
  old_requests bigint[], old_expiries bigint[])
RETURNS void LANGUAGE plpgsql AS $$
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

CREATE OR REPLACE FUNCTION idemcat.release_keys(keys text[], entities bigint[], expiries bigint[])
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  FOR i IN 1..cardinality(keys) LOOP
    DELETE FROM idemcat.key_claims
    WHERE key = keys[i] AND entity_id = entities[i] AND expiry = expiries[i];
  END LOOP;
END $$;

CREATE OR REPLACE FUNCTION idemcat.record_requests(
  bigint[], bigint[], text[], text[], text[], text[], bigint[], bigint[], text[], bigint[],
  bigint[], bigint[], text[], text[], bigint[])
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  -- For a single row, unnest would cost more than the insert.
  IF cardinality($1) = 1 THEN
    INSERT INTO idemcat.requests
    VALUES ($1[1], $2[1], $3[1], $4[1], $5[1], $6[1], $7[1], $8[1], $9[1], $10[1], $11[1], $12[1],
            $13[1], $14[1], $15[1]);
  ELSE
    INSERT INTO idemcat.requests
    SELECT * FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15);
  END IF;
END $$;

CREATE OR REPLACE FUNCTION idemcat.record_versions(bigint[], bigint[], bigint[], text[], text[])
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  IF cardinality($1) = 1 THEN
    INSERT INTO idemcat.versions VALUES ($1[1], $2[1], $3[1], $4[1], $5[1]);
  ELSE
    INSERT INTO idemcat.versions SELECT * FROM unnest($1, $2, $3, $4, $5);
  END IF;
END $$;

CREATE OR REPLACE FUNCTION idemcat.add_locations(text[], bigint[])
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO idemcat.locations SELECT * FROM unnest($1, $2);
END $$;

CREATE OR REPLACE FUNCTION idemcat.clear_locations(entities bigint[])
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM idemcat.locations WHERE entity_id = ANY (entities);
END $$;

CREATE OR REPLACE FUNCTION idemcat.raise_purge_marks(entities bigint[], times bigint[])
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO idemcat.purge_marks AS mark
  SELECT id, max(time) FROM unnest(entities, times) given (id, time) WHERE time IS NOT NULL
  GROUP BY id
  ON CONFLICT (entity_id) DO UPDATE SET time = excluded.time WHERE mark.time < excluded.time;
END $$;

CREATE OR REPLACE FUNCTION idemcat.erase_entities(ids bigint[], read_versions bigint[])
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  origin bigint;
  parent bigint;
  dropped bigint;
  marked bigint;
BEGIN
  FOR i IN 1..cardinality(ids) LOOP
    DELETE FROM idemcat.entities WHERE id = ids[i] AND current_version = read_versions[i]
    RETURNING parent_id, deleted_at INTO parent, dropped;
    IF NOT FOUND THEN
      PERFORM idemcat.lost_race(ids[i], 'is no longer at version ' || read_versions[i]);
    END IF;
    DELETE FROM idemcat.segments WHERE entity_id = ids[i];
    DELETE FROM idemcat.key_claims WHERE entity_id = ids[i];
    DELETE FROM idemcat.locations WHERE entity_id = ids[i];
    DELETE FROM idemcat.purge_marks WHERE entity_id = ids[i] RETURNING time INTO marked;
    PERFORM idemcat.raise_purge_marks(ARRAY[parent], ARRAY[greatest(dropped, marked)]);
    FOR origin IN DELETE FROM idemcat.versions WHERE entity_id = ids[i] RETURNING request_id LOOP
      DELETE FROM idemcat.requests
      WHERE id = origin AND NOT EXISTS (SELECT FROM idemcat.versions WHERE request_id = origin);
    END LOOP;
  END LOOP;
END $$;

CREATE OR REPLACE FUNCTION idemcat.erase_requests(ids bigint[])
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  erased bigint;
  erased_key text;
  made record;
BEGIN
  FOREACH erased IN ARRAY ids LOOP
    -- Entities before claims, as every other writer locks them.
    PERFORM idemcat.lock_entities(
      ARRAY(SELECT entity_id FROM idemcat.versions WHERE request_id = erased));
    PERFORM idemcat.raise_purge_marks(array_agg(entity_id), array_agg(time))
    FROM idemcat.versions JOIN idemcat.requests ON id = request_id WHERE request_id = erased;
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
CREATE OR REPLACE FUNCTION idemcat.confirm_durable(ids bigint[])
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  PERFORM FROM idemcat.entities WHERE id = ANY (ids) FOR KEY SHARE;
  IF NOT FOUND THEN
    PERFORM FROM idemcat.entities ORDER BY id LIMIT 1 FOR KEY SHARE;
  END IF;
END $$;

CREATE OR REPLACE FUNCTION idemcat.set_next_ids(entities bigint[], requests bigint[])
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  PERFORM setval('idemcat.entity_ids', entity, false), setval('idemcat.request_ids', request, false)
  FROM unnest(entities, requests) AS next (entity, request);
END $$;
