package dates

import (
	"cmp"
	"regexp"
	"strings"
	"time"
)

const (
	oneDay = 24 * time.Hour
	// dawn is when a night ends: "tonight at 2" is on tomorrow's date.
	dawn = 6 * time.Hour
	// maxClockWords is the length of "at 10 o'clock am utc +02".
	maxClockWords = 6
)

// ClockChange is how daylight saving bears on a time of day.
type ClockChange int

// Such times are read as calendars read them (RFC 5545).
const (
	// Skipped is a time that the clocks jump over. It moves on by as much as they jump.
	Skipped ClockChange = iota + 1
	// Repeated is a time that the clocks show twice. It is the first of the two.
	Repeated
)

var (
	dayPart    = regexp.MustCompile(`\b(?:in |at )?(?:this |to|(last) )?(morning|afternoon|evening|night)\b`)
	clockWords = regexp.MustCompile(`^(at |@ ?)?(?:(\d{1,2})(?:([:.h])([0-5]\d)(?::([0-5]\d))?)?( ?o['’]?clock)?)?` +
		` ?(?:([ap])\.?m\.?|(noon|midday|midnight))?` +
		` ?(z|utc|gmt)? ?(?:([+-])([01]\d?|[2-9]|2[0-3])(?::?([0-5]\d))?)?$`)
	// hourRange is 10:00-11:00. Only in a timestamp, after an isoDay, is that a time and its offset.
	hourRange = regexp.MustCompile(`:\d\d ?-\d\d`)
	isoDay    = regexp.MustCompile(`^\d{4}[-/.]\d+[-/.]\d+$`)
)

// clock is a time of day.
type clock struct {
	sinceMidnight time.Duration
	// zone is nil unless the time names its own.
	zone *time.Location
}

// timed reads a time of day, which may stand before or after its day. Without one, it is today's.
func (c calendar) timed(p []string) (Span, bool) {
	if c.wholeDays {
		return Span{}, false
	}
	c.wholeDays = true
	phrase, part, implied := p[0], "", "today"
	if found := dayPart.FindStringSubmatch(phrase); found != nil {
		if phrase, part = strings.Replace(phrase, found[0], "", 1), found[2]; found[1] != "" {
			implied = "yesterday"
		}
	}
	words := strings.Fields(phrase)
	for n := 1; n <= min(len(words), maxClockWords); n++ {
		for _, split := range [][2][]string{{words[len(words)-n:], words[:len(words)-n]}, {words[:n], words[n:]}} {
			clock, ok := readClock(strings.Join(split[0], " "), part)
			if !ok {
				continue
			}
			day := cmp.Or(strings.Join(split[1], " "), implied)
			if hourRange.MatchString(phrase) && !isoDay.MatchString(day) {
				return Span{}, false
			}
			if span, ok := c.within(day); ok && span.isOneDay() {
				return clock.on(span.First, c.now.Location()), true
			}
		}
	}
	return Span{}, false
}

// readClock reads 15:30, 3.30pm or noon. part is "morning", "evening" or the like, if the phrase has one.
func readClock(text, part string) (clock, bool) {
	p := clockWords.FindStringSubmatch(text)
	if p == nil {
		return clock{}, false
	}
	announced, digits, separator, half, named := p[1] != "" || p[6] != "", p[2], p[3], p[7], p[8]
	hour, past := number(digits), time.Duration(60*number(p[4])+number(p[5]))*time.Second
	twelveHours := hour >= 1 && hour <= 12
	if half == "" && part != "" && twelveHours {
		half = halfOf(part, hour)
	}
	var ok bool
	switch {
	case named != "":
		if ok = past == 0 && (digits == "" || hour == 12); named == "midnight" {
			hour = 0
		} else {
			hour = 12
		}
	case half == "a":
		hour, ok = hour%12, digits != "" && hour <= 12
	case half == "p":
		hour, ok = hour%12+12, hour >= 1 && hour < 24
	case separator == ":" || separator == "h":
		ok = true
	case separator == ".": // 10.03 alone could be a date
		ok = announced
	default: // "at 3" could be 03:00 or 15:00
		ok = announced && (hour > 12 || strings.HasPrefix(digits, "0"))
	}
	read := clock{sinceMidnight: time.Duration(hour)*time.Hour + past}
	ok = ok && read.sinceMidnight <= oneDay
	if part == "night" && read.sinceMidnight < dawn {
		read.sinceMidnight += oneDay
	}
	if p[9] != "" || p[10] != "" {
		read.zone = time.FixedZone("", number(p[10]+"1")*(3600*number(p[11])+60*number(p[12])))
	}
	return read, ok && (p[10] == "" || p[9] != "" || separator == ":" && len(p[11]) == 2)
}

// halfOf says whether an hour of a part of the day is "a" for am, or "p" for pm.
func halfOf(part string, hour int) string {
	if part == "morning" || part == "night" && time.Duration(hour%12)*time.Hour < dawn {
		return "a"
	}
	return "p"
}

// on is the clock's time on a day. The span keeps the day as it was named, whatever the clock's own zone.
func (c clock) on(day time.Time, zone *time.Location) Span {
	span := single(day)
	span.Moment, span.Change = fromWall(day.Add(c.sinceMidnight), cmp.Or(c.zone, zone))
	return span
}

// wall is what the clocks show at a moment, as a time in UTC.
func wall(moment time.Time) time.Time {
	_, offset := moment.Zone()
	return moment.UTC().Add(time.Duration(offset) * time.Second)
}

// fromWall is the moment at which a zone's clocks show a time. Unlike time.Date, it says which one that is when
// daylight saving begins or ends.
func fromWall(shown time.Time, zone *time.Location) (time.Time, ClockChange) {
	byOffsetAt := func(near time.Time) time.Time { return shown.Add(near.Sub(wall(near.In(zone)))).In(zone) }
	before, after := byOffsetAt(shown.Add(-oneDay)), byOffsetAt(shown.Add(oneDay))
	switch fitsBefore, fitsAfter := wall(before).Equal(shown), wall(after).Equal(shown); {
	case fitsBefore && fitsAfter && !before.Equal(after):
		return before, Repeated
	case fitsBefore:
		return before, 0
	case fitsAfter:
		return after, 0
	}
	return before, Skipped
}
