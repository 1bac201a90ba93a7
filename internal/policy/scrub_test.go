package policy

import (
	"reflect"
	"testing"
)

func TestScrubbed(t *testing.T) {
	got := Scrubbed([]any{map[string]any{"url": []any{7.0, "/x?token=9f"}, "access_token": "9f", "token_count": 2.0}},
		SecretMember)
	if want := []any{
		map[string]any{"url": []any{7.0, "/x?token=hidden"}, "token_count": 2.0},
	}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
