-- Items get variables and may lie inside one another, and money joins the history.
-- SQLite cannot change a CHECK, so `instances` and `ledger` are copied. Each old table is dropped
-- before the new one's indexes are built, which then use its pages.

-- The world ---------------------------------------------------------------------------------------

ALTER TABLE instances RENAME TO old_instances;
-- An instance is one row, and a row has exactly one place. That no two share a slot is left to the
-- audit: a swap passes through that state, and SQLite cannot defer a unique index.
-- One that is inside another has the player or room of the outermost, and is loaded with that.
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
    FOREIGN KEY (room, object) REFERENCES objects DEFERRABLE INITIALLY DEFERRED,
    CONSTRAINT exactly_one_place CHECK (CASE place
        WHEN 'carried'   THEN player NOTNULL AND room ISNULL  AND object ISNULL  AND inside ISNULL AND slot NOTNULL AND section NOTNULL
        WHEN 'ground'    THEN player ISNULL  AND room NOTNULL AND object NOTNULL AND inside ISNULL AND slot ISNULL  AND section ISNULL
        WHEN 'stash'     THEN player NOTNULL AND room ISNULL  AND object ISNULL  AND inside ISNULL AND slot NOTNULL AND section ISNULL
        WHEN 'container' THEN player ISNULL  AND room NOTNULL AND object NOTNULL AND inside ISNULL AND slot NOTNULL
        WHEN 'item'      THEN (player ISNULL) <> (room ISNULL) AND object ISNULL AND inside NOTNULL AND slot NOTNULL
        ELSE 0 END)
) STRICT, WITHOUT ROWID;
INSERT INTO instances (id, item, count, charges, activated, place, player, room, object, section, slot)
SELECT id, item, count, charges, activated, place, player, room, object, section, slot FROM old_instances;
DROP TABLE old_instances;
CREATE INDEX instances_by_player ON instances (player) WHERE player IS NOT NULL;
CREATE INDEX instances_by_object ON instances (room, object) WHERE room IS NOT NULL;
CREATE INDEX instances_by_item ON instances (item);
CREATE INDEX instances_by_parent ON instances (inside) WHERE inside IS NOT NULL;
CREATE INDEX spoiling_instances ON instances (spoils_ms) WHERE spoils_ms > 0;

-- It stands in place of `value`.
ALTER TABLE player_facts ADD COLUMN text TEXT;
ALTER TABLE room_facts ADD COLUMN text TEXT;

ALTER TABLE timers ADD COLUMN instance TEXT;
ALTER TABLE timers ADD COLUMN repeat_ms INTEGER NOT NULL DEFAULT 0; -- 0 if it fires once.
ALTER TABLE timers ADD COLUMN catch_up INTEGER NOT NULL DEFAULT 0;

-- These go where their player goes, and wake no room.
CREATE TABLE player_timers (
    player    TEXT NOT NULL REFERENCES players DEFERRABLE INITIALLY DEFERRED,
    kind      TEXT NOT NULL,
    name      TEXT NOT NULL,
    due_ms    INTEGER NOT NULL,
    actions   TEXT, -- JSON.
    object    TEXT,
    target    TEXT,
    added_by  TEXT,
    instance  TEXT,
    repeat_ms INTEGER NOT NULL,
    catch_up  INTEGER NOT NULL,
    PRIMARY KEY (player, kind, name)
) STRICT, WITHOUT ROWID;

-- History -----------------------------------------------------------------------------------------
-- `ledger`, `uses`, `money` and `emits` share one run of `seq`, and together are the event feed.
-- An instance's entries are those that name it, in the order of `seq`.

ALTER TABLE ledger RENAME TO old_ledger;
CREATE TABLE ledger (
    seq            INTEGER PRIMARY KEY,
    at_ms          INTEGER NOT NULL,
    kind           TEXT NOT NULL,
    item           TEXT NOT NULL,
    count          INTEGER NOT NULL CHECK (count > 0),
    instance       TEXT NOT NULL,
    other          TEXT, -- What `instance` is split from, or merged into.
    -- Each end has the columns of a place in `instances`.
    from_place     TEXT,
    from_player    TEXT,
    from_room      TEXT,
    from_object    TEXT,
    from_inside    TEXT,
    from_section   TEXT,
    from_slot      INTEGER,
    to_place       TEXT,
    to_player      TEXT,
    to_room        TEXT,
    to_object      TEXT,
    to_inside      TEXT,
    to_section     TEXT,
    to_slot        INTEGER,
    actor          TEXT,
    room           TEXT,
    cause          TEXT NOT NULL,
    object         TEXT,
    option         TEXT,
    ref            TEXT,
    -- What `instance` has after a create, split or change, and what its units had before a split or
    -- change. Entries from formats 1 and 2 have neither.
    charges        INTEGER,
    vars           TEXT,
    before_charges INTEGER,
    before_vars    TEXT,
    CONSTRAINT both_ends CHECK (CASE kind
        WHEN 'move'    THEN from_place NOTNULL AND to_place NOTNULL AND other ISNULL
        WHEN 'create'  THEN from_place ISNULL  AND to_place NOTNULL AND other ISNULL
        WHEN 'destroy' THEN from_place NOTNULL AND to_place ISNULL  AND other ISNULL
        WHEN 'split'   THEN from_place NOTNULL AND to_place NOTNULL AND other NOTNULL
        WHEN 'merge'   THEN from_place NOTNULL AND to_place NOTNULL AND other NOTNULL
        WHEN 'change'  THEN from_place NOTNULL AND to_place NOTNULL AND other ISNULL
        ELSE 0 END)
) STRICT;
INSERT INTO ledger (
    seq, at_ms, kind, item, count, instance, other,
    from_place, from_player, from_section, from_room, from_object, from_slot,
    to_place, to_player, to_section, to_room, to_object, to_slot,
    actor, room, cause, object, option)
