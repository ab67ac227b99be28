-- The targets of a read. The paths come as a tree: step i is the child names[i] of the earlier
-- step parents[i], or of the root for 0, and `ends` are the steps at which a path ends.
CREATE OR REPLACE FUNCTION idemcat.targets(
  parents bigint[], names text[], ends bigint[], ids bigint[], keys text[])
RETURNS bigint[] STABLE LANGUAGE plpgsql AS $$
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
CREATE OR REPLACE FUNCTION idemcat.families(wanted bigint[], large bigint)
RETURNS SETOF idemcat.entities STABLE LANGUAGE sql AS $$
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

-- An entity's segments as one text, so that they can be a column beside it. The list, the number,
-- the flag and the lines of each all end in U+001F, which JSON cannot hold. Null if there are none.
CREATE OR REPLACE FUNCTION idemcat.segments_of(entity bigint, only_essential boolean)
RETURNS text STABLE LANGUAGE plpgsql AS $$
BEGIN
  RETURN (
    SELECT string_agg(concat_ws(E'\x1f', list, number, essential, lines, ''), '') FROM (
      SELECT * FROM idemcat.segments WHERE entity_id = entity AND (essential OR NOT only_essential)
      ORDER BY list, number) wanted);
END $$;

-- A row holds an entity, or what is known of a key, or, last of all, the time. Being STABLE, the
-- whole function sees one snapshot.
CREATE OR REPLACE FUNCTION idemcat.read(
  parents bigint[], names text[], ends bigint[], ids bigint[], keys text[], large bigint)
RETURNS TABLE (entity idemcat.entities, known text, claim idemcat.key_claims, made_by
               idemcat.requests, changed text, now bigint) STABLE LANGUAGE plpgsql AS $$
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
      SELECT * INTO made_by FROM idemcat.requests WHERE id = claim.request_id;
    ELSE
      SELECT * INTO made_by FROM idemcat.requests WHERE key = known ORDER BY id DESC LIMIT 1;
      CONTINUE WHEN NOT FOUND;
    END IF;
    SELECT differences INTO changed FROM idemcat.versions
    WHERE (entity_id, version, request_id) = (made_by.carrier_id, made_by.version, made_by.id);
    RETURN NEXT;
  END LOOP;

  now := floor(extract(epoch FROM clock_timestamp()) * 1000);
  RETURN NEXT;
END $$;

-- What a sequence will hand out next; null if the role may not know. Without SELECT, one that is
-- unused since it was set cannot be told from one that was reset.
CREATE OR REPLACE FUNCTION idemcat.next_id(name text)
RETURNS bigint LANGUAGE plpgsql AS $$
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
