package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/records"
)

const (
	maxOverviewBytes = 4000
	maxOverviewRunes = 120
)

type getOverviewArguments struct {
	Contact string `arg:"contact" aliases:"partner partner_id contact_id customer name" help:"Id or name"`
	Company string `arg:"company" aliases:"company_id"`
	Lang    string `arg:"lang" aliases:"language"`
}

type overviewResult struct {
	Contact  object `json:"contact,omitempty"`
	Sections object `json:"sections"`
	// Empty names the sections that have no record. One that the caller may not see is in neither list.
	Empty []string `json:"empty,omitempty"`
	Note  string   `json:"note"`
}

type overviewSection struct {
	Count   int      `json:"count"`
	Totals  []object `json:"totals,omitempty"`
	Columns []string `json:"columns,omitempty"`
	Rows    [][]any  `json:"rows,omitempty"`
	URL     string   `json:"url"`
	Note    string   `json:"note,omitzero"`
}

func getOverview(service *changes.Service) *Tool {
	return define(Tool{
		Name: "get_overview", Title: "Get an overview",
		Description: "A contact's debts, sales, open business and messages. Without contact, what needs the " +
			"person's attention today.",
		withheld: needsModels,
	}, func(ctx context.Context, call *Call, args getOverviewArguments) (*overviewResult, error) {
		reader, err := call.reader(ctx, companyLangArguments{args.Company, args.Lang})
		if err != nil {
			return nil, err
		}
		result := &overviewResult{}
		var sections []records.Section
		if strings.TrimSpace(args.Contact) == "" {
			sections, err = dayOf(ctx, call, reader, service)
		} else {
			sections, err = result.describeContact(ctx, call, reader, args.Contact)
		}
		if err != nil {
			return nil, err
		}
		call.logSections(sections)
		result.Note = noteOf(append([]string{"It has only the sections and records that you may see."}, reader.Notes()...))
		return result, result.fit(sections)
	})
}

// logSections tells the log which records were read, as logHits does.
func (c *Call) logSections(sections []records.Section) {
	var details []string
	for _, section := range sections {
		if len(section.IDs) > 0 {
			details = append(details, fmt.Sprint(section.Model, " ", section.IDs))
		}
	}
	c.Detail = strings.Join(details, ", ")
}

// dayOf only counts the waiting proposals, since those of other apps are not this one's to read.
func dayOf(ctx context.Context, call *Call, reader *records.Reader, service *changes.Service) ([]records.Section, error) {
	sections, err := reader.Day(ctx)
	if err != nil {
		return nil, err
	}
	waiting, err := service.CountWaiting(ctx, call.Caller)
	return append(sections, records.Section{Name: "approvals", Count: waiting, URL: service.URL("")}), err
}

func (o *overviewResult) describeContact(
	ctx context.Context, call *Call, reader *records.Reader, wanted string,
) ([]records.Section, error) {
	call.Model = "res.partner"
	contact, err := reader.Contact(ctx, wanted)
	if err != nil {
		return nil, err
	}
	call.RecordIDs = []int64{contact.ID}
	for i, value := range contact.Facts.Rows[0] {
		if value != nil {
			o.Contact = append(o.Contact, member{contact.Facts.Columns[i], briefly(value)})
		}
	}
	o.Contact = append(o.Contact, member{"url", contact.URL})
	return contact.Sections, nil
}

// fit adds the sections, and then takes rows from the longest until the result is small enough. Totals always stay.
func (o *overviewResult) fit(sections []records.Section) error {
	var shown []*overviewSection
	for _, section := range sections {
		if section.Count == 0 {
			o.Empty = append(o.Empty, section.Name)
			continue
		}
		shown = append(shown, overviewSectionOf(section))
		o.Sections = append(o.Sections, member{section.Name, shown[len(shown)-1]})
	}
	for {
		encoded, err := exactjson.Encode(o)
		if err != nil || len(encoded) < maxOverviewBytes {
			return err
		}
		longest := slices.MaxFunc(append(shown, &overviewSection{}), func(a, b *overviewSection) int {
			return len(a.Rows) - len(b.Rows)
		})
		if len(longest.Rows) == 0 {
			return nil
		} else if longest.Rows = longest.Rows[:len(longest.Rows)-1]; len(longest.Rows) == 0 {
			longest.Columns = nil
		}
	}
}

func overviewSectionOf(section records.Section) *overviewSection {
	shown := &overviewSection{
		Count: section.Count, Columns: section.Columns, Rows: section.Rows, URL: section.URL, Note: section.Note,
	}
	for _, row := range shown.Rows {
		for i, value := range row {
			row[i] = briefly(value)
		}
	}
	for _, totals := range section.Totals {
		var sums object
		if totals.Company != "" {
			sums = object{{"company", totals.Company}}
		}
		for i, name := range totals.Names {
			sums = append(sums, member{name, totals.Values[i]})
		}
		shown.Totals = append(shown.Totals, append(sums, member{"currency", totals.Currency}))
	}
	return shown
}

func briefly(value any) any {
	if text, isText := value.(string); isText && utf8.RuneCountInString(text) > maxOverviewRunes {
		return fmt.Sprintf("%.*s…", maxOverviewRunes, text)
	}
	return value
}