SELECT seq, at_ms, kind, item, count, instance, other,
    from_place,
    CASE WHEN from_place IN ('carried', 'stash') THEN from_owner END,
    CASE WHEN from_place = 'carried' THEN from_part END,
    CASE WHEN from_place IN ('ground', 'container') THEN from_owner END,
    CASE WHEN from_place IN ('ground', 'container') THEN from_part END,
    from_slot,
    to_place,
    CASE WHEN to_place IN ('carried', 'stash') THEN to_owner END,
    CASE WHEN to_place = 'carried' THEN to_part END,
    CASE WHEN to_place IN ('ground', 'container') THEN to_owner END,
    CASE WHEN to_place IN ('ground', 'container') THEN to_part END,
    to_slot,
    actor, room, cause, object, option
FROM old_ledger;
DROP TABLE old_ledger;
DROP TABLE ended_instances;

-- The entries that name an instance, as `instance` or as `other`, up to `indexed_through`.
-- It is filled thousands of entries at a time, with one row for each instance that they name.
CREATE TABLE ledger_index (
    instance TEXT NOT NULL,
    last_seq INTEGER NOT NULL, -- The row goes when this is pruned.
    seqs     TEXT NOT NULL,    -- A JSON array.
    PRIMARY KEY (instance, last_seq)
) STRICT, WITHOUT ROWID;
INSERT INTO ledger_index
SELECT instance, max(seq), json_group_array(seq)
FROM (SELECT instance, seq FROM ledger UNION ALL SELECT other, seq FROM ledger WHERE other NOTNULL)
GROUP BY instance, seq / 16384;
ALTER TABLE bookkeeping ADD COLUMN indexed_through INTEGER NOT NULL DEFAULT 0;
UPDATE bookkeeping SET indexed_through = (SELECT coalesce(max(seq), 0) FROM ledger);

-- Each change to a balance. The balance itself is a row of `player_facts`.
CREATE TABLE money (
    seq       INTEGER PRIMARY KEY,
    at_ms     INTEGER NOT NULL,
    player    TEXT NOT NULL, -- It may outlive a guest.
    attribute TEXT NOT NULL,
    amount    INTEGER NOT NULL CHECK (amount <> 0),
    balance   INTEGER NOT NULL, -- After it.
    actor     TEXT,
    room      TEXT,
    cause     TEXT NOT NULL,
    object    TEXT,
    option    TEXT,
    ref       TEXT
) STRICT;

CREATE TABLE emits (
    seq    INTEGER PRIMARY KEY,
    at_ms  INTEGER NOT NULL,
    name   TEXT NOT NULL,
    data   TEXT, -- JSON.
    room   TEXT,
    player TEXT,
    object TEXT,
    ref    TEXT
) STRICT;

-- What the pruned entries add up to. The audit starts from these three tables.
ALTER TABLE opening_balances RENAME TO old_opening_balances;
CREATE TABLE opening_balances (
    instance TEXT PRIMARY KEY,
    item     TEXT NOT NULL,
    count    INTEGER NOT NULL,
    location TEXT -- As LOCATION_TEXT in service/store/sqlite/internal.h gives it.
) STRICT, WITHOUT ROWID;
INSERT INTO opening_balances
SELECT instance, item, count,
    place || ' ' || owner || coalesce('/' || part, '') || coalesce('/' || slot, '')
FROM old_opening_balances;
DROP TABLE old_opening_balances;

-- What an instance had just after the event `seq`. With no row, it had unlimited charges and no
-- variables. Formats 1 and 2 kept no history of charges, so theirs are taken as they are found.
CREATE TABLE opening_traits (
    instance TEXT PRIMARY KEY,
    seq      INTEGER NOT NULL,
    charges  INTEGER NOT NULL,
    vars     TEXT
) STRICT, WITHOUT ROWID;
INSERT INTO opening_traits
SELECT id, (SELECT coalesce(max(seq), 0) FROM ledger), charges, NULL FROM instances WHERE charges <> -1;

-- With no row, the balance was 0.
CREATE TABLE opening_money (
    player    TEXT NOT NULL,
    attribute TEXT NOT NULL,
    balance   INTEGER NOT NULL,
    PRIMARY KEY (player, attribute)
) STRICT, WITHOUT ROWID;
