package table

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"
)

// readColumn reads cells that stand between bars. It gives "?" and the cell if it has to ask, and "!" for a bad one.
func readColumn[Way, Value comparable](texts string, ways []Way, parse func(Cell, Way) (Value, bool)) string {
	var cells []Cell
	for text := range strings.SplitSeq(texts, "|") {
		cells = append(cells, Cell{Text: text})
	}
	reading := ReadingOf(cells, ways, parse)
	if reading.Ways != nil {
		return "?" + reading.Unsure.Text
	}
	var values []string
	for _, cell := range cells {
		if value, ok := Parse(cell, reading.Way, ways, parse); ok {
			values = append(values, fmt.Sprint(value))
		} else {
			values = append(values, "!")
		}
	}
	return strings.Join(values, "|")
}

func TestNumbers(t *testing.T) {
	value := func(cell Cell, sign DecimalSign) (float64, bool) {
		number, ok := ParseNumber(cell, sign)
		return number.Value, ok
	}
	for column, want := range map[string]string{
		"1.234|5":                       "?1.234",
		"1,234":                         "?1,234",
		"1.234|2.5":                     "1.234|2.5",
		"1.234|2,5":                     "1234|2.5",
		"1.234|2,5|3.5":                 "?1.234",
		"2,5|3.5":                       "2.5|3.5",
		"0,125|1234,567":                "0.125|1234.567",
		"1,234.50|1'234.5|1,23,456":     "1234.5|1234.5|123456",
		"1 234,5|12,-|,5":               "1234.5|12|0.5",
		"$5|-€5|€-5|5 EUR|R$ 5|5 zł|5%": "5|-5|-5|5|5|5|5",
		"(5)|5-|−5|１２|1.5e2":            "-5|-5|-5|12|150",
		"5 kg|5 mio|--5|1.2.3|1 2|e5":   "!|!|!|!|!|!",
		"NaN|inf|1e999|0x10|1_000":      "!|!|!|!|!",
	} {
		if got := readColumn(column, DecimalSigns, value); got != want {
			t.Errorf("%s: got %s, want %s", column, got, want)
		}
	}
}

func TestDates(t *testing.T) {
	const day = "2027-01-31"
	for column, want := range map[string]string{
		"01/02/2027":                       "?01/02/2027",
		"01/01/2027":                       "2027-01-01",
		"01/02/2027|31/01/2027":            "2027-02-01|" + day,
		"01/02/2027|1/31/2027":             "2027-01-02|" + day,
		"01/02/2027|1/31/2027|31/01/2027":  "?01/02/2027",
		"01/02/2027|2027-01-31":            "?01/02/2027",
		"31.01.27":                         "?31.01.27",
		"31.01.99":                         "1999-01-31",
		"2027/1/31|20270131|46418":         day + "|" + day + "|" + day,
		"31-Jan-27|Sun, January 31st 2027": day + "|" + day,
		"31. Januar 2027|2027年1月31日":       day + "|" + day,
		"1er août 2027|3 de mayo de 2027":  "2027-08-01|2027-05-03",
		"Mar 3, 2027 12:05 am":             "2027-03-03 00:05:00",
		"2027-01-31T14:30:05.1+02:00":      day + " 14:30:05+02:00",
		"2027-02-30|2027-13-01|2027|Jan 5": "!|!|!|!",
		"1 jui 2027|2027-01-31 25:00":      "!|!",
	} {
		if got := readColumn(column, DateOrders, ParseDate); got != want {
			t.Errorf("%s: got %s, want %s", column, got, want)
		}
	}
}

func FuzzCell(f *testing.F) {
	for _, seed := range []string{"(1.234,5 €)", "Sun, 31st Jan 27 1:00 pm utc", "46418.5"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, sign := range DecimalSigns {
			if number, ok := ParseNumber(Cell{Text: text}, sign); ok && !(math.Abs(number.Value) <= math.MaxFloat64) {
				t.Errorf("%q is %v", text, number)
			}
		}
		for _, order := range DateOrders {
			if date, ok := ParseDate(Cell{Text: text}, order); ok {
				if _, err := time.Parse(time.DateOnly, date[:len(time.DateOnly)]); err != nil {
					t.Errorf("%q is %q", text, date)
				}
			}
		}
	})
}
