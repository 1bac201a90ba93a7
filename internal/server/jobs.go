package server

import (
	"context"
	"time"

	"odoo-mcpd/internal/kit/parallel"
)

const (
	// jobInterval is short enough that a gateway which is restarted every day still runs its jobs.
	jobInterval = time.Hour
	// jobPolling is how often each replica looks for jobs that are due.
	jobPolling = 5 * time.Minute
)

// job is periodic work that is safe to repeat.
type job struct {
	name string
	run  func(context.Context) error
}

func (j job) runRecovered(ctx context.Context) (err error) {
	defer parallel.Recover(&err)
	return j.run(ctx)
}

func (s *Server) addJob(name string, run func(context.Context) error) {
	s.jobs = append(s.jobs, job{name, run})
}

// RunJobs runs each job now, due or not, and logs those that fail.
func (s *Server) RunJobs(ctx context.Context) { s.runJobs(ctx, 0) }

// RunDueJobs runs each job that no replica has started within the last hour.
func (s *Server) RunDueJobs(ctx context.Context) { s.runJobs(ctx, jobInterval) }

func (s *Server) runJobs(ctx context.Context, interval time.Duration) {
	db := s.options.Store
	buckets := job{"forget full rate buckets", func(ctx context.Context) error {
		return db.DeleteFullBuckets(ctx, time.Now())
	}}
	for _, job := range append([]job{buckets}, s.jobs...) {
		if ctx.Err() != nil {
			return
		}
		claimed, err := db.ClaimJob(ctx, job.name, time.Now(), interval)
		if claimed {
			err = job.runRecovered(ctx)
		}
		if err != nil && ctx.Err() == nil {
			s.options.Logger.ErrorContext(ctx, "a job failed", "job", job.name, "error", err)
		}
	}
}

// RunBackground runs the jobs as they fall due, recovers Odoo sessions and takes over plans, until ctx ends.
func (s *Server) RunBackground(ctx context.Context) {
	var loops parallel.Group
	loops.Go(func() error { s.identity.RecoverSessions(ctx); return nil })
	loops.Go(func() error { s.changes.TakeOver(ctx); return nil })
	loops.Go(func() error { s.pollJobs(ctx); return nil })
	if err := loops.Wait(); err != nil {
		s.options.Logger.ErrorContext(ctx, "housekeeping failed", "error", err)
	}
}

func (s *Server) pollJobs(ctx context.Context) {
	for {
		s.RunDueJobs(ctx)
		select {
		case <-ctx.Done():
			return
		case <-time.After(jobPolling):
		}
	}
}
