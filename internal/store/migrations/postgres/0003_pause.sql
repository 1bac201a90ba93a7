-- This mirrors the file of the same name for SQLite.
ALTER TABLE connections ADD COLUMN paused BIGINT;
ALTER TABLE connections ADD COLUMN device TEXT NOT NULL DEFAULT '';
ALTER TABLE connections ADD COLUMN address TEXT NOT NULL DEFAULT '';
ALTER TABLE connections ADD COLUMN last_address TEXT NOT NULL DEFAULT '';

ALTER TABLE credentials ADD COLUMN used BIGINT;

CREATE TABLE logins (
    user_id BIGINT NOT NULL,
    login   TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (user_id, login)
);
INSERT INTO logins SELECT user_id, login FROM credentials UNION SELECT user_id, login FROM log
    WHERE id IN (SELECT max(id) FROM log WHERE user_id <> 0 AND login <> '' AND event <> 'auth_failure' GROUP BY login);

CREATE TABLE forms (
    hash     TEXT PRIMARY KEY,
    sender   TEXT NOT NULL,
    expires  BIGINT NOT NULL,
    answered BIGINT,
    next     TEXT NOT NULL,
    answer   BYTEA NOT NULL
);
CREATE INDEX forms_answered ON forms (sender) WHERE length(answer) > 0;

CREATE TABLE probes (data BYTEA NOT NULL);

CREATE TABLE administrator_sessions (
    connection_id TEXT PRIMARY KEY REFERENCES connections (id) ON DELETE CASCADE
);
