package tools

import (
	"strings"
	"testing"
	"time"
)

var questionTime = time.Date(2026, 7, 15, 12, 0, 0, 0, time.UTC)

func TestParseQuestion(t *testing.T) {
	// The period, what it is compared with, and the name.
	for text, want := range map[string]string{
		"Profit in June compared with May":              "June|may|",
		"compare Q2 with the same quarter last year":    "Q2|same quarter last year|",
		"revenue this month vs last year":               "this month|previous year|",
		"revenue against 2025":                          "|2025|",
		"year-over-year sales":                          "|year-over-year|",
		"invoices more than 30 days late":               "||",
		"Summarise Azure Interior for March":            "March||Azure Interior",
		"Wood Corner overview":                          "||Wood Corner",
		"How much VAT is on S00026 for Deco Addict Inc": "||Deco Addict Inc",
	} {
		q := parseQuestion(text, questionTime)
		if got := strings.Join([]string{q.period, q.compareTo, q.name}, "|"); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestFactor(t *testing.T) {
	for text, want := range map[string]float64{
		"raise prices by 5%": 1.05, "prices up 7.5 %": 1.075, "cut prices by 10 percent": 0.9,
		"raise prices by 2,5%": 1.025, "cut prices by 100%": 0, "raise prices": 0,
	} {
		if got, ok := parseQuestion(text, questionTime).factor(); ok != (want != 0) || ok && got != want {
			t.Errorf("%q gives %v, %v, want %v", text, got, ok, want)
		}
	}
}

func FuzzParseQuestion(f *testing.F) {
	f.Add("Compare Azure Interior's sales in Q2 with the previous period, up 5%")
	f.Fuzz(func(t *testing.T, text string) {
		q := parseQuestion(text, questionTime)
		if factor, ok := q.factor(); ok && factor < 0 || !strings.Contains(q.topic.String(), q.name) {
			t.Errorf("got %+v, %v", q, factor)
		}
	})
}
