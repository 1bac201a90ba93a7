package domain

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

const maxHavingBytes = 4000

// ParseHaving reads conditions on aggregates. It takes what Parse does, and also SQL's "sum(amount) > 100 and
// count(*) >= 2", a list of such texts, and an object such as {"__count": {">": 1}}. The Path of each Condition is
// whatever stands for the aggregate. Without conditions, the result is nil.
func ParseHaving(text string) (Node, error) {
	if len(text) > maxHavingBytes {
		return nil, invalid("domain.having_too_long", maxHavingBytes)
	}
	items, err := asDomain(havingKeyword.ReplaceAllString(sqlSigns.Replace(trimCodeFence(text)), ""), 0)
	if err != nil {
		return nil, err
	}
	having, err := (&parser{anyName: true}).domain(items, 1)
	if all, isAnd := having.(And); isAnd && len(all) == 0 {
		having = nil
	}
	return having, err
}

var (
	havingKeyword = regexp.MustCompile(`(?i)^\s*having\s`)
	sqlSigns      = strings.NewReplacer("≥", ">=", "≤", "<=", "≠", "!=", "&gt;", ">", "&lt;", "<")
	sqlOr         = regexp.MustCompile(`(?i)\bor\b|\|\|?`)
	// sqlAnd also finds "between", and a comma before a name.
	sqlAnd        = regexp.MustCompile(`(?i)(\bbetween\s+[^\[(\s])|(,)\s*[a-z_]|\band\b|&&?|;`)
	sqlNot        = regexp.MustCompile(`(?is)^not\b(.*)`)
	sqlNull       = regexp.MustCompile(`(?is)^(.+?)\s+is\s+(not\s+)?null$`)
	sqlRange      = regexp.MustCompile(`(?is)^(.+?)\s+and\s+(.+)$`)
	sqlComparison = regexp.MustCompile(
		`(?is)^([^<>=!]+?)\s*([<>=!]+|\s(?:not\s+in|in|between|gte?|lte?|eq|ne)\b)\s*(\S.*)$`)
)

// asDomain turns any of the forms into the lists of a domain.
func asDomain(value any, depth int) ([]any, error) {
	if depth > maxDepth {
		return nil, tooDeep()
	}
	switch value := value.(type) {
	case nil:
		return []any{}, nil
	case string:
		text := strings.TrimSpace(value)
		literal, err := scanLiteral(text, maxBrackets)
		switch {
		case err == nil || text == "":
			return asDomain(literal, depth+1)
		case text[0] == '[' || text[0] == '{':
			return nil, err
		}
		return fromSQL(text, depth+1)
	case map[string]any:
		return fromObject(value), nil
	case []any:
		if len(value) == 3 && isName(value[0]) {
			return value, nil
		}
		return eachAsDomain(nil, value, depth+1)
	}
	return nil, invalid("domain.bad_having", describe(value))
}

func isName(item any) bool {
	text, isText := item.(string)
	return isText && connective(text) == "" && !sqlComparison.MatchString(text)
}

// eachAsDomain appends the items to a list, in prefix notation.
func eachAsDomain[T any](list []any, items []T, depth int) ([]any, error) {
	for _, item := range items {
		if connective(item) != "" {
			list = append(list, item)
			continue
		}
		term, err := asDomain(item, depth)
		if err != nil {
			return nil, err
		}
		list = append(list, term)
	}
	return list, nil
}

// fromObject reads {"__count": {">": 1}}, {"__count": "> 1"} and {"field": "__count", "operator": ">", "value": 1}.
func fromObject(object map[string]any) (conditions []any) {
	if object["operator"] != nil {
		return []any{object["field"], object["operator"], object["value"]}
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if tests, ok := object[name].(map[string]any); ok {
			for _, operator := range slices.Sorted(maps.Keys(tests)) {
				conditions = append(conditions, []any{name, strings.TrimPrefix(operator, "$"), tests[operator]})
			}
		} else if text, _ := object[name].(string); sqlComparison.MatchString(name + " " + text) {
			conditions = append(conditions, sqlCondition(name+" "+text))
		} else {
			conditions = append(conditions, []any{name, string(Equal), object[name]})
		}
	}
	return conditions
}

func fromSQL(text string, depth int) ([]any, error) {
	outline := outlineOf(text)
	if parts := cutAt(text, sqlOr.FindAllStringIndex(outline, -1)); len(parts) > 1 {
		return eachAsDomain(slices.Repeat([]any{prefixOr}, len(parts)-1), parts, depth)
	}
	if parts := cutAt(text, conjunctions(outline)); len(parts) > 1 {
		return eachAsDomain(nil, parts, depth)
	}
	if negated := sqlNot.FindStringSubmatch(text); negated != nil {
		return eachAsDomain([]any{prefixNot}, negated[1:], depth)
	}
	if inner, ok := strings.CutPrefix(outline, "("); ok && strings.TrimLeft(inner, "_") == ")" {
		return asDomain(text[1:len(text)-1], depth)
	}
	if p := sqlNull.FindStringSubmatch(text); p != nil {
		return []any{p[1], map[bool]string{true: "=", false: "!="}[p[2] == ""], false}, nil
	}
	if !sqlComparison.MatchString(text) {
		return nil, invalid("domain.bad_having", describe(text))
	}
	return sqlCondition(text), nil
}

// sqlCondition reads a text that sqlComparison matches.
func sqlCondition(text string) []any {
	p := sqlComparison.FindStringSubmatch(text)
	value := sqlValue(p[3])
	if ends := sqlRange.FindStringSubmatch(p[3]); ends != nil && normalizeOperator(p[2]) == string(between) {
		value = []any{sqlValue(ends[1]), sqlValue(ends[2])}
	}
	return []any{strings.Trim(p[1], "\"'` "), p[2], value}
}

// sqlValue takes what is no literal as text, as in: date:max < 6 months ago.
func sqlValue(text string) any {
	if literal, err := scanLiteral(text, 1); err == nil {
		return literal
	}
	return text
}

// outlineOf blanks out what stands in quotes or brackets, so that a search finds only what joins the whole text.
func outlineOf(text string) string {
	outline, depth := []byte(text), 0
	var quote byte
	for i, char := range outline {
		switch {
		case quote != 0:
			if char == quote {
				quote = 0
			}
		case char == '"' || char == '\'':
			quote = char
		case char == '(' || char == '[':
			if depth++; depth == 1 {
				continue
			}
		case char == ')' || char == ']':
			depth--
		}
		if depth > 0 || quote != 0 {
			outline[i] = '_'
		}
	}
	return string(outline)
}

// conjunctions finds the signs and words for "and", except those that belong to a "between".
func conjunctions(outline string) (found [][]int) {
	inRange := false
	for _, at := range sqlAnd.FindAllStringSubmatchIndex(outline, -1) {
		switch {
		case at[2] >= 0:
			inRange = true
		case inRange:
			inRange = false
		case at[4] >= 0:
			found = append(found, at[4:6])
		default:
			found = append(found, at[:2])
		}
	}
	return found
}

func cutAt(text string, separators [][]int) (parts []string) {
	start := 0
	for _, at := range separators {
		parts, start = append(parts, text[start:at[0]]), at[1]
	}
	return append(parts, text[start:])
}
