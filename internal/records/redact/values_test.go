package redact

import "testing"

func TestValuesAreRedactedHoweverWritten(t *testing.T) {
	var hidden Values
	for _, value := range []any{"BE01", "BE0123", "A", -1250.5, 0.0, []any{7.0, "Ann Lee"}, false} {
		hidden.Add(value)
	}
	got := hidden.All("A limit of $1,250.50 (1\u00a0250,5 €) for BE0123, set by Ann Lee, is not within 0.00 and 200.")
	want := "A limit of $[hidden] ([hidden] €) for [hidden], set by [hidden], is not within 0.00 and 200."
	if got != want {
		t.Errorf("got %s", got)
	}
}

func TestTextsAreRedactedInHTML(t *testing.T) {
	var hidden Values
	hidden.Add("R&D")
	if got, want := hidden.TextsInHTML("<p>R&amp;D, R&D</p>"), "<p>[hidden], [hidden]</p>"; got != want {
		t.Errorf("got %s", got)
	}
}
