package tools

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"odoo-mcpd/internal/catalog/linktoken"
	"odoo-mcpd/internal/content/extract"
	"odoo-mcpd/internal/records"
)

const (
	defaultMessages = 20
	maxMessages     = 100
	// messageBytes is one message's share of a page, unless it is asked for alone.
	messageBytes  = 6000
	activityBytes = 700
)

type getMessagesArguments struct {
	modelArgument
	RecordID int64 `arg:"record_id,required" aliases:"id"`
	Limit    int   `arg:"limit"`
	Offset   int   `arg:"offset"`
	companyLangArguments
}

var getMessages = define(Tool{
	Name: "get_messages", Title: "Get a record's history",
	Description: "Read a record's messages, notes, tracked changes and activities, newest first.",
	withheld:    needsModels,
}, func(ctx context.Context, call *Call, args getMessagesArguments) (Result, error) {
	call.RecordIDs = []int64{args.RecordID}
	reader, model, err := call.readModel(ctx, args.modelArgument, args.companyLangArguments)
	if err != nil {
		return Result{}, err
	}
	limit := min(cmp.Or(args.Limit, defaultMessages), maxMessages)
	chatter, err := model.Chatter(ctx, args.RecordID, limit, args.Offset)
	if err != nil {
		return Result{}, err
	}
	var page strings.Builder
	fmt.Fprintf(&page, "# %s\n%s\n", literal(oneLine(chatter.Name)), model.URL(args.RecordID))
	writeActivities(&page, chatter.Activities)
	writeMessages(&page, chatter, args)
	if note := noteOf(reader.Notes()); note != "" {
		page.WriteString("\n" + note + "\n")
	}
	return Result{Text: page.String()}, nil
})

func writeActivities(page *strings.Builder, activities []records.Activity) {
	if len(activities) > 0 {
		page.WriteString("\n## Planned activities\n")
	}
	for _, a := range activities {
		facts := literal(joinFacts(a.Kind, a.Summary, a.Assignee))
		entry := fmt.Sprintf("- Due %s: %s\n%s", a.Due, facts, quoted(a.Note))
		page.WriteString(truncated(entry, activityBytes, "[Cut.]"))
	}
}

func writeMessages(page *strings.Builder, chatter *records.Chatter, args getMessagesArguments) {
	page.WriteString("\n## Messages\n")
	if len(chatter.Messages) == 0 {
		page.WriteString("None.\n")
	}
	written := 0
	for _, message := range chatter.Messages {
		share := messageBytes
		rest := fmt.Sprintf("[Cut. Read it alone with limit 1 and offset %d.]", args.Offset+written)
		if args.Limit == 1 {
			share, rest = valueBudget-page.Len()-100, "[Cut. The rest is in Odoo.]"
		}
		entry := truncated(messageEntry(message), share, rest)
		if page.Len()+len(entry) > valueBudget {
			break
		}
		page.WriteString(entry)
		written++
	}
	if chatter.HasMore || written < len(chatter.Messages) {
		fmt.Fprintf(page, "\nOlder messages follow from offset %d.\n", args.Offset+written)
	}
}

func messageEntry(message records.Message) string {
	var entry strings.Builder
	fmt.Fprintf(&entry, "\n### %s\n", joinFacts(message.Time, message.Author, message.Kind, message.Subject))
	for _, change := range message.Changes {
		fmt.Fprintf(&entry, "- %s: %s → %s\n", oneLine(change.Label), trackedValue(change.Old),
			trackedValue(change.New))
	}
	for _, file := range message.Attachments {
		fmt.Fprintf(&entry, "- Attachment %d: %s\n", file.ID, oneLine(file.Name))
	}
	return literal(entry.String()) + quoted(message.Body)
}

func trackedValue(value any) string {
	switch value := value.(type) {
	case nil:
		return "(none)"
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return oneLine(fmt.Sprint(value))
}

// quoted marks each line of what someone wrote, so that it cannot pass for another message.
func quoted(html string) string {
	markdown, err := extract.Markdown(html, nil)
	if err != nil {
		return "[Too large to show. Read it in Odoo.]\n"
	}
	return blockQuote(linktoken.Redact(markdown))
}

// linkSign matches what makes a link, an image or a tag in Markdown, with the backslashes that could undo its escape.
var linkSign = regexp.MustCompile(`\](\(|:)|\\*<[A-Za-z/!?]`)

// literal keeps a plain text from becoming a link, an image or a tag. It escapes no more, since apps quote such names.
func literal(text string) string {
	return linkSign.ReplaceAllStringFunc(text, strings.NewReplacer(`\`, `\\`, "<", `\<`, "]", `]\`).Replace)
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func blockQuote(text string) string {
	var quote strings.Builder
	for line := range strings.Lines(lineEnds.Replace(text)) {
		quote.WriteString(strings.TrimSpace("> "+line) + "\n")
	}
	return quote.String()
}

func truncated(text string, limit int, mark string) string {
	if len(text) <= limit {
		return text
	}
	return strings.TrimSuffix(prefix(text, limit), "\n") + "\n" + mark + "\n"
}

func oneLine(text string) string {
	return fmt.Sprintf("%.300s", strings.Join(strings.Fields(text), " "))
}

func joinFacts(facts ...string) string {
	var given []string
	for _, fact := range facts {
		if fact = oneLine(fact); fact != "" {
			given = append(given, fact)
		}
	}
	return strings.Join(given, " · ")
}
