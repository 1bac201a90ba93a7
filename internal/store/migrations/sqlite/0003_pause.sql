-- Since when a connection waits for its person to resume it.
ALTER TABLE connections ADD COLUMN paused INTEGER;
-- The browser and the address in which it was allowed, and the address of its last use.
ALTER TABLE connections ADD COLUMN device TEXT NOT NULL DEFAULT '';
ALTER TABLE connections ADD COLUMN address TEXT NOT NULL DEFAULT '';
ALTER TABLE connections ADD COLUMN last_address TEXT NOT NULL DEFAULT '';

-- When a session was last sent to Odoo, to the minute. It is written first, so that it tells of calls that a crash cut short.
ALTER TABLE credentials ADD COLUMN used INTEGER;

-- The logins that each user has been seen with, so that a block outlasts a change of login.
CREATE TABLE logins (
    user_id INTEGER NOT NULL,
    login   TEXT NOT NULL,
    PRIMARY KEY (user_id, login)
) STRICT;
INSERT INTO logins SELECT user_id, login FROM credentials UNION SELECT user_id, login FROM log
    WHERE id IN (SELECT max(id) FROM log WHERE user_id <> 0 AND login <> '' AND event <> 'auth_failure' GROUP BY login);

-- The forms that browsers have sent, so that none is handled twice.
CREATE TABLE forms (
    hash     TEXT PRIMARY KEY,
    sender   TEXT NOT NULL,
    expires  INTEGER NOT NULL,
    answered INTEGER,
    next     TEXT NOT NULL,
    answer   BLOB NOT NULL
) STRICT;
CREATE INDEX forms_answered ON forms (sender) WHERE length(answer) > 0;

-- What the readiness check writes, and deletes again.
CREATE TABLE probes (data BLOB NOT NULL) STRICT;

-- The console sessions that may switch the server off while Odoo cannot say who is an administrator.
CREATE TABLE administrator_sessions (
    connection_id TEXT PRIMARY KEY REFERENCES connections (id) ON DELETE CASCADE
) STRICT;
