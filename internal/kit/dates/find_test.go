package dates

import (
	"strings"
	"testing"
	"time"
)

var findNow = time.Date(2026, 7, 15, 12, 0, 0, 0, time.UTC)

func TestFind(t *testing.T) {
	for sentence, want := range map[string]string{
		"profit and loss for last month":         "last month",
		"sales in the last 90 days by customer":  "last 90 days",
		"balance sheet at the end of March 2026": "end of March 2026",
		"VAT for Q2 2026 on the books":           "Q2 2026",
		"revenue from January to March":          "from January to March",
		"year-to-date profit":                    "year-to-date",
		"costs in May":                           "May",
		"orders of week 28":                      "week 28",
		"what may we sell by month or by week":   "",
		"invoices more than 30 days late":        "",
		"account 4000 and INV/2026/00001":        "",
	} {
		words := strings.Fields(sentence)
		if start, end := Find(words, findNow); strings.Join(words[start:end], " ") != want {
			t.Errorf("%q has the period %q, want %q", sentence, words[start:end], want)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("profit from the 1st of May to last friday")
	f.Fuzz(func(t *testing.T, sentence string) {
		words := strings.Fields(sentence)
		start, end := Find(words, findNow)
		if _, err := Compute(strings.Join(words[start:end], " "), findNow, CalendarYear); end > 0 && err != nil {
			t.Error(err)
		}
	})
}
