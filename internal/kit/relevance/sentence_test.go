package relevance

import (
	"slices"
	"testing"
)

func TestSplit(t *testing.T) {
	got := Split(`What's "Azure Interior's" invoice #INV/2026/00001, from <ann.lee@azure.example>?`)
	want := Sentence{"What", "Azure", "Interior", "invoice", "INV/2026/00001", "from", "ann.lee@azure.example"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestIndex(t *testing.T) {
	sentence := Split("late Deliveries of boxes to addresses on credit notes")
	for phrase, want := range map[string]int{
		"delivery": 1, "box": 3, "address": 5, "credit note": 7, "late box": -1, "not": -1, "": -1,
	} {
		if got := sentence.Index(Split(phrase)); got != want {
			t.Errorf("%q is at %d, want %d", phrase, got, want)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add(`Ann's "boxes", a@b.example`)
	f.Fuzz(func(t *testing.T, question string) {
		sentence := Split(question)
		if slices.Contains(sentence, "") || len(sentence) > 0 && sentence.Index(sentence) != 0 {
			t.Errorf("got %q", sentence)
		}
	})
}

func TestCover(t *testing.T) {
	sentence := Split("Can you please ship the late deliveries that we owed to our top customers")
	for phrase, want := range map[string]float64{
		"owing": 1, "delivery late": 2, "best|top customer": 2.5, "^ship": 1, "^late": 0, "deliver": 0, "late bill": 0,
	} {
		if got := sentence.Cover([]string{phrase}).Score(); got != want {
			t.Errorf("%q scores %v, want %v", phrase, got, want)
		}
	}
	owe, weOwe := sentence.Cover([]string{"owe"}), sentence.Cover([]string{"we owe"})
	if !owe.Within(weOwe) || weOwe.Within(owe) || owe.Within(owe) {
		t.Error("only a cover that says less is within another")
	}
}
