-- A call waits for its log entry, so that goes into a table with no index and no count. Deleting it there files it in the log.
CREATE TABLE log_inbox (
    id          INTEGER PRIMARY KEY,
    time        INTEGER NOT NULL,
    event       TEXT NOT NULL,
    user_id     INTEGER NOT NULL,
    login       TEXT NOT NULL,
    app         TEXT NOT NULL,
    address     TEXT NOT NULL,
    tool        TEXT NOT NULL,
    model       TEXT NOT NULL,
    record_ids  TEXT NOT NULL,
    duration_ns INTEGER NOT NULL,
    outcome     TEXT NOT NULL,
    detail      TEXT NOT NULL
) STRICT;

CREATE TRIGGER log_file AFTER DELETE ON log_inbox BEGIN
    INSERT INTO log (time, event, user_id, login, app, address, tool, model, record_ids, duration_ns, outcome, detail)
    VALUES (old.time, old.event, old.user_id, old.login, old.app, old.address, old.tool, old.model, old.record_ids,
        old.duration_ns, old.outcome, old.detail);
END;
