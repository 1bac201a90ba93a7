package store

import (
	"context"
	"time"
)

// SentForm is a form that a browser has sent, kept so that sending it again does nothing.
type SentForm struct {
	// Answered is zero while the form is being worked on.
	Answered time.Time
	// Next is the page that the form led to, if it led to one of the console.
	Next string
	// Answer is encrypted. It is empty once it has been dropped.
	Answer []byte
}

// ClaimForm reports whether the caller is to work on a form. Of all who ask until the claim ends, one is.
func (s *Store) ClaimForm(ctx context.Context, hash, sender string, now, until time.Time) (bool, error) {
	rows, err := s.appends.exec(ctx,
		`INSERT INTO forms (hash, sender, expires, next, answer) VALUES ($1, $2, $3, '', $5)
		ON CONFLICT (hash) DO UPDATE SET expires = $3, answered = NULL, answer = $5 WHERE forms.expires <= $4`,
		hash, sender, at(until), at(now), blob{})
	return rows == 1, err
}

// RenewFormClaim prolongs the claim on a form that is still being worked on.
func (s *Store) RenewFormClaim(ctx context.Context, hash string, until time.Time) error {
	_, err := s.appends.exec(ctx, `UPDATE forms SET expires = $2 WHERE hash = $1 AND answered IS NULL`, hash, at(until))
	return err
}

// ReleaseForm ends the claim on a form that was refused.
func (s *Store) ReleaseForm(ctx context.Context, hash string) error {
	_, err := s.appends.exec(ctx, `DELETE FROM forms WHERE hash = $1 AND answered IS NULL`, hash)
	return err
}

// AnswerForm notes how a claimed form ended, and keeps that until the given time.
func (s *Store) AnswerForm(ctx context.Context, hash string, form SentForm, until time.Time) error {
	_, err := s.appends.exec(ctx,
		`UPDATE forms SET answered = $2, next = $3, answer = $4, expires = $5 WHERE hash = $1`,
		hash, at(form.Answered), form.Next, form.Answer, at(until))
	return err
}

// SentForm returns a form that was claimed.
func (s *Store) SentForm(ctx context.Context, hash string) (SentForm, error) {
	return one(ctx, s.reads, func(f *SentForm) []any { return []any{timeColumn{&f.Answered}, &f.Next, &f.Answer} },
		`SELECT answered, next, answer FROM forms WHERE hash = $1`, hash)
}

// DropFormAnswers drops the answers to a sender's forms.
func (s *Store) DropFormAnswers(ctx context.Context, sender string) error {
	_, err := s.appends.exec(ctx, `UPDATE forms SET answer = $1 WHERE sender = $2 AND length(answer) > 0`, blob{},
		sender)
	return err
}

// DeleteExpiredForms deletes the forms that have expired, and drops the answers that were given before a time.
func (s *Store) DeleteExpiredForms(ctx context.Context, now, answeredBefore time.Time) error {
	if _, err := s.appends.exec(ctx, `DELETE FROM forms WHERE expires <= $1`, at(now)); err != nil {
		return err
	}
	_, err := s.appends.exec(ctx, `UPDATE forms SET answer = $1 WHERE length(answer) > 0 AND answered < $2`,
		blob{}, at(answeredBefore))
	return err
}
