package locale

import (
	"testing"

	"github.com/go-json-experiment/json"
)

func TestMessagesSurviveStorage(t *testing.T) {
	for want, message := range map[string]Message{
		"":            {},
		"100% cotton": Text("100% cotton"),
		"%s: 7":       New("fault.within", "%s", 7),
		"a: b: c":     New("fault.within", "a", New("fault.within", "b", "c")),
		"a, b: c":     Join(", ", Text("a"), Message{}, New("fault.within", "b", "c")),
	} {
		stored, err := json.Marshal(message)
		var read Message
		if err == nil {
			err = json.Unmarshal(stored, &read)
		}
		if err != nil || !read.Equal(message) || read.String() != want {
			t.Errorf("%s reads as %q (%v), want %q", stored, read, err, want)
		}
	}
}

func TestMessagesOfOtherReleasesKeepTheirWords(t *testing.T) {
	for _, stored := range []string{
		`"As it was."`,
		`{"code":"another.release","args":["a"],"en":"As it was."}`,
		`{"code":"fault.within","args":["a"],"en":"As it was."}`,
	} {
		var read Message
		if err := json.Unmarshal([]byte(stored), &read); err != nil || read.String() != "As it was." {
			t.Errorf("%s reads as %q (%v)", stored, read, err)
		}
	}
}

func TestHasLooksAmongArguments(t *testing.T) {
	message := New("fault.within", "domain", New("domain.too_deep", 32))
	if !message.Has("domain.too_deep") || message.Has("domain.too_long") {
		t.Errorf("%q has the wrong codes", message)
	}
}

func FuzzUnmarshal(f *testing.F) {
	for _, seed := range []string{`"text"`, `{"code":"join"}`, `{"code":"fault.within","args":["a",{"code":"x"}]}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second Message
		if json.Unmarshal(data, &first) != nil {
			return
		}
		stored, err := json.Marshal(first)
		if err != nil || json.Unmarshal(stored, &second) != nil || first.String() != second.String() {
			t.Errorf("%s was stored as %s: %v", data, stored, err)
		}
	})
}
