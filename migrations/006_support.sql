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
