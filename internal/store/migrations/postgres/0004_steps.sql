-- This mirrors the file of the same name for SQLite.
CREATE TABLE steps (
    proposal_id TEXT NOT NULL REFERENCES proposals (id) ON DELETE CASCADE,
    position    BIGINT NOT NULL,
    name        TEXT NOT NULL,
    status      TEXT NOT NULL,
    request     TEXT NOT NULL,
    summary     TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    outcome     TEXT NOT NULL,
    PRIMARY KEY (proposal_id, position)
);
INSERT INTO steps SELECT id, 0, '', CASE WHEN status IN ('rejected', 'expired') THEN 'pending' ELSE status END,
    request, summary, seal, outcome FROM proposals;
ALTER TABLE proposals DROP COLUMN request;
ALTER TABLE proposals DROP COLUMN summary;
ALTER TABLE proposals DROP COLUMN outcome;

ALTER TABLE proposals ADD COLUMN title TEXT NOT NULL DEFAULT '';
ALTER TABLE proposals ADD COLUMN revision BIGINT NOT NULL DEFAULT 0;
CREATE INDEX proposals_approved ON proposals (lease) WHERE status = 'approved';

CREATE TABLE step_files (
    proposal_id TEXT NOT NULL REFERENCES proposals (id) ON DELETE CASCADE,
    position    BIGINT NOT NULL,
    name        TEXT NOT NULL,
    data        BYTEA NOT NULL,
    PRIMARY KEY (proposal_id, position)
);
INSERT INTO step_files SELECT proposal_id, 0, '', data FROM proposal_files;
DROP TABLE proposal_files;
