-- This mirrors the file of the same name for SQLite.
CREATE TABLE chunks (
    proposal_id TEXT NOT NULL REFERENCES proposals (id) ON DELETE CASCADE,
    position    BIGINT NOT NULL,
    number      BIGINT NOT NULL,
    request     TEXT NOT NULL,
    outcome     TEXT NOT NULL,
    PRIMARY KEY (proposal_id, position, number)
);

CREATE TABLE step_reports (
    proposal_id TEXT NOT NULL REFERENCES proposals (id) ON DELETE CASCADE,
    position    BIGINT NOT NULL,
    data        BYTEA NOT NULL,
    PRIMARY KEY (proposal_id, position)
);

ALTER TABLE steps ADD COLUMN progress TEXT NOT NULL DEFAULT '';

DROP INDEX proposals_approved;
CREATE INDEX proposals_resumable ON proposals (lease) WHERE status IN ('approved', 'reverting');
