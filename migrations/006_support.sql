-- The role `support` -------------------------------------------------------------------------------
-- SQLite cannot change a CHECK, so both tables that name a role are copied.

ALTER TABLE accounts RENAME TO old_accounts;
CREATE TABLE accounts (
    name          TEXT PRIMARY KEY,
    role          TEXT NOT NULL CHECK (role IN ('viewer', 'support', 'designer', 'admin')),
    password_hash TEXT NOT NULL,
    created_ms    INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO accounts SELECT name, role, password_hash, created_ms FROM old_accounts;
DROP TABLE old_accounts;

ALTER TABLE credentials RENAME TO old_credentials;
CREATE TABLE credentials (
    id          TEXT PRIMARY KEY,
    kind        TEXT NOT NULL CHECK (kind IN ('api_key', 'session')),
    name        TEXT NOT NULL,
    role        TEXT NOT NULL CHECK (role IN ('login', 'viewer', 'support', 'designer', 'admin')),
    secret_hash TEXT NOT NULL,
    created_ms  INTEGER NOT NULL,
    expires_ms  INTEGER NOT NULL -- 0 for never.
) STRICT, WITHOUT ROWID;
INSERT INTO credentials
SELECT id, kind, name, role, secret_hash, created_ms, expires_ms FROM old_credentials;
DROP TABLE old_credentials;

-- A player's history ------------------------------------------------------------------------------

-- The ledger and money entries by which a player gained or lost something, up to
-- `players_indexed_through`. It is filled thousands of entries at a time, with one row for each
-- player. The period comes first, so that a filling writes to few pages however large this grows.
CREATE TABLE player_index (
    period    INTEGER NOT NULL, -- last_seq / 262144.
    player    TEXT NOT NULL,
    last_seq  INTEGER NOT NULL, -- The row goes when this is pruned.
    first_ms  INTEGER NOT NULL, -- The earliest and the latest of their times.
    last_ms   INTEGER NOT NULL,
    seqs      TEXT NOT NULL,    -- A JSON array.
    PRIMARY KEY (period, player, last_seq)
) STRICT, WITHOUT ROWID;
WITH ends AS (
    SELECT seq, at_ms,
        coalesce(from_player, iif(from_store GLOB 'mail/*', substr(from_store, 6), NULL)) AS loser,
        coalesce(to_player, iif(to_store GLOB 'mail/*', substr(to_store, 6), NULL)) AS gainer
    FROM ledger
), changes AS (
              SELECT loser AS player, seq, at_ms FROM ends WHERE loser NOTNULL AND loser IS NOT gainer
    UNION ALL SELECT gainer, seq, at_ms FROM ends WHERE gainer NOTNULL AND loser IS NOT gainer
    UNION ALL SELECT player, seq, at_ms FROM money
)
INSERT INTO player_index
SELECT max(seq) / 262144, player, max(seq), min(at_ms), max(at_ms), json_group_array(seq)
FROM changes GROUP BY seq / 16384, player;
ALTER TABLE bookkeeping ADD COLUMN players_indexed_through INTEGER NOT NULL DEFAULT 0;
UPDATE bookkeeping SET players_indexed_through = max(
    (SELECT coalesce(max(seq), 0) FROM ledger), (SELECT coalesce(max(seq), 0) FROM money));

-- Returns, bans and erasures ----------------------------------------------------------------------
-- A ban is a row of `player_facts`, of the kind 'ban'.

-- In a `create`: the destroyed instance that this one is made in place of.
ALTER TABLE ledger ADD COLUMN remakes TEXT;

-- A player who is gone, and whom the history up to `through_seq` may still name. The row goes once
-- it does not. See service/model/erasure.h.
CREATE TABLE erasures (
    alias       TEXT PRIMARY KEY,
    id          TEXT NOT NULL,
    login       TEXT,
    name        TEXT,
    id_match    TEXT NOT NULL,
    login_match TEXT NOT NULL,
    name_match  TEXT NOT NULL,
    through_seq INTEGER
) STRICT, WITHOUT ROWID;
