package records

import "testing"

func TestHiddenValuesAreBlankedHoweverWritten(t *testing.T) {
	var hidden hiddenValues
	for _, value := range []any{"BE01", "BE0123", "A", -1250.5, 0.0, []any{7.0, "Ann Lee"}, false} {
		hidden.add(value)
	}
	got := hidden.blank("A limit of $1,250.50 (1\u00a0250,5 €) for BE0123, set by Ann Lee, is not within 0.00 and 200.")
	if want := "A limit of $[hidden] ([hidden] €) for [hidden], set by [hidden], is not within 0.00 and 200."; got != want {
		t.Errorf("got %s", got)
	}
}
