-- How nodes commit, and how they take leases. All of it runs at READ COMMITTED, where a statement
-- that has waited for a row checks its condition again, and each statement sees what has committed.
-- The functions that write a round's rows follow from service/store/sql/tables.c, and each release
-- makes its own: see service/store/postgres/writers.c.
--
-- Locks are taken in this order: the caller's row of `nodes`, then leases by kind and id.
-- Any other wait ends in a timeout at worst, and the call is sent again.
-- A function keeps its plans, so those that would suit an empty table are ruled out. For the same
-- reason `node + 0` keeps a search for one lease off the index by node.

-- This transaction's commit waits for the disk and the standby, whatever the database's defaults.
-- Only a warning tells of a wait for the standby that was cancelled, so warnings must be sent.
CREATE FUNCTION commit_durably() RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    unused text := set_config('client_min_messages', 'warning', true);
BEGIN
    IF current_setting('synchronous_commit') IN ('off', 'local') THEN
        unused := set_config('synchronous_commit', 'on', true);
    END IF;
END $$;

-- For the rest of the transaction. A call that times out is sent again: see end_stalled_calls().
CREATE FUNCTION begin_call() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM set_config('lock_timeout', '250ms', true), commit_durably();
END $$;

CREATE FUNCTION raise_fenced(me bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM nodes WHERE id = me AND NOT dead) THEN
        RAISE 'node % is out of step, as it is after a restore or an asynchronous failover', me;
    END IF;
    RAISE 'node % is fenced: it was silent for too long, and has been taken over', me;
END $$;

