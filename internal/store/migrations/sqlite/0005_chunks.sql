-- An import or a large update is one step, whose work is a list of chunks. They are large, and so are kept apart from
-- the steps, which every page reads.
CREATE TABLE chunks (
    proposal_id TEXT NOT NULL REFERENCES proposals (id) ON DELETE CASCADE,
    position    INTEGER NOT NULL,
    number      INTEGER NOT NULL,
    request     TEXT NOT NULL,
    outcome     TEXT NOT NULL,
    PRIMARY KEY (proposal_id, position, number)
) STRICT;

-- The file that lists the rows which an import leaves out.
CREATE TABLE step_reports (
    proposal_id TEXT NOT NULL REFERENCES proposals (id) ON DELETE CASCADE,
    position    INTEGER NOT NULL,
    data        BLOB NOT NULL,
    PRIMARY KEY (proposal_id, position)
) STRICT;

-- It is empty until a chunk of the step is claimed.
ALTER TABLE steps ADD COLUMN progress TEXT NOT NULL DEFAULT '';

DROP INDEX proposals_approved;
CREATE INDEX proposals_resumable ON proposals (lease) WHERE status IN ('approved', 'reverting');
