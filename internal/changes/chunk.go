package changes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/store"
)

// chunk is a stored chunk of a step.
type chunk struct {
	change.Chunk
	number  int
	outcome change.ChunkOutcome
}

func (s *Service) loadChunk(ctx context.Context, proposal *Proposal, step *Step, number int) (*chunk, error) {
	row, err := s.store.Chunk(ctx, proposal.ID, step.Position, number)
	if err != nil {
		return nil, err
	}
	c := &chunk{number: number}
	c.Chunk, err = change.ParseValues[change.Chunk]([]byte(row.Request))
	return c, errors.Join(err, json.Unmarshal([]byte(row.Outcome), &c.outcome))
}

// row is the step as a move stores it, with the outcome of the chunk that it is at.
func (s *Step) row() (row store.Step, chunks []store.Chunk, err error) {
	outcome, outcomeErr := exactjson.Encode(s.Outcome)
	progress, err := exactjson.Encode(s.Progress)
	row = store.Step{Position: s.Position, Status: string(s.Status), Outcome: string(outcome)}
	if string(progress) != "{}" {
		row.Progress = string(progress)
	}
	if err = cmp.Or(outcomeErr, err); err == nil && s.chunk != nil {
		outcome, err = exactjson.Encode(s.chunk.outcome)
		chunks = []store.Chunk{{Position: s.Position, Number: s.chunk.number, Outcome: string(outcome)}}
	}
	return row, chunks, err
}

// entry names a chunk's nth record to the person, with the reason that its outcome has.
func (c *chunk) entry(env *orm.Env, n int) change.Entry {
	item, outcome := c.Items[n], c.outcome.Items[n]
	entry := change.Entry{Name: locale.Text(item.Name), Detail: outcome.Reason}
	if item.Row != 0 {
		entry.Name = locale.Join(": ", locale.New("bulk.row", item.Row), entry.Name)
	}
	if outcome.ID != 0 {
		entry.URL = env.Conn.RecordURL(c.Request.Model, outcome.ID)
	}
	return entry
}

// record notes in a step's chunk and in its progress what came of the chunk's next records.
func (s *Step) record(env *orm.Env, outcomes []change.ItemOutcome) {
	c, progress, creates := s.chunk, &s.Progress, s.chunk.Request.Kind == change.Create
	named := cmp.Or(s.Summary.Bulk.Creates, s.Summary.Bulk.Updates) <= orm.MaxRecords &&
		creates == (s.Summary.Bulk.Creates > 0)
	for _, outcome := range outcomes {
		if c.outcome.Items = append(c.outcome.Items, outcome); !creates {
			progress.LastID = outcome.ID
		}
		switch {
		case outcome.Status == change.Unknown:
			progress.Sending++
		case outcome.Status != change.Applied:
			progress.Left.Add(outcome.ID, c.entry(env, len(c.outcome.Items)-1))
		case creates:
			progress.Created++
		default:
			progress.Updated++
		}
		if named && outcome.Status == change.Applied {
			progress.IDs = append(progress.IDs, outcome.ID)
		}
	}
	if len(c.outcome.Items) == len(c.Items) {
		progress.Chunks++
	}
}

// idsWith lists the records that have one of some statuses.
func idsWith(outcomes []change.ItemOutcome, statuses ...change.Status) (ids []int64) {
	for _, outcome := range outcomes {
		if outcome.ID != 0 && slices.Contains(statuses, outcome.Status) {
			ids = append(ids, outcome.ID)
		}
	}
	return ids
}

// auditEntry says to the log which records of its chunk a step has touched.
func (s *Step) auditEntry(proposal *Proposal, ids []int64, status change.Status) audit.Entry {
	subject, tool := "proposal "+proposal.ID, "update_record"
	if proposal.IsPlan() {
		subject, tool = fmt.Sprintf("step %d of %s", s.Position+1, subject), PlanTool
	} else if s.Request.Kind == change.Import {
		tool = "import_records"
	}
	return audit.Entry{
		Tool: tool, Model: s.Request.Model, RecordIDs: ids,
		Detail: fmt.Sprintf("%s: %s is %s, chunk %d of %d", s.chunk.Request.Kind, subject, status, s.chunk.number+1,
			s.Summary.Bulk.Chunks),
	}
}
