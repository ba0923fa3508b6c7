-- How queries read, and how the feed gets its numbers.

-- For the rest of the transaction. The planner's figures lag behind tables that grow and are pruned
-- as fast as these, so what has an index must use it, as it does in SQLite.
CREATE FUNCTION use_indexes() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    SET LOCAL enable_seqscan = off;
    SET LOCAL enable_bitmapscan = off;
    SET LOCAL enable_hashjoin = off;
    SET LOCAL enable_mergejoin = off;
    SET LOCAL jit = off;
END $$;

-- A reader holds no lock that a round needs, so its name keeps end_stalled_calls() off it. But the
-- snapshot of one that has frozen would keep dead rows for ever.
CREATE FUNCTION begin_reading(by_index boolean) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    SET LOCAL application_name = 'latch reader';
    SET LOCAL idle_in_transaction_session_timeout = '60s';
    SET LOCAL jit = off;
    IF by_index THEN PERFORM use_indexes(); ELSE SET LOCAL cursor_tuple_fraction = 1; END IF;
END $$;

-- A commit that was interrupted is visible before the standby has it. This makes the transaction
-- write to the log, so that its own commit waits until the standby has all that it may have read.
CREATE FUNCTION wait_for_standby() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF current_setting('synchronous_standby_names') = '' THEN RETURN; END IF;
    PERFORM begin_call(), pg_logical_emit_message(true, 'latch', '');
END $$;

-- What the SQL that is shared with SQLite calls ---------------------------------------------------
-- Each is simple enough for the planner to inline.

CREATE FUNCTION iif(test boolean, yes anycompatible, no anycompatible) RETURNS anycompatible
LANGUAGE sql IMMUTABLE AS 'SELECT CASE WHEN test THEN yes ELSE no END';

CREATE FUNCTION instr(whole text, part text) RETURNS integer LANGUAGE sql IMMUTABLE
RETURN strpos(whole, part);

-- Latch folds case and accents itself, so this passes all text that is not ASCII for it to test.
CREATE FUNCTION contains(whole text, folded text) RETURNS boolean LANGUAGE sql IMMUTABLE
RETURN folded IS NULL OR strpos(lower(whole COLLATE "C"), folded) > 0 OR octet_length(whole) > length(whole);

-- Whether erasing a player might change the text. JSON may have a name with escapes.
CREATE FUNCTION may_name(whole text, id text, login text, name text) RETURNS boolean LANGUAGE sql IMMUTABLE
RETURN strpos(whole, id) > 0 OR strpos(whole, login) > 0 OR strpos(whole, name) > 0 OR strpos(whole, E'\\') > 0;

-- What lies in a player's mailbox is theirs.
CREATE FUNCTION owner_of(player text, store text) RETURNS text LANGUAGE sql IMMUTABLE
RETURN coalesce(player, CASE WHEN starts_with(store, 'mail/') THEN substr(store, 6) END);

-- A player's history has the entries by which they gained or lost something.
CREATE INDEX ledger_by_loser ON ledger (owner_of(from_player, from_store), batch, n, at_ms)
WHERE owner_of(from_player, from_store) <> coalesce(owner_of(to_player, to_store), '');
CREATE INDEX ledger_by_gainer ON ledger (owner_of(to_player, to_store), batch, n, at_ms)
WHERE owner_of(to_player, to_store) <> coalesce(owner_of(from_player, from_store), '');
CREATE INDEX money_by_player ON money (player, batch, n, at_ms);

-- Numbering the feed ------------------------------------------------------------------------------

-- Each batch that has no `first_seq`, with the one that it would be given now.
CREATE VIEW waiting_batches AS
SELECT id, events,
    (SELECT value FROM counters WHERE name = 'seq') + 1 - events + sum(events) OVER (ORDER BY id)::bigint AS first_seq
FROM batches WHERE first_seq IS NULL;

CREATE VIEW all_batches AS
SELECT id, first_seq FROM batches WHERE first_seq IS NOT NULL UNION ALL SELECT id, first_seq FROM waiting_batches;

-- Gives every batch that has been committed its place in the feed. Call it at READ COMMITTED: the
-- statement after the lock then sees what the last holder numbered, so no seq is skipped or given
-- twice, and a batch that commits late goes after all that any reader has been told of.
CREATE FUNCTION number_batches() RETURNS void LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM batches WHERE first_seq IS NULL) THEN RETURN; END IF;
    PERFORM commit_durably(); -- After a crash, the same batches might be numbered in another order.
    PERFORM FROM counters WHERE name = 'seq' FOR UPDATE;
    WITH numbered AS (
        UPDATE batches SET first_seq = waiting.first_seq,
            has_ledger           = (SELECT min(n) FROM ledger           WHERE batch = batches.id) NOTNULL,
            has_uses             = (SELECT min(n) FROM uses             WHERE batch = batches.id) NOTNULL,
            has_money            = (SELECT min(n) FROM money            WHERE batch = batches.id) NOTNULL,
            has_emits            = (SELECT min(n) FROM emits            WHERE batch = batches.id) NOTNULL,
            has_joins_and_leaves = (SELECT min(n) FROM joins_and_leaves WHERE batch = batches.id) NOTNULL
        FROM waiting_batches AS waiting WHERE batches.id = waiting.id AND batches.first_seq IS NULL
        RETURNING batches.events)
    UPDATE counters SET value = value + (SELECT coalesce(sum(events), 0) FROM numbered) WHERE name = 'seq';
END $$;

-- For a round that saves an erasure after so many of the events of its batch, which is 0 if it
-- has none. The player may have come back within that round, and what follows must be left alone.
CREATE FUNCTION erasure_seq(round_batch bigint, events_before bigint) RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
    PERFORM number_batches();
    RETURN coalesce((SELECT first_seq + events_before - 1 FROM batches WHERE id = round_batch),
                    (SELECT value FROM counters WHERE name = 'seq'));
END $$;
