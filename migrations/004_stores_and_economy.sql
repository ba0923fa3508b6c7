-- Items may lie in stores and mailboxes, which belong to no player or room.
-- SQLite cannot change a CHECK, so `instances` is copied. The ledger only gains columns.
--
-- A store has no row of its own. It is known by its address, which is its kind, a '/' and its key,
-- and a mailbox's address is 'mail/' and a player's id.

-- The world ---------------------------------------------------------------------------------------

ALTER TABLE instances RENAME TO old_instances;
-- An instance is one row, and a row has exactly one place. That no two share a slot is left to the
-- audit: a swap passes through that state, and SQLite cannot defer a unique index.
-- One that is inside another has the player, room or store of the outermost, and is loaded with that.
-- The CHECK calls no function: one that did would make SQLite keep a journal for each write.
CREATE TABLE instances (
    id        TEXT PRIMARY KEY,
    item      TEXT NOT NULL,
    count     INTEGER NOT NULL CHECK (count > 0),
    charges   INTEGER NOT NULL CHECK (charges >= -1), -- -1 is unlimited.
    activated INTEGER NOT NULL CHECK (activated IN (0, 1)),
    vars      TEXT,                       -- A JSON object in order of name, or NULL for none.
    spoils_ms INTEGER NOT NULL DEFAULT 0, -- 0 for never.
    place     TEXT NOT NULL,
    player    TEXT REFERENCES players DEFERRABLE INITIALLY DEFERRED,
    room      TEXT,
    object    TEXT,
    inside    TEXT REFERENCES instances DEFERRABLE INITIALLY DEFERRED,
    section   TEXT,
    slot      INTEGER CHECK (slot >= 0),
    store     TEXT,
    FOREIGN KEY (room, object) REFERENCES objects DEFERRABLE INITIALLY DEFERRED,
    CONSTRAINT exactly_one_place CHECK ((player NOTNULL) + (room NOTNULL) + (store NOTNULL) = 1 AND CASE place
        WHEN 'carried'   THEN player NOTNULL AND object ISNULL  AND inside ISNULL AND slot NOTNULL AND section NOTNULL
        WHEN 'ground'    THEN room NOTNULL   AND object NOTNULL AND inside ISNULL AND slot ISNULL  AND section ISNULL
        WHEN 'stash'     THEN player NOTNULL AND object ISNULL  AND inside ISNULL AND slot NOTNULL AND section ISNULL
        WHEN 'container' THEN room NOTNULL   AND object NOTNULL AND inside ISNULL AND slot NOTNULL
        WHEN 'item'      THEN object ISNULL  AND inside NOTNULL AND slot NOTNULL
        WHEN 'store'     THEN store NOTNULL  AND object ISNULL  AND inside ISNULL AND slot NOTNULL AND (store < 'mail/' OR store >= 'mail0')
        WHEN 'mail'      THEN store NOTNULL  AND object ISNULL  AND inside ISNULL AND slot NOTNULL AND store > 'mail/' AND store < 'mail0'
        ELSE 0 END)
) STRICT, WITHOUT ROWID;
INSERT INTO instances
SELECT id, item, count, charges, activated, vars, spoils_ms, place, player, room, object, inside, section, slot, NULL
FROM old_instances;
DROP TABLE old_instances;
CREATE INDEX instances_by_player ON instances (player) WHERE player IS NOT NULL;
CREATE INDEX instances_by_object ON instances (room, object) WHERE room IS NOT NULL;
CREATE INDEX instances_by_store ON instances (store) WHERE store IS NOT NULL;
CREATE INDEX instances_by_item ON instances (item);
CREATE INDEX instances_by_parent ON instances (inside) WHERE inside IS NOT NULL;
CREATE INDEX spoiling_instances ON instances (spoils_ms) WHERE spoils_ms > 0;

CREATE TABLE store_facts (
    store TEXT NOT NULL,
    kind  TEXT NOT NULL,
    name  TEXT NOT NULL,
    value REAL NOT NULL,
    text  TEXT, -- It stands in place of `value`.
    PRIMARY KEY (store, kind, name)
) STRICT, WITHOUT ROWID;

-- The one room that the teleport is to, which may not have been made yet.
ALTER TABLE players ADD COLUMN travel_room TEXT;

-- JSON: what the player had been asked for.
ALTER TABLE timers ADD COLUMN params TEXT;
ALTER TABLE player_timers ADD COLUMN params TEXT;

-- History -----------------------------------------------------------------------------------------

ALTER TABLE ledger ADD COLUMN from_store TEXT;
ALTER TABLE ledger ADD COLUMN to_store TEXT;

-- The economy -------------------------------------------------------------------------------------
-- Running totals of the ledger, kept by each commit and never pruned. `type` is 'item' or 'currency'.
-- Amounts are whole, and are REAL because a sum of balances may outgrow any INTEGER.

-- The day comes first, so that a commit writes to few pages.
CREATE TABLE economy_days (
    day       INTEGER NOT NULL, -- In UTC, counting from 1970.
    type      TEXT NOT NULL,
    id        TEXT NOT NULL,
    cause     TEXT NOT NULL,    -- Beyond 32 for one thing and day, the rest are '(other)'.
    made      REAL NOT NULL,
    destroyed REAL NOT NULL,
    PRIMARY KEY (day, type, id, cause)
) STRICT, WITHOUT ROWID;
INSERT INTO economy_days
SELECT day, type, id, iif(rank <= 32, cause, '(other)'), total(made), total(destroyed) FROM (
    SELECT *, row_number() OVER (PARTITION BY day, type, id ORDER BY made + destroyed DESC, cause) AS rank
    FROM (
        SELECT at_ms / 86400000 AS day, 'item' AS type, item AS id, cause,
            total(iif(kind = 'create', count, 0)) AS made, total(iif(kind = 'destroy', count, 0)) AS destroyed
        FROM ledger WHERE kind = 'create' OR kind = 'destroy' GROUP BY 1, 3, 4
        UNION ALL
        SELECT at_ms / 86400000, 'currency', attribute, cause, total(max(amount, 0)), total(max(-amount, 0))
        FROM money GROUP BY 1, 3, 4))
GROUP BY 1, 2, 3, 4;

CREATE TABLE economy (
    type    TEXT NOT NULL,
    id      TEXT NOT NULL,
    opening REAL NOT NULL, -- What the history that was pruned before this format adds up to.
    amount  REAL NOT NULL, -- What exists: that, and all that its days made and destroyed.
    PRIMARY KEY (type, id)
) STRICT, WITHOUT ROWID;
INSERT INTO economy
SELECT type, id, total(opening), total(opening + change) FROM (
              SELECT type, id, 0 AS opening, made - destroyed AS change FROM economy_days
    UNION ALL SELECT 'item', item, count, 0 FROM opening_balances
    UNION ALL SELECT 'currency', attribute, balance, 0 FROM opening_money)
GROUP BY type, id;

-- If history had been pruned by now, the time from which the days are whole.
ALTER TABLE bookkeeping ADD COLUMN economy_since_ms INTEGER;
UPDATE bookkeeping SET economy_since_ms = coalesce(
    (          SELECT at_ms FROM ledger WHERE seq = pruned_through + 1
     UNION ALL SELECT at_ms FROM uses   WHERE seq = pruned_through + 1
     UNION ALL SELECT at_ms FROM money  WHERE seq = pruned_through + 1
     UNION ALL SELECT at_ms FROM emits  WHERE seq = pruned_through + 1),
    strftime('%s', 'now') * 1000)
WHERE pruned_through > 0;
