package tools

import (
	"testing"
	"testing/synctest"

	"odoo-mcpd/internal/kit/fault"
)

func TestFileLimitGivesUpAndSaysWhenToRetry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limit := NewFileLimit(1, 2)
		release, err := limit.Acquire(t.Context(), 7)
		if err != nil {
			t.Fatal(err)
		}
		_, err = limit.Acquire(t.Context(), 7)
		if !fault.Is(err, fault.RateLimited) || !fault.Has(err, "content.too_many_files") {
			t.Errorf("a second file: %v", err)
		}
		release()
		if _, err := limit.Acquire(t.Context(), 7); err != nil {
			t.Errorf("after the first was released: %v", err)
		}
	})
}
