package locale

import (
	"errors"
	"math"
	"testing"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/language"
)

func TestNumbersHaveTheReadersSeparators(t *testing.T) {
	tenth := 0.1
	for _, c := range []struct {
		message         Message
		english, german string
	}{
		{Amount(2640, "USD"), "2,640.00 USD", "2.640,00 USD"},
		{Amount(-1234.5, ""), "-1,234.50", "-1.234,50"},
		{Amount(1500, "JPY"), "1,500 JPY", "1.500 JPY"},
		{Amount(0.125, "EUR"), "0.125 EUR", "0,125 EUR"},
		{Amount(math.Copysign(0, -1), "KWD"), "0.000 KWD", "0,000 KWD"},
		{Amount(123456789012.34, "IDR"), "123,456,789,012.34 IDR", "123.456.789.012,34 IDR"},
		{Number(tenth+0.2, 0), "0.3", "0,3"},
		{Number(12000, 0), "12,000", "12.000"},
	} {
		var stored Message
		text, err := json.Marshal(c.message)
		if err := errors.Join(err, json.Unmarshal(text, &stored)); err != nil {
			t.Fatal(err)
		}
		if english, german := stored.String(), stored.In(language.German); english != c.english || german != c.german {
			t.Errorf("got %s and %s, want %s and %s", english, german, c.english, c.german)
		}
	}
}

func TestRoundAmount(t *testing.T) {
	for value, want := range map[float64]float64{1.005: 1.01, -2.675: -2.68, 965.99999999: 966, 0.004: 0} {
		if got := RoundAmount(value, "USD"); got != want {
			t.Errorf("%v is rounded to %v, want %v", value, got, want)
		}
	}
}
