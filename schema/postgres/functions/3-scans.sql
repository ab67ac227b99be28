-- Each scan returns a page and then, if more may follow, a row of nulls.

CREATE OR REPLACE FUNCTION idemcat.children(
  parent bigint, dropped boolean, after_name text, after_id bigint, most bigint)
RETURNS SETOF idemcat.entities STABLE LANGUAGE sql AS $$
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

CREATE OR REPLACE FUNCTION idemcat.page_of_entities(
  source refcursor, large bigint, rows_left bigint, bytes_left bigint)
RETURNS SETOF idemcat.entities STABLE LANGUAGE plpgsql AS $$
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
    IF large >= 2 THEN
      bytes_left := bytes_left - (SELECT coalesce(sum(octet_length(lines)), 0)
                                  FROM idemcat.segments WHERE entity_id = e.id);
    END IF;
  END LOOP;
  CLOSE source;
END $$;

CREATE OR REPLACE FUNCTION idemcat.scan_children(
  parent bigint, dropped boolean, after_name text, after_id bigint, large bigint, most bigint,
  bytes bigint)
RETURNS SETOF idemcat.entities STABLE LANGUAGE plpgsql AS $$
DECLARE
  source refcursor;
BEGIN
  OPEN source NO SCROLL FOR
    SELECT * FROM idemcat.children(parent, dropped, after_name, after_id, most + 1);
  RETURN QUERY SELECT * FROM idemcat.page_of_entities(source, large, most, bytes);
END $$;

CREATE OR REPLACE FUNCTION idemcat.scan_entities(
  after bigint, large bigint, most bigint, bytes bigint)
RETURNS SETOF idemcat.entities STABLE LANGUAGE plpgsql AS $$
DECLARE
  source refcursor;
BEGIN
  OPEN source NO SCROLL FOR SELECT * FROM idemcat.entities WHERE id > after ORDER BY id;
  RETURN QUERY SELECT * FROM idemcat.page_of_entities(source, large, most, bytes);
END $$;

CREATE OR REPLACE FUNCTION idemcat.scan_requests(after bigint, rows_left bigint, bytes_left bigint)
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

CREATE OR REPLACE FUNCTION idemcat.scan_journal(
  after_entity bigint, after_version bigint, after_request bigint, last_entity bigint,
  rows_left bigint, bytes_left bigint)
RETURNS TABLE (made idemcat.versions, made_by idemcat.requests) STABLE LANGUAGE plpgsql AS $$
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
    SELECT * INTO made_by FROM idemcat.requests WHERE id = made.request_id;
    RETURN NEXT;
    rows_left := rows_left - 1;
    bytes_left := bytes_left - octet_length(made.differences) - octet_length(made.replaced)
      - coalesce(octet_length(made_by.request) + octet_length(made_by.targets), 0);
  END LOOP;
END $$;

CREATE OR REPLACE FUNCTION idemcat.scan_claims(
  after_entity bigint, after_key text, last_entity bigint, rows_left bigint)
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

CREATE OR REPLACE FUNCTION idemcat.scan_write(
  number bigint, after_request bigint, after_entity bigint, after_version bigint, rows_left bigint,
  bytes_left bigint)
RETURNS TABLE (made idemcat.versions, made_by idemcat.requests) STABLE LANGUAGE plpgsql AS $$
DECLARE
  last_request bigint := coalesce(
    (SELECT max(id) FROM idemcat.requests WHERE write_id = number AND write_id <> id), number);
BEGIN
  FOR made IN
    SELECT * FROM idemcat.versions
    WHERE (request_id, entity_id, version) > (after_request, after_entity, after_version)
      AND request_id <= last_request
    ORDER BY request_id, entity_id, version
  LOOP
    SELECT * INTO made_by FROM idemcat.requests WHERE id = made.request_id;
    CONTINUE WHEN made_by.write_id IS DISTINCT FROM number;
    IF rows_left = 0 OR bytes_left < 0 THEN
      RETURN QUERY SELECT NULL::idemcat.versions, NULL::idemcat.requests;
      EXIT;
    END IF;
    RETURN NEXT;
    rows_left := rows_left - 1;
    bytes_left := bytes_left - octet_length(made.differences) - octet_length(made.replaced)
      - octet_length(made_by.request) - octet_length(made_by.targets);
  END LOOP;
END $$;

-- The last entry that an index on left(text, 512) can have for a text that starts with `prefix`.
CREATE OR REPLACE FUNCTION idemcat.last_entry(prefix text)
RETURNS text STABLE LANGUAGE sql AS $$
  SELECT left(prefix || repeat(convert_from(decode('f48fbfbf', 'hex'), 'UTF8'), 512), 512)
$$;

CREATE OR REPLACE FUNCTION idemcat.scan_steps(
  wanted text, prefix text, after_step text, after_id bigint, rows_left bigint, bytes_left bigint)
RETURNS SETOF idemcat.requests STABLE LANGUAGE plpgsql AS $$
DECLARE
  r idemcat.requests;
BEGIN
  FOR r IN
    SELECT * FROM idemcat.requests
    WHERE left(step, 512) BETWEEN left(greatest(prefix, after_step COLLATE "C"), 512)
                              AND idemcat.last_entry(prefix)
      AND step <> '' AND starts_with(step, prefix) AND metalake = wanted
      AND (step, id) > (after_step, after_id)
    ORDER BY left(step, 512), step, id
  LOOP
    IF rows_left = 0 OR bytes_left < 0 THEN
      RETURN NEXT NULL;
      EXIT;
    END IF;
    RETURN NEXT r;
    rows_left := rows_left - 1;
    bytes_left := bytes_left - octet_length(r.request) - octet_length(r.targets);
  END LOOP;
END $$;

CREATE OR REPLACE FUNCTION idemcat.scan_locations(
  texts text[], prefixes text[], with_dropped boolean, after_location text, after_entity bigint,
  most bigint)
RETURNS SETOF idemcat.locations STABLE LANGUAGE plpgsql AS $$
DECLARE
  returned bigint;
BEGIN
  RETURN QUERY
    SELECT DISTINCT hit.*
    FROM (SELECT t, left(t, 512), false FROM unnest(texts) t
          UNION ALL
          SELECT p, idemcat.last_entry(p), true FROM unnest(prefixes) p) wanted (head, last, partial),
    LATERAL (
      SELECT * FROM idemcat.locations
      WHERE left(location, 512) BETWEEN left(greatest(head, after_location COLLATE "C"), 512) AND last
        AND CASE WHEN partial THEN starts_with(location, head) ELSE location = head END
        AND (location, entity_id) > (after_location, after_entity)
        AND (with_dropped OR (SELECT deleted_at IS NULL FROM idemcat.entities WHERE id = entity_id))
      ORDER BY left(location, 512), location, entity_id LIMIT most) hit
    ORDER BY 1, 2 LIMIT most;
  GET DIAGNOSTICS returned = ROW_COUNT;
  IF returned = most THEN
    RETURN NEXT NULL;
  END IF;
END $$;

CREATE OR REPLACE FUNCTION idemcat.scan_purge_marks(after bigint, last bigint, most bigint)
RETURNS SETOF idemcat.purge_marks STABLE LANGUAGE plpgsql AS $$
DECLARE
  returned bigint;
BEGIN
  RETURN QUERY
    SELECT * FROM idemcat.purge_marks WHERE entity_id > after AND entity_id <= last
    ORDER BY entity_id LIMIT most;
  GET DIAGNOSTICS returned = ROW_COUNT;
  IF returned = most THEN
    RETURN NEXT NULL;
  END IF;
END $$;
