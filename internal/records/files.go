package records

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"odoo-mcpd/internal/catalog/linktoken"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/policy"
)

const (
	// MaxFileBytes is the size of the largest file that is read from Odoo.
	MaxFileBytes         = 20 << 20
	attachmentModel      = "ir.attachment"
	maxListedAttachments = 50
)

// File is an attachment, or the value of a binary field.
type File struct {
	Name, MediaType string
	Content         []byte
	// Link is set instead of Content for an attachment that is only an address.
	Link string
	// Model and RecordID are the record that the file belongs to.
	Model    string
	RecordID int64
}

// Attachment describes a file that is attached to a record.
type Attachment struct {
	ID        int64  `json:"id"`
	Name      string `json:"name"`
	MediaType string `json:"mimetype,omitzero"`
	Size      int64  `json:"size,omitzero"`
	URI       string `json:"uri"`
}

// Require fails unless the reader may see each of the records.
func (m *Model) Require(ctx context.Context, ids ...int64) error {
	found, err := m.reader.conn.SearchIDs(ctx, m.byIDs(ids))
	if err != nil {
		return err
	}
	for _, id := range ids {
		if !slices.Contains(found, id) {
			return NoSuchRecord(m.Name(), id)
		}
	}
	return nil
}

// readOne reads fields of one record as Odoo sends them. The fields must have been checked.
func (m *Model) readOne(ctx context.Context, id int64, fields ...string) (odoo.Record, error) {
	found, err := m.reader.conn.SearchRead(ctx, m.byIDs([]int64{id}), fields)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, NoSuchRecord(m.Name(), id)
	}
	return found[0], nil
}

// hidesAny reports whether a rule hides one of the fields.
// Attachments and messages need no rule, but obey one that exists.
func (r *Reader) hidesAny(model string, fields ...string) bool {
	return slices.ContainsFunc(fields, func(field string) bool { return r.hides(model, field) })
}

func (r *Reader) hidesAttachments() bool {
	return r.hidesAny(attachmentModel, "name", "mimetype", "file_size", "url", "datas", "raw", "db_datas",
		"index_content")
}

// Attachments lists a record's newest attachments. It does not check the record, so that it can run in parallel with
// the read that does. Show its result only if that read succeeds.
func (m *Model) Attachments(ctx context.Context, id int64) ([]Attachment, error) {
	limit := min(m.reader.caller.Config.RelatedItems, maxListedAttachments)
	attachments, err := m.attachments(ctx, id, limit+1)
	if len(attachments) > limit {
		m.reader.note("notes.attachments_cut", limit)
	}
	return attachments[:min(limit, len(attachments))], err
}

// attachments describes those of a record's attachments that meet the conditions.
func (m *Model) attachments(ctx context.Context, id int64, limit int, where ...domain.Node) ([]Attachment, error) {
	r := m.reader
	if r.caller.User.Portal || r.hidesAttachments() || r.hides(m.Name(), ownerLists[attachmentModel]) {
		return nil, nil
	}
	where = append(where, odoo.Equal("res_model", m.Name()), odoo.Equal("res_id", id), odoo.Equal("res_field", false))
	found, err := r.conn.SearchRead(ctx, odoo.Search{
		Model: attachmentModel, Where: domain.And(where), Order: "id desc", Limit: limit, Context: r.context,
	}, []string{"name", "mimetype", "file_size"})
	attachments := make([]Attachment, len(found))
	for i, record := range found {
		size, _ := record["file_size"].(float64)
		attachments[i] = Attachment{
			ID: record.ID(), Name: fmt.Sprintf("%.120s", linktoken.Redact(record.Text("name"))),
			MediaType: fmt.Sprintf("%.100s", record.Text("mimetype")),
			Size:      int64(size), URI: fmt.Sprintf("odoo://attachment/%d", record.ID()),
		}
	}
	return attachments, err
}

// Attachment reads an attachment, if the reader may see the record, and the field if any, that it belongs to.
func (r *Reader) Attachment(ctx context.Context, id int64) (*File, error) {
	if r.hidesAttachments() {
		return nil, fault.New(fault.Denied, "records.attachment_content_hidden")
	}
	found, err := r.conn.SearchRead(ctx, odoo.Search{
		Model: attachmentModel, Where: odoo.Equal("id", id), Context: r.context,
	},
		[]string{"name", "mimetype", "file_size", "type", "url", "res_model", "res_id", "res_field"})
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, fault.New(fault.NotFound, "records.no_such_attachment", id)
	}
	record := found[0]
	ownerID, _ := record["res_id"].(float64)
	file := &File{
		Name: linktoken.Redact(record.Text("name")), MediaType: record.Text("mimetype"),
		Model: record.Text("res_model"), RecordID: int64(ownerID),
	}
	if err := r.checkOwner(ctx, id, file, record.Text("res_field")); err != nil {
		return nil, fault.Within(locale.New("records.attachment", id), err)
	}
	if record.Text("type") == "url" {
		file.Link = linktoken.Redact(record.Text("url"))
		return file, nil
	}
	size, _ := record["file_size"].(float64)
	file.Content, err = r.content(ctx, attachmentModel, id, r.version().AttachmentContent(),
		int64(size))
	return file, err
}

func (r *Reader) checkOwner(ctx context.Context, id int64, file *File, field string) error {
	if file.Model == "" || file.RecordID == 0 {
		return fault.New(fault.Denied, "records.attachment_unowned")
	}
	if !r.caller.Grant.Allows(file.Model, policy.Read) {
		return r.errModelClosed(file.Model)
	}
	owner, err := r.open(ctx, file.Model)
	if err != nil {
		return err
	}
	if field != "" {
		if _, err := owner.Field(ctx, field); err != nil {
			return err
		}
	} else if r.hides(file.Model, ownerLists[attachmentModel]) {
		return fault.New(fault.Denied, "records.attachments_hidden", fault.Safe(file.Model))
	}
	if err := owner.Require(ctx, file.RecordID); err != nil || field != "" {
		return err
	}
	return owner.checkPrinted(ctx, id, file)
}

// File reads the value of a binary field.
func (m *Model) File(ctx context.Context, id int64, name string) (*File, error) {
	field, err := m.Field(ctx, name)
	if err != nil {
		return nil, err
	}
	if field.Type != odoo.Binary {
		return nil, fault.New(fault.Invalid, "records.not_a_file_field", field.Name, field.Type, m.Name())
	}
	record, err := m.readOne(ctx, id, field.Name)
	if err != nil {
		return nil, err
	}
	if !odoo.IsFile(record[field.Name]) {
		return nil, fault.New(fault.NotFound, "records.no_file", id, m.Name(), field.Name)
	}
	content, err := m.reader.content(ctx, m.Name(), id, field.Name, odoo.FileSize(record[field.Name]))
	return &File{
		Name: field.Name, MediaType: http.DetectContentType(content), Content: content, Model: m.Name(), RecordID: id,
	}, err
}

// content fetches a file, unless the size that Odoo announced is too large.
func (r *Reader) content(
	ctx context.Context, model string, id int64, field string, size int64,
) (content []byte, err error) {
	if size <= MaxFileBytes {
		content, err = r.conn.Content(ctx, model, id, field, r.context)
	}
	if size > MaxFileBytes || len(content) > MaxFileBytes {
		return nil, fault.New(fault.Invalid, "records.file_too_large", MaxFileBytes>>20)
	}
	return content, err
}
