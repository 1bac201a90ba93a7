-- A proposal is a list of steps, each of which is claimed and settled by itself.
CREATE TABLE steps (
    proposal_id TEXT NOT NULL REFERENCES proposals (id) ON DELETE CASCADE,
    position    INTEGER NOT NULL,
    name        TEXT NOT NULL,
    status      TEXT NOT NULL,
    request     TEXT NOT NULL,
    summary     TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    outcome     TEXT NOT NULL,
    PRIMARY KEY (proposal_id, position)
) STRICT;
INSERT INTO steps SELECT id, 0, '', CASE WHEN status IN ('rejected', 'expired') THEN 'pending' ELSE status END,
    request, summary, seal, outcome FROM proposals;
ALTER TABLE proposals DROP COLUMN request;
ALTER TABLE proposals DROP COLUMN summary;
ALTER TABLE proposals DROP COLUMN outcome;

-- Only a plan has a title.
ALTER TABLE proposals ADD COLUMN title TEXT NOT NULL DEFAULT '';
-- It grows with every move, so that a process which has been taken over from can move it no more.
ALTER TABLE proposals ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
CREATE INDEX proposals_approved ON proposals (lease) WHERE status = 'approved';

CREATE TABLE step_files (
    proposal_id TEXT NOT NULL REFERENCES proposals (id) ON DELETE CASCADE,
    position    INTEGER NOT NULL,
    -- The name to store it under, if the person uploaded it.
    name        TEXT NOT NULL,
    data        BLOB NOT NULL,
    PRIMARY KEY (proposal_id, position)
) STRICT;
INSERT INTO step_files SELECT proposal_id, 0, '', data FROM proposal_files;
DROP TABLE proposal_files;
