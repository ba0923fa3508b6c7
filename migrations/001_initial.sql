-- Once released, a migration never changes: add the next number instead.
--
-- Times are UTC milliseconds. Content is named by id, and lives only in `revisions`.
-- Foreign keys are checked at the end of a transaction, whose rows come in no particular order.
-- Tables that every operation writes list their words with CASE or OR, since IN builds a
-- temporary index on each write.

CREATE TABLE bookkeeping (
    only_row       INTEGER PRIMARY KEY CHECK (only_row = 1),
    -- Part of each event cursor. A restore draws a new one, since it takes `seq` back in time.
    timeline       TEXT NOT NULL,
    -- Ledger entries and uses up to this `seq` have been pruned.
    pruned_through INTEGER NOT NULL,
    -- Receipts up to this `seq` are in `receipt_keys`.
    filed_through  INTEGER NOT NULL
) STRICT;
INSERT INTO bookkeeping VALUES (1, lower(hex(randomblob(8))), 0, 0);

-- The world ---------------------------------------------------------------------------------------

CREATE TABLE rooms (
    id         TEXT PRIMARY KEY,
    layout     TEXT NOT NULL,
    room_group TEXT,
    owner      TEXT, -- Whose quota it counts against. It may outlive a guest.
    on_demand  INTEGER NOT NULL CHECK (on_demand IN (0, 1)),
    seed       INTEGER NOT NULL,
    created_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX rooms_by_group ON rooms (room_group, layout, created_ms);
CREATE INDEX rooms_by_owner ON rooms (owner) WHERE owner IS NOT NULL;

CREATE TABLE players (
    id             TEXT PRIMARY KEY,
    name           TEXT,
    guest          INTEGER NOT NULL CHECK (guest IN (0, 1)),
    room           TEXT REFERENCES rooms DEFERRABLE INITIALLY DEFERRED,
    x              REAL NOT NULL,
    y              REAL NOT NULL,
    z              REAL NOT NULL,
    look_x         REAL NOT NULL,
    look_y         REAL NOT NULL,
    look_z         REAL NOT NULL,
    selected       INTEGER CHECK (selected >= 0),
    -- A teleport to another level that is granted and not yet made.
    travel_layout  TEXT,
    travel_spawn   TEXT,
    travel_has_pos INTEGER NOT NULL CHECK (travel_has_pos IN (0, 1)),
    travel_x       REAL NOT NULL,
    travel_y       REAL NOT NULL,
    travel_z       REAL NOT NULL,
    seen_ms        INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX players_by_room ON players (room) WHERE room IS NOT NULL;
CREATE INDEX idle_guests ON players (seen_ms) WHERE guest AND room IS NULL;

CREATE TABLE objects (
    room       TEXT NOT NULL REFERENCES rooms DEFERRABLE INITIALLY DEFERRED,
    id         TEXT NOT NULL,
    origin     TEXT NOT NULL CHECK (origin = 'layout' OR origin = 'spawned' OR origin = 'dropped'),
    -- A layout's objects stay on record, so that no edit brings back what was taken.
    presence   TEXT NOT NULL CHECK (presence = 'here' OR presence = 'gone' OR presence = 'withdrawn'),
    placed     TEXT, -- A spawned object's JSON, as in a layout.
    item       TEXT,
    state      TEXT,
    enabled    INTEGER NOT NULL CHECK (enabled IN (0, 1)),
    moved      INTEGER NOT NULL CHECK (moved IN (0, 1)), -- The position overrules the layout's.
    x          REAL NOT NULL,
    y          REAL NOT NULL,
    z          REAL NOT NULL,
    yaw_deg    REAL NOT NULL,
    created_ms INTEGER NOT NULL,
    PRIMARY KEY (room, id)
) STRICT, WITHOUT ROWID;

-- An instance is one row, and a row has exactly one place. That no two share a slot is left to the
-- audit: a swap passes through that state, and SQLite cannot defer a unique index.
CREATE TABLE instances (
    id         TEXT PRIMARY KEY,
    item       TEXT NOT NULL,
    count      INTEGER NOT NULL CHECK (count > 0),
    charges    INTEGER NOT NULL CHECK (charges >= -1), -- -1 is unlimited.
    activated  INTEGER NOT NULL CHECK (activated IN (0, 1)),
    place      TEXT NOT NULL,
    player     TEXT REFERENCES players DEFERRABLE INITIALLY DEFERRED,
    section    TEXT,
    room       TEXT,
    object     TEXT,
    slot       INTEGER CHECK (slot >= 0),
    last_entry INTEGER, -- The newest ledger entry about it.
    FOREIGN KEY (room, object) REFERENCES objects DEFERRABLE INITIALLY DEFERRED,
    CONSTRAINT exactly_one_place CHECK (CASE place
        WHEN 'carried'   THEN player NOTNULL AND section NOTNULL AND room ISNULL  AND object ISNULL  AND slot NOTNULL
        WHEN 'stash'     THEN player NOTNULL AND section ISNULL  AND room ISNULL  AND object ISNULL  AND slot NOTNULL
        WHEN 'container' THEN player ISNULL  AND section ISNULL  AND room NOTNULL AND object NOTNULL AND slot NOTNULL
        WHEN 'ground'    THEN player ISNULL  AND section ISNULL  AND room NOTNULL AND object NOTNULL AND slot ISNULL
        ELSE 0 END)
) STRICT, WITHOUT ROWID;
CREATE INDEX instances_by_player ON instances (player) WHERE player IS NOT NULL;
CREATE INDEX instances_by_object ON instances (room, object) WHERE room IS NOT NULL;
CREATE INDEX instances_by_item ON instances (item);

-- Named numbers: variables, attributes, effects, cooldowns and the like.
CREATE TABLE player_facts (
    player TEXT NOT NULL REFERENCES players DEFERRABLE INITIALLY DEFERRED,
    kind   TEXT NOT NULL,
    name   TEXT NOT NULL,
    value  REAL NOT NULL,
    PRIMARY KEY (player, kind, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE room_facts (
    room   TEXT NOT NULL REFERENCES rooms DEFERRABLE INITIALLY DEFERRED,
    object TEXT NOT NULL, -- '' for the room itself.
    kind   TEXT NOT NULL,
    name   TEXT NOT NULL,
    value  REAL NOT NULL,
    PRIMARY KEY (room, object, kind, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE timers (
    room    TEXT NOT NULL REFERENCES rooms DEFERRABLE INITIALLY DEFERRED,
    kind    TEXT NOT NULL,
    name    TEXT NOT NULL,
    due_ms  INTEGER NOT NULL,
    actions TEXT, -- JSON.
    object  TEXT,
    player  TEXT,
    target  TEXT,
    PRIMARY KEY (room, kind, name)
) STRICT, WITHOUT ROWID;
CREATE INDEX timers_by_due ON timers (due_ms);

-- History -----------------------------------------------------------------------------------------
-- `ledger` and `uses` share one run of `seq`, and together are the event feed. Neither has an index,
-- so a write only appends: an entry points at the one before it for each instance that it names.
--
-- A location is a place, an owner (the player or room), a part (the section or object) and a slot.

CREATE TABLE ledger (
    seq            INTEGER PRIMARY KEY,
    at_ms          INTEGER NOT NULL,
    kind           TEXT NOT NULL,
    item           TEXT NOT NULL,
    count          INTEGER NOT NULL CHECK (count > 0),
    instance       TEXT NOT NULL,
    previous       INTEGER CHECK (previous < seq),
    other          TEXT, -- What `instance` is split from, or merged into.
    other_previous INTEGER CHECK (other_previous < seq),
    from_place     TEXT,
    from_owner     TEXT,
    from_part      TEXT,
    from_slot      INTEGER,
    to_place       TEXT,
    to_owner       TEXT,
    to_part        TEXT,
    to_slot        INTEGER,
    actor          TEXT,
    room           TEXT,
    cause          TEXT NOT NULL,
    object         TEXT,
    option         TEXT,
    CONSTRAINT both_ends CHECK (CASE kind
        WHEN 'move'    THEN from_place NOTNULL AND to_place NOTNULL AND other ISNULL
        WHEN 'create'  THEN from_place ISNULL  AND to_place NOTNULL AND other ISNULL
        WHEN 'destroy' THEN from_place NOTNULL AND to_place ISNULL  AND other ISNULL
        WHEN 'split'   THEN from_place NOTNULL AND to_place NOTNULL AND other NOTNULL
        WHEN 'merge'   THEN from_place NOTNULL AND to_place NOTNULL AND other NOTNULL
        ELSE 0 END)
) STRICT;

CREATE TABLE uses (
    seq    INTEGER PRIMARY KEY,
    at_ms  INTEGER NOT NULL,
    id     TEXT NOT NULL,
    room   TEXT,
    player TEXT,
    object TEXT,
    option TEXT
) STRICT;

-- Where the history of an instance that no longer exists is found, until that is pruned.
CREATE TABLE ended_instances (
    id         TEXT PRIMARY KEY,
    last_entry INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- What the pruned entries add up to. The audit starts from here.
CREATE TABLE opening_balances (
    instance   TEXT PRIMARY KEY,
    item       TEXT NOT NULL,
    count      INTEGER NOT NULL,
    place      TEXT,
    owner      TEXT,
    part       TEXT,
    slot       INTEGER,
    last_entry INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- Answers to idempotency keys. Of two rows for one key, the later holds.
CREATE TABLE receipts (
    seq         INTEGER PRIMARY KEY,
    scope       TEXT NOT NULL,
    key         TEXT NOT NULL,
    fingerprint INTEGER NOT NULL,
    answer      TEXT NOT NULL,
    at_ms       INTEGER NOT NULL
) STRICT;

-- Their index, filled thousands at a time and in order, which touches far fewer pages.
CREATE TABLE receipt_keys (
    scope TEXT NOT NULL,
    key   TEXT NOT NULL,
    seq   INTEGER NOT NULL,
    PRIMARY KEY (scope, key)
) STRICT, WITHOUT ROWID;

-- Content and access ------------------------------------------------------------------------------

CREATE TABLE revisions (
    number  INTEGER PRIMARY KEY CHECK (number > 0),
    at_ms   INTEGER NOT NULL,
    author  TEXT,
    changes TEXT NOT NULL, -- JSON.
    pack    TEXT NOT NULL  -- JSON: the whole content.
) STRICT;

CREATE TABLE icons (
    id         TEXT PRIMARY KEY,
    media_type TEXT NOT NULL,
    bytes      BLOB NOT NULL
) STRICT;

CREATE TABLE accounts (
    name          TEXT PRIMARY KEY,
    role          TEXT NOT NULL CHECK (role IN ('viewer', 'designer', 'admin')),
    password_hash TEXT NOT NULL,
    created_ms    INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE credentials (
    id          TEXT PRIMARY KEY,
    kind        TEXT NOT NULL CHECK (kind IN ('api_key', 'session')),
    name        TEXT NOT NULL,
    role        TEXT NOT NULL CHECK (role IN ('viewer', 'designer', 'admin')),
    secret_hash TEXT NOT NULL,
    created_ms  INTEGER NOT NULL,
    expires_ms  INTEGER NOT NULL -- 0 for never.
) STRICT, WITHOUT ROWID;

CREATE TABLE admin_log (
    seq    INTEGER PRIMARY KEY AUTOINCREMENT,
    at_ms  INTEGER NOT NULL,
    actor  TEXT,
    action TEXT NOT NULL,
    detail TEXT -- JSON.
) STRICT;
