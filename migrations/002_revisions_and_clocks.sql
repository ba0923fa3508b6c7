-- The player whose action dropped, spawned or set it, and whose share of the room it counts against.
-- It may outlive a guest.
ALTER TABLE objects ADD COLUMN added_by TEXT;
ALTER TABLE timers ADD COLUMN added_by TEXT;

-- From now on the group of a room that a player makes is that player's own. Those who have been in
-- an older group may still reach it by its name, once the room that it was named for has expired.
WITH reachable AS MATERIALIZED (
    SELECT id AS room, owner, room_group FROM rooms
    WHERE room_group NOT IN (SELECT id FROM rooms WHERE NOT on_demand)
), places AS MATERIALIZED (
    SELECT room, room_group FROM reachable
    UNION SELECT room_group, room_group FROM reachable WHERE room_group NOT IN (SELECT id FROM rooms)
), visits AS (
          SELECT owner AS player, room_group FROM reachable
    UNION SELECT players.id, room_group FROM players JOIN places USING (room)
    UNION SELECT player, room_group FROM uses JOIN places USING (room)
    UNION SELECT actor, room_group FROM ledger JOIN places USING (room)
)
INSERT INTO player_facts
SELECT player, 'group', room_group, 1 FROM visits WHERE player IN (SELECT id FROM players);

-- One row for each start of the server, from which pruning knows how long it has really been
-- running, and the next start whether the clock has gone back.
CREATE TABLE runs (
    number     INTEGER PRIMARY KEY,
    started_ms INTEGER NOT NULL,
    ended_ms   INTEGER NOT NULL, -- At its last commit, by the steady clock that stamps all rows.
    system_ms  INTEGER NOT NULL  -- The system's clock at that moment, which may have been set since.
) STRICT;

-- Format 1 did not note when it stopped. Its newest stamp stands in, unless that is in the future.
INSERT INTO runs (started_ms, ended_ms, system_ms)
SELECT at_ms, at_ms, at_ms FROM (
    SELECT min(max(at_ms), strftime('%s', 'now') * 1000) AS at_ms FROM (
                  SELECT at_ms FROM ledger    WHERE seq = (SELECT max(seq) FROM ledger)
        UNION ALL SELECT at_ms FROM uses      WHERE seq = (SELECT max(seq) FROM uses)
        UNION ALL SELECT at_ms FROM receipts  WHERE seq = (SELECT max(seq) FROM receipts)
        UNION ALL SELECT at_ms FROM admin_log WHERE seq = (SELECT max(seq) FROM admin_log)
        UNION ALL SELECT max(seen_ms) FROM players
        UNION ALL SELECT max(created_ms) FROM rooms))
WHERE at_ms NOTNULL;

-- Pieces of text that revisions share; see service/store/chunks.h. Rows are only ever added.
CREATE TABLE chunks (
    id     INTEGER PRIMARY KEY,
    digest BLOB NOT NULL UNIQUE, -- BLAKE2b of the height and the bytes.
    -- At 0 the bytes are part of a text. Above, they are part of a list of the ids one level down.
    height INTEGER NOT NULL CHECK (height >= 0),
    bytes  BLOB NOT NULL
) STRICT;

ALTER TABLE revisions RENAME TO whole_revisions;
CREATE TABLE revisions (
    number    INTEGER PRIMARY KEY CHECK (number > 0),
    at_ms     INTEGER NOT NULL,
    author    TEXT,
    changes   TEXT NOT NULL, -- JSON.
    pack_root INTEGER NOT NULL REFERENCES chunks -- Of the JSON of the whole content.
) STRICT;
-- The server supplies save_chunks().
INSERT INTO revisions
SELECT number, at_ms, author, changes, save_chunks(pack) FROM whole_revisions ORDER BY number;
DROP TABLE whole_revisions;
