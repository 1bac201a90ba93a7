package dates

import "time"

// ComparedWith is Span.ComparedWith for a period, in the time zone of its start. A phrase that counts back keeps the
// times of day at which the period starts and ends.
func (p Period) ComparedWith(phrase string, now time.Time, fiscal YearEnd) (Period, error) {
	zone, days := p.Start.Location(), p.Span()
	start, end := days.First, days.Last.Add(oneDay)
	if !p.IsWholeDays() && countsBack(phrase) != nil {
		// From 02:00 on 1 May to 02:00 on 1 June is still one month. The minute is for an end that includes its second.
		start, end = wall(p.Start), wall(p.End.In(zone))
		if last := date(end.Add(days.First.Sub(start) - time.Minute).Date()); !last.Before(days.First) {
			days.Last = last
		}
	}
	other, err := days.ComparedWith(phrase, now, fiscal)
	p.Start, _ = fromWall(other.First.Add(start.Sub(days.First)), zone)
	p.End, _ = fromWall(other.Last.Add(end.Sub(days.Last)), zone)
	return p, err
}

// Span is the days that the period touches, in the time zone of its start.
func (p Period) Span() Span {
	return Span{First: date(p.Start.Date()), Last: date(p.End.Add(-time.Nanosecond).In(p.Start.Location()).Date())}
}

// IsWholeDays reports whether the period starts and ends with a day.
func (p Period) IsWholeDays() bool { return p.Equal(p.Span().In(p.Start.Location())) }

// Equal reports whether two periods are the same time.
func (p Period) Equal(other Period) bool {
	return p.Start.Equal(other.Start) && p.End.Equal(other.End)
}

// Counterpart takes the first day of one of the span's days, weeks, months, quarters or years, and returns that of the
// one with the same place in another span: the second month of one for the second of the other. ok is false if the
// other span has none.
func (s Span) Counterpart(start time.Time, granularity string, in Span) (counterpart time.Time, ok bool) {
	start = date(start.Date())
	from, to := s.First, in.First
	switch u := units[granularity]; {
	case u.months > 0:
		from, to = u.around(from, 0, CalendarYear).First, u.around(to, 0, CalendarYear).First
		fallthrough
	case u == day && from.Day() == to.Day() && s.Days() != in.Days(): // so that 29 February does not shift all after it
		counterpart = start.AddDate(to.Year()-from.Year(), int(to.Month()-from.Month()), 0)
		return counterpart, counterpart.Day() == start.Day() && !counterpart.After(in.Last)
	case u == week:
		from, to = latest(start.Weekday(), from), latest(start.Weekday(), to)
	}
	counterpart = to.AddDate(0, 0, Span{First: from, Last: start}.Days()-1)
	return counterpart, !counterpart.After(in.Last)
}

// latest is the last such weekday up to a day.
func latest(weekday time.Weekday, upTo time.Time) time.Time {
	return upTo.AddDate(0, 0, -int(upTo.Weekday()-weekday+7)%7)
}
