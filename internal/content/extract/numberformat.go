package extract

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// numberFormat is what a cell's format says about the meaning of its number. How it rounds or colours is left aside.
type numberFormat struct {
	date, percent bool
	// mask is set for a code whose digits are filled in from the right, such as 00000, 000-0000 or 0# ## ## ## ##.
	mask string
}

type styleSheet struct {
	Custom []struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	} `xml:"numFmts>numFmt"`
	Styles []struct {
		Format int `xml:"numFmtId,attr"`
	} `xml:"cellXfs>xf"`
}

// formats lists the format of each style.
func (s styleSheet) formats() []numberFormat {
	custom := map[int]numberFormat{}
	for _, format := range s.Custom {
		custom[format.ID] = parseFormat(format.Code)
	}
	formats := make([]numberFormat, len(s.Styles))
	for i, style := range s.Styles {
		id := style.Format
		format, isCustom := custom[id]
		if !isCustom { // ECMA-376 lists these in part 1, 18.8.30
			format.percent = id == 9 || id == 10
			format.date = id >= 14 && id <= 22 || id >= 27 && id <= 36 || id >= 45 && id <= 47 || id >= 50 && id <= 58
		}
		formats[i] = format
	}
	return formats
}

var (
	// formatLiterals are the texts, colours, currencies and paddings in a format.
	formatLiterals = regexp.MustCompile(`(?i)"[^"]*"|\[[^\]]*\]|[\\_*].|general`)
	digitMask      = regexp.MustCompile(`^0[0# -]{0,40}[0#]$`)
	maskQuotes     = strings.NewReplacer(`\`, "", `"`, "")
)

func parseFormat(code string) numberFormat {
	if mask := maskQuotes.Replace(code); digitMask.MatchString(mask) {
		return numberFormat{mask: strings.ReplaceAll(mask, "#", "0")}
	}
	code = strings.ToLower(formatLiterals.ReplaceAllString(code, ""))
	return numberFormat{date: strings.ContainsAny(code, "ymdhs"), percent: strings.Contains(code, "%")}
}

// lastSerial is 31 December 9999.
const lastSerial = 2_958_465

func (f numberFormat) cell(stored string, from1904 bool) Cell {
	number, err := strconv.ParseFloat(stored, 64)
	switch {
	case err != nil || math.IsNaN(number) || math.IsInf(number*100, 0):
		return Cell{Text: stored}
	case f.date && number < 1: // a time of day
		return Cell{Text: time.Time{}.Add(time.Duration(number * 24 * float64(time.Hour))).Round(time.Second).
			Format(time.TimeOnly)}
	case f.date && number <= lastSerial:
		moment, _ := excelize.ExcelDateToTime(number, from1904) // fails only for a negative number
		return Cell{strings.TrimSuffix(moment.Round(time.Second).Format(time.DateTime), " 00:00:00"), DateCell}
	case f.percent:
		number *= 100
	}
	// A spreadsheet has 15 digits. What follows them comes from binary fractions.
	number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'g', 15, 64), 64)
	digits := strconv.FormatFloat(number, 'f', -1, 64)
	if f.mask == "" || number < 0 || number != math.Trunc(number) {
		return Cell{digits, NumberCell}
	} else if strings.Trim(f.mask, "0") == "" {
		return Cell{fillMask(f.mask, digits), NumberCell}
	}
	return Cell{Text: fillMask(f.mask, digits)}
}

func fillMask(mask, digits string) string {
	filled := []byte(mask)
	for i, place := range slices.Backward(filled) {
		if place == '0' && digits != "" {
			filled[i], digits = digits[len(digits)-1], digits[:len(digits)-1]
		}
	}
	return digits + string(filled)
}