-- The fence, for a transaction that is not a round.
CREATE FUNCTION fence(me bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM begin_call();
    UPDATE nodes SET round = round WHERE id = me AND NOT dead;
    IF NOT FOUND THEN PERFORM raise_fenced(me); END IF;
END $$;

-- The fence. This and end_node() lock the same row until they commit, so a round either comes
-- before a takeover, and the next holder loads it, or fails whole.
-- Returns the id of the round's batch, 0 if it has no events, or NULL if it was applied before.
CREATE FUNCTION begin_round(
    me bigint, number bigint, events bigint, saves_access boolean, lasts_ms bigint,
    new_ended_ms bigint, new_system_ms bigint, new_draining boolean, new_load_pct bigint,
    new_rooms bigint, new_players bigint, new_content_seen bigint, new_access_seen bigint
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    batch bigint := 0;
BEGIN
    PERFORM begin_call();
    UPDATE nodes SET round = number, expires_ms = clock_ms() + lasts_ms,
        ended_ms = new_ended_ms, system_ms = new_system_ms, draining = new_draining,
        load_pct = new_load_pct, rooms = new_rooms, players = new_players,
        content_seen = new_content_seen, access_seen = new_access_seen
    WHERE id = me AND NOT dead AND round = number - 1;
    IF NOT FOUND THEN
        -- It may be visible and not yet on the standby. A write makes this commit wait for that.
        UPDATE nodes SET expires_ms = clock_ms() + lasts_ms
        WHERE id = me AND NOT dead AND round = number;
        IF NOT FOUND THEN PERFORM raise_fenced(me); END IF;
        RETURN NULL;
    END IF;
    IF saves_access THEN UPDATE counters SET value = value + 1 WHERE name = 'access'; END IF;
    IF events > 0 THEN INSERT INTO batches (events) VALUES (events) RETURNING id INTO batch; END IF;
    RETURN batch;
END $$;

CREATE FUNCTION save_economy_changes(bigint[], text[], text[], text[], float8[], float8[])
RETURNS void LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    INSERT INTO economy_changes
    SELECT unnest($1), unnest($2), unnest($3), unnest($4), unnest($5), unnest($6);
END $$;

-- Saves those that are not there already, and returns the id of each.
CREATE FUNCTION save_chunks(level bigint, digests bytea[], contents bytea[]) RETURNS bigint[]
LANGUAGE sql AS $$
    SELECT begin_call();
    INSERT INTO chunks (digest, height, bytes)
    SELECT digest, level, bytes FROM unnest(digests, contents) AS given (digest, bytes)
    WHERE NOT EXISTS (SELECT FROM chunks WHERE digest = given.digest)
    ON CONFLICT (digest) DO NOTHING;
    SELECT array_agg(id ORDER BY number)
    FROM unnest(digests) WITH ORDINALITY AS given (digest, number) JOIN chunks USING (digest);
$$;

-- As struct cluster_news has it.
CREATE FUNCTION cluster_news() RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    news bigint[];
BEGIN
    SELECT ARRAY[(SELECT coalesce(max(number), 0) FROM revisions),
                 max(value) FILTER (WHERE name = 'access'),
                 max(value) FILTER (WHERE name = 'history'), clock_ms()]
    INTO news FROM counters;
    RETURN news;
END $$;

-- Leases ------------------------------------------------------------------------------------------

-- A round's lease records, at most one for each lease. `made` says that the round made it, and
-- `holders` who has it afterwards: 0 for nobody, and another node if it is offered to that one.
CREATE FUNCTION save_leases(
    me bigint, offer_ms bigint, kinds text[], ids text[], made boolean[], holders bigint[]
) RETURNS void LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
    change record;
    frees_players boolean := false;
BEGIN
    FOR change IN
        SELECT unnest(kinds)::lease_kind AS kind, unnest(ids) COLLATE "C" AS id,
            unnest(made) AS is_new, unnest(holders) AS holder
        ORDER BY 1, 2
    LOOP
        IF change.is_new THEN
            INSERT INTO leases VALUES (change.kind, change.id, me, NULL)
            ON CONFLICT (kind, id) DO UPDATE SET offered_until_ms = NULL WHERE leases.node = me;
            IF NOT FOUND THEN
                RAISE 'the new % % is leased to another node', change.kind, change.id;
            END IF;
        END IF;
        IF change.holder = 0 THEN
            DELETE FROM leases
            WHERE kind = change.kind AND id = change.id AND node + 0 = me AND offered_until_ms IS NULL;
            IF change.kind = 'room' AND NOT frees_players THEN
                frees_players := EXISTS (SELECT FROM players WHERE room = change.id);
            END IF;
        ELSIF change.holder <> me THEN
            UPDATE leases SET node = change.holder, offered_until_ms = clock_ms() + offer_ms
            WHERE kind = change.kind AND id = change.id AND node + 0 = me AND offered_until_ms IS NULL;
        END IF;
    END LOOP;
    IF frees_players THEN UPDATE counters SET value = value + 1 WHERE name = 'freed'; END IF;
END $$;

-- The leases that each request needs, as store/leases.h has it, with the node that holds each or is
-- offered it, or NULL.
CREATE FUNCTION needed_leases(kinds text[], ids text[])
RETURNS TABLE (request bigint, kind lease_kind, id text, holder bigint) LANGUAGE sql STABLE AS $$
    SELECT asked.number, needed.kind, needed.id COLLATE "C",
        (SELECT node FROM live_leases WHERE kind = needed.kind AND id = needed.id COLLATE "C")
    FROM unnest(kinds, ids) WITH ORDINALITY AS asked (kind, id, number)
    LEFT JOIN LATERAL (
        SELECT * FROM rooms WHERE rooms.id = CASE asked.kind
            WHEN 'room' THEN asked.id COLLATE "C"
            WHEN 'player' THEN (SELECT room FROM players WHERE players.id = asked.id COLLATE "C") END
        LIMIT 1) AS room ON true
    CROSS JOIN LATERAL (
                  SELECT asked.kind::lease_kind, asked.id COLLATE "C" WHERE room.id IS NULL
        UNION ALL SELECT 'group', coalesce(room.room_group, room.id) WHERE room.id IS NOT NULL
        UNION ALL SELECT 'room', room.id WHERE room.id IS NOT NULL
        UNION ALL SELECT 'player', players.id FROM players WHERE players.room = room.id
    ) AS needed (kind, id)
    WHERE asked.id IS NOT NULL
$$;

-- Returns the holder for each request. Every attempt has a higher number, so one that was given up
-- for lost cannot arrive late and take what its node believes that it does not hold.
CREATE FUNCTION acquire_leases(
    me bigint, attempt bigint, offer_ms bigint, kinds text[], ids text[], offers bigint[]
) RETURNS bigint[] LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off
SET enable_hashjoin = off SET enable_mergejoin = off AS $$
DECLARE
    holders bigint[] := array_fill(NULL::bigint, ARRAY[cardinality(ids)]);
    found_held record;
    locked_kinds lease_kind[];
    locked_ids text[];
    needs_kinds lease_kind[];
    needs_ids text[];
    needs_holders bigint[];
    taker bigint;
BEGIN
    PERFORM begin_call();
    UPDATE nodes SET acquisition = attempt WHERE id = me AND NOT dead AND acquisition < attempt;
    IF NOT FOUND THEN PERFORM raise_fenced(me); END IF;

    -- To name another holder takes no lock: that answer may be out of date by its arrival anyway.
    FOR found_held IN
        SELECT request, (array_agg(holder ORDER BY kind, id) FILTER (WHERE holder <> me))[1] AS other,
            array_agg(kind) AS its_kinds, array_agg(id) AS its_ids
        FROM needed_leases(kinds, ids) GROUP BY request
    LOOP
        holders[found_held.request] := found_held.other;
        CONTINUE WHEN found_held.other IS NOT NULL;
        locked_kinds := locked_kinds || found_held.its_kinds;
        locked_ids := locked_ids || found_held.its_ids;
    END LOOP;
    IF locked_ids IS NULL THEN RETURN holders; END IF;

    -- Locks the rest. One that has no row gets one for node 0, which no other transaction sees.
    INSERT INTO leases
    SELECT DISTINCT unnest(locked_kinds), unnest(locked_ids) COLLATE "C", 0, NULL::bigint ORDER BY 1, 2
    ON CONFLICT (kind, id) DO UPDATE SET node = 0 WHERE false;

    FOR i IN 1 .. cardinality(ids) LOOP
        CONTINUE WHEN holders[i] IS NOT NULL;
        -- Read again: the last holder may have moved a player before it let go.
        SELECT array_agg(kind), array_agg(id), array_agg(holder),
            (array_agg(holder ORDER BY kind, id) FILTER (WHERE holder <> me))[1]
        INTO needs_kinds, needs_ids, needs_holders, taker
        FROM needed_leases(kinds[i:i], ids[i:i]);
        holders[i] := taker;
        CONTINUE WHEN taker IS NOT NULL;
        IF EXISTS (SELECT unnest(needs_kinds), unnest(needs_ids) COLLATE "C"
                   EXCEPT SELECT unnest(locked_kinds), unnest(locked_ids) COLLATE "C") THEN
            RAISE serialization_failure USING MESSAGE = 'a room changed while it was being leased';
        END IF;

        taker := me;
        IF offers[i] <> 0 AND array_position(needs_holders, me) IS NULL THEN
            taker := coalesce((SELECT id FROM nodes WHERE id = offers[i] AND NOT dead), me);
        END IF;
        UPDATE leases
        SET node = taker, offered_until_ms = CASE WHEN taker <> me THEN clock_ms() + offer_ms END
        FROM unnest(needs_kinds, needs_ids) AS needed (kind, id)
        WHERE leases.kind = needed.kind AND leases.id = needed.id COLLATE "C"
          AND (node <> taker OR offered_until_ms IS NOT NULL);
        holders[i] := taker;
    END LOOP;
    DELETE FROM leases USING unnest(locked_kinds, locked_ids) AS locked (kind, id)
    WHERE leases.kind = locked.kind AND leases.id = locked.id COLLATE "C" AND node + 0 = 0;
    RETURN holders;
END $$;

-- Those that nobody holds, and this node could take, that have players or a timer that is due.
-- Only with `looks_at_all` does it hop along the index from each occupied room to the next.
CREATE FUNCTION unleased_rooms(me bigint, until_ms bigint, most bigint, looks_at_all boolean)
RETURNS SETOF rooms
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off
SET enable_hashjoin = off SET enable_mergejoin = off AS $$
BEGIN
    RETURN QUERY
    WITH RECURSIVE occupied (id) AS (
        SELECT min(room) FROM players WHERE looks_at_all
        UNION ALL
        SELECT (SELECT min(room) FROM players WHERE room > occupied.id) FROM occupied
        WHERE id IS NOT NULL
    ), offered AS MATERIALIZED (
        SELECT kind, id FROM leases WHERE offered_until_ms IS NOT NULL
    ), unleased AS MATERIALIZED (
        SELECT id FROM (
                  SELECT id FROM occupied
            UNION SELECT room FROM timers WHERE due_ms <= until_ms
            UNION SELECT id FROM offered
                  WHERE kind = 'room' AND EXISTS (SELECT FROM players WHERE room = offered.id)) AS busy
        WHERE (SELECT node FROM live_leases WHERE kind = 'room' AND id = busy.id) IS NULL
    )
    SELECT rooms.* FROM unleased JOIN rooms USING (id)
    WHERE me = coalesce((SELECT node FROM live_leases
                         WHERE kind = 'group' AND id = coalesce(room_group, rooms.id)), me)
    ORDER BY rooms.id LIMIT most;
END $$;

-- Nodes -------------------------------------------------------------------------------------------

-- Marks it dead and frees its leases. Unless it is `leaving`, only if it has expired.
CREATE FUNCTION end_node(ended bigint, leaving boolean) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    node_row nodes;
BEGIN
    PERFORM begin_call();
    UPDATE nodes SET dead = true
    WHERE id = ended AND NOT dead AND (leaving OR expires_ms < clock_ms())
    RETURNING * INTO node_row;
    IF NOT FOUND THEN RETURN false; END IF;

    DELETE FROM leases WHERE (kind, id) IN
        (SELECT kind, id FROM leases WHERE node = ended ORDER BY kind, id FOR UPDATE);
    IF FOUND THEN UPDATE counters SET value = value + 1 WHERE name = 'freed'; END IF;
    UPDATE runs SET ended_ms = node_row.ended_ms, system_ms = node_row.system_ms
    WHERE number = (SELECT max(number) FROM runs) AND ended_ms <= node_row.ended_ms;
    RETURN true;
END $$;

-- A node that is frozen or cut off in the middle of a call keeps its locks, whatever PostgreSQL's
-- timeouts. This ends the server processes of such calls, which is safe because a node that lives
-- sends them again: those that have waited a second for their node, and any that has locked the
-- row of `victim`, if that node has expired. Returns how many it ended.
CREATE FUNCTION end_stalled_calls(victim bigint) RETURNS bigint LANGUAGE sql AS $$
    SELECT count(*) FILTER (WHERE pg_terminate_backend(pid)) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user AND pid <> pg_backend_pid()
      AND application_name = 'latch' AND backend_xid IS NOT NULL
      AND (wait_event_type = 'Client' AND state_change < clock_timestamp() - interval '1 second'
           OR backend_xid = (SELECT xmax FROM nodes WHERE id = victim AND expires_ms < clock_ms()))
$$;

-- Upkeep ------------------------------------------------------------------------------------------

-- Moves `economy_changes` into the totals. Beyond `causes_max` for one thing and day, the rest are
-- '(other)'.
CREATE FUNCTION add_up_economy(causes_max bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    change economy_changes;
BEGIN
    IF NOT EXISTS (SELECT FROM economy_changes) THEN RETURN; END IF;
    UPDATE counters SET value = value + 1 WHERE name = 'economy';
    FOR change IN
        WITH moved AS (DELETE FROM economy_changes RETURNING *)
        SELECT day, type, id, cause, sum(made), sum(destroyed) FROM moved
        GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4
    LOOP
        PERFORM add_to_economy(change, causes_max);
    END LOOP;
END $$;

CREATE FUNCTION add_to_economy(change economy_changes, causes_max bigint) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
BEGIN
    INSERT INTO economy_days
    SELECT change.day, change.type, change.id,
        CASE WHEN count(*) < causes_max OR bool_or(cause = change.cause) THEN change.cause
            ELSE '(other)' END,
        change.made, change.destroyed
    FROM economy_days WHERE day = change.day AND type = change.type AND id = change.id
    ON CONFLICT (day, type, id, cause) DO UPDATE
    SET made = economy_days.made + excluded.made,
        destroyed = economy_days.destroyed + excluded.destroyed;

    INSERT INTO economy VALUES (change.type, change.id, 0, change.made - change.destroyed)
    ON CONFLICT (type, id) DO UPDATE SET amount = economy.amount + excluded.amount;
END $$;

-- Each node calls it every few seconds.
CREATE FUNCTION tidy_up(causes_max bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM begin_call();
    PERFORM add_up_economy(causes_max);
    DELETE FROM leases WHERE (kind, id) IN (
        SELECT kind, id FROM leases WHERE offered_until_ms < clock_ms() FOR UPDATE SKIP LOCKED);
    IF FOUND THEN UPDATE counters SET value = value + 1 WHERE name = 'freed'; END IF;
END $$;
