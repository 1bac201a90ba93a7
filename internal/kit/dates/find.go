package dates

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

const maxPeriodWords = 9

// anchor matches the words that tie a phrase to the calendar. In a sentence, "by month" and "30 days" name no period,
// and neither do "may", "sat" and "4000".
var anchor = regexp.MustCompile(`^May$|(?i)^(this|last|next|past|previous|prior|current|coming|ago|date|week|` +
	`today|tomorrow|yesterday|[yqmw]td|eo[yqmw]|(fy)?(19|20)\d\d([-/.].+)?|q[1-4]|h[12]|.+-to-date|` +
	`(mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|april|june|july|august|september|october|` +
	`november|december)$`)

// Find returns the place of the first period among a sentence's words, as words[start:end]. It is the longest phrase
// there that Compute reads. Without one, end is 0.
func Find(words []string, now time.Time) (start, end int) {
	for start = range words {
		if first := strings.ToLower(words[start]); first == "the" || first == "on" || first == "week" &&
			!slices.ContainsFunc(words[start+1:min(start+2, len(words))], isNumber) {
			continue
		}
		for end = min(start+maxPeriodWords, len(words)); end > start; end-- {
			phrase := words[start:end]
			if !slices.ContainsFunc(phrase, anchor.MatchString) || normalize(words[end-1]) == "" {
				continue
			}
			if _, err := Compute(strings.Join(phrase, " "), now, CalendarYear); err == nil {
				return start, end
			}
		}
	}
	return 0, 0
}

func isNumber(word string) bool { return strings.Trim(word, "0123456789") == "" }
