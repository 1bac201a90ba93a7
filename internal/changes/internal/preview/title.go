package preview

import (
	"context"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/predict"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
)

// title sets the title. Its last argument names the change's records, going by the entries so far.
func (p *previewer) title(ctx context.Context, code locale.Code, args ...any) error {
	label, err := p.env.Conn.ModelLabel(ctx, p.env.SchemaKey(p.change.Model.Name()))
	subject := locale.Text(label)
	switch entries, plural := p.prepared.Summary.Entries, p.plural(); {
	case plural != "":
		subject = locale.Join(" ", locale.Number(float64(len(entries)), 0), locale.New(plural))
	case len(entries) > 1:
		subject = locale.New("summary.records", len(entries), label)
	case p.onlyDocument() != nil:
		d := p.onlyDocument()
		if d.ID == 0 {
			code, subject = "summary.new", p.documentName(ctx, d, d.After.Values)
		} else {
			subject = p.documentName(ctx, d, d.Before.Values)
			if code == "summary.update" {
				code = "summary.change"
			}
		}
	case len(entries) == 1 && !entries[0].Name.IsZero():
		subject = locale.Join(" ", subject, locale.New("summary.shortened", entries[0].Name))
	}
	p.prepared.Summary.Title = locale.New(code, append(args, subject)...)
	p.prepared.Summary.AppTitle = locale.New(code, append(args, p.subjectForApp(ctx, label))...)
	return err
}

// subjectForApp says what kind of records the change is about, and never which.
func (p *previewer) subjectForApp(ctx context.Context, label string) locale.Message {
	count := len(p.change.Request.IDs)
	if p.change.Request.Kind == change.Create {
		count = len(p.prepared.Summary.Entries)
	}
	// A document's word, such as "quotation", gives away its state or its kind.
	telling := slices.DeleteFunc([]string{"state", catalog.KindField}, func(name string) bool {
		return p.change.Model.Schema().Fields[name] == nil
	})
	d, plural := p.onlyDocument(), p.plural()
	ownWord := (d != nil || plural != "") && p.appMaySee(ctx, p.change.Model, telling...)
	switch {
	case count > 1 && ownWord && plural != "":
		return locale.Join(" ", locale.Number(float64(count), 0), locale.New(plural))
	case count > 1:
		return locale.New("summary.records", count, label)
	case ownWord && d != nil && d.ID == 0:
		return locale.New(d.Term(catalog.Values(d.After.Values)).Word)
	case ownWord && d != nil:
		return locale.New(d.Term(catalog.Values(d.Before.Values)).Word)
	}
	return locale.Text(label)
}

// plural is the word for the change's records, if they are several documents of one kind.
func (p *previewer) plural() locale.Code {
	var words []locale.Code
	for _, d := range p.prediction.Documents {
		if d.Model.Name() == p.change.Model.Name() {
			words = append(words, d.Term(catalog.Values(orm.Merged(d.After.Values, d.Before.Values))).Plural)
		}
	}
	if len(words) < 2 || len(orm.Unique(words)) > 1 {
		return ""
	}
	return words[0]
}

// onlyDocument returns the change's record, if it has just one and that is a document.
func (p *previewer) onlyDocument() *predict.Document {
	if all := p.prediction.Documents; len(all) == 1 && all[0].Model.Name() == p.change.Model.Name() {
		return all[0]
	}
	return nil
}

// documentName calls a document by its own word, and by its number or else by its party: "quotation for Acme".
func (p *previewer) documentName(ctx context.Context, d *predict.Document, values odoo.Record) locale.Message {
	term := d.Term(catalog.Values(values))
	word, party := locale.New(term.Word), values.Link(d.Party)
	shown, _ := describe.ForPerson(ctx, p.env, d.Model, []string{d.Party}) // only a name is lost
	switch number := values.Text("name"); {
	case d.ID > 0 && number != "" && number != "/":
		return locale.Join(" ", word, locale.New("summary.shortened", number))
	case party.ID == 0 || len(shown) == 0:
		return word
	case term.FromParty:
		return locale.New("summary.from_party", word, describe.Link(party))
	}
	return locale.New("summary.for_party", word, describe.Link(party))
}
