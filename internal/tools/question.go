package tools

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"odoo-mcpd/internal/kit/dates"
	"odoo-mcpd/internal/kit/relevance"
)

// nameWord stands in a phrase for a proper name, such as that of a customer.
const nameWord = "$name"

// question is what search_docs was asked, in English.
type question struct {
	text  string
	words relevance.Sentence
	// topic is the words without the periods.
	topic             relevance.Sentence
	period, compareTo string
	// name is the first proper name.
	name string
}

var (
	comparing = regexp.MustCompile(`(?i)^(vs|versus|against|than|compar(e[ds]?|ing|ison))$`)
	// countingBack matches what a period is compared with, where that is no period by itself.
	countingBack = regexp.MustCompile(`(?i)\b(same \w+ (of |in )?(last|previous) (year|quarter|month)|` +
		`(previous|prior) period|(year|quarter|month)([ -]over[ -]\w+| before| earlier)|yoy)\b`)
	// asksForFacts matches the start of a question that wants nothing changed.
	asksForFacts = regexp.MustCompile(`(?i)^(what|which|who|when|where|why|is|are|was|were|did|does|do (we|i|they)|` +
		`has|have|any|list|show|find|how (much|many|is|are))\b`)
	percentage = regexp.MustCompile(`(?i)(\d+(?:[.,]\d+)?) ?(%|per ?cent)`)
)

func parseQuestion(text string, now time.Time) (q question) {
	q.text = prefix(text, maxTypedBytes)
	q.words = relevance.Split(q.text)
	q.words = slices.Clip(q.words[:min(len(q.words), relevance.MaxCovered-1)])
	q.compareTo = countingBack.FindString(q.words.String())
	q.topic = strings.Fields(strings.Replace(q.words.String(), q.compareTo, "", 1))
	compares := slices.IndexFunc(q.topic, comparing.MatchString)
	var periods []string
	for range 2 {
		if start, end := dates.Find(q.topic, now); end > 0 {
			if periods == nil && compares > 0 && compares < start && start-compares <= 3 { // "sales against 2025"
				periods = []string{""}
			}
			periods, q.topic = append(periods, q.topic[start:end].String()), slices.Delete(q.topic, start, end)
		}
	}
	if len(periods) > 0 {
		q.period = periods[0]
	}
	if len(periods) > 1 && compares >= 0 && q.compareTo == "" {
		// A month is compared with the same month a year earlier, and not with all of that year.
		q.compareTo = strings.Replace(strings.ToLower(periods[1]), "last year", "previous year", 1)
	}
	if q.name = properName(q.topic); q.name != "" {
		q.words = append(q.words, nameWord)
	}
	return q
}

// properName is the first run of words with capitals. The first word of a sentence has one anyway.
func properName(words relevance.Sentence) string {
	isName := func(at int) bool {
		word := words[at]
		first, _ := utf8.DecodeRuneInString(word)
		isCode := strings.ContainsAny(word, "0123456789") || len(word) <= len("VAT") && word == strings.ToUpper(word)
		return unicode.IsUpper(first) && !isCode && !relevance.IsStopWord(word)
	}
	for start := range words {
		end := start
		for end < len(words) && isName(end) {
			end++
		}
		opens := start == 0 && (end == 1 || words[:min(1, end)].Cover(openingVerbs).Score() > 0)
		if end > start && !opens {
			return words[start:end].String()
		}
	}
	return ""
}

var openingVerbs = []string{"summarize|summarise|brief|describe|review|quote|invoice|bill|sell|call|meet|visit|email"}

func (q question) isLookup() bool { return asksForFacts.MatchString(q.words.String()) }

// factor is the question's percentage as what to multiply by: 0.9 for "cut prices by 10%".
func (q question) factor() (factor float64, ok bool) {
	parts := percentage.FindStringSubmatch(q.text)
	if parts == nil {
		return 0, false
	}
	percent, err := strconv.ParseFloat(strings.Replace(parts[1], ",", ".", 1), 64)
	if q.words.Cover([]string{"lower|reduce|cut|decrease|drop|down|discount"}).Score() > 0 {
		percent = -percent
	}
	return math.Round(1e6+percent*1e4) / 1e6, err == nil && percent > -100 && percent < 1e6
}
