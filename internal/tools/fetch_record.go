package tools

import (
	"context"
	"fmt"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/records"
)

const fetchedMessages = 10

// fetchRecord writes a record in Markdown, with its lines, the names of its files and its latest messages.
func fetchRecord(ctx context.Context, call *Call, reader *records.Reader, id documentID) (document, error) {
	call.Model, call.RecordIDs = id.model, []int64{id.record}
	model, err := reader.Model(ctx, id.model)
	if err != nil {
		return document{}, err
	}
	call.Model = model.Name()
	var files []records.Attachment
	var chatter *records.Chatter
	var extras parallel.Group
	extras.Go(func() (err error) {
		files, err = model.Attachments(ctx, id.record)
		return err
	})
	extras.Go(func() (err error) {
		if model.HasChatter() {
			chatter, err = model.Chatter(ctx, id.record, fetchedMessages, 0)
		}
		return err
	})
	record, err := model.Readable(ctx, id.record)
	unread := extras.Wait()
	if err != nil {
		return document{}, err
	}
	title := oneLine(record.Kind + ": " + record.Name)
	var page strings.Builder
	fmt.Fprintf(&page, "# %s\n", literal(title))
	writeFacts(&page, record.Facts)
	writeLines(&page, record.Lines)
	writeFiles(&page, files)
	writeLatest(&page, chatter)
	notes := reader.Notes()
	if unread != nil {
		notes = append(notes, locale.New("search.extras_unread", fault.From(unread).Message).String())
	}
	if len(notes) > 0 {
		page.WriteString("\n" + noteOf(notes) + "\n")
	}
	return document{Title: title, Text: page.String(), URL: model.URL(id.record)}, nil
}

// writeFacts quotes each long text, so that none can pass for another field.
func writeFacts(page *strings.Builder, facts []records.Fact) {
	for _, fact := range facts {
		switch label := literal(oneLine(fact.Label)); {
		case fact.IsHTML:
			if text := quoted(fact.Text); text != "" {
				fmt.Fprintf(page, "- %s:\n%s", label, text)
			}
		case fact.Text != oneLine(fact.Text):
			fmt.Fprintf(page, "- %s:\n%s", label, blockQuote(literal(fact.Text)))
		default:
			fmt.Fprintf(page, "- %s: %s\n", label, literal(fact.Text))
		}
	}
}

func writeLines(page *strings.Builder, rows [][]string) {
	for i, row := range rows {
		if i == 0 {
			page.WriteString("\n## Lines\n")
		}
		for _, cell := range row {
			cell = literal(strings.Join(strings.Fields(cell), " "))
			page.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
		}
		if page.WriteString("|\n"); i == 0 {
			page.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
}

func writeFiles(page *strings.Builder, files []records.Attachment) {
	if len(files) > 0 {
		page.WriteString("\n## Attachments\n")
	}
	for _, file := range files {
		id := documentID{model: attachmentModel, record: file.ID}
		fmt.Fprintf(page, "- %s (%s)\n", literal(oneLine(file.Name)), id)
	}
}

func writeLatest(page *strings.Builder, chatter *records.Chatter) {
	if chatter == nil {
		return
	}
	if writeActivities(page, chatter.Activities); len(chatter.Messages) > 0 {
		page.WriteString("\n## Latest messages\n")
	}
	for _, message := range chatter.Messages {
		page.WriteString(truncated(messageEntry(message), messageBytes, "[Cut.]"))
	}
	if chatter.HasMore {
		page.WriteString("\n" + locale.New("search.older_messages").String() + "\n")
	}
}
