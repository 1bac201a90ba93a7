package tools

import (
	"context"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"odoo-mcpd/internal/catalog/linktoken"
	"odoo-mcpd/internal/content/extract"
	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
	"odoo-mcpd/internal/tools/views"
)

const jsonMediaType = "application/json"

// Resource names something that an app can read by its URI, or by a template of URIs.
type Resource struct {
	URI         string `json:"uri_template"`
	Name        string `json:"name"`
	Description string `json:"description"`
	MediaType   string `json:"-"`
}

// Content is what a resource holds: Blob if that is not nil, else Text.
type Content struct {
	MediaType, Text string
	Blob            []byte
	IsView          bool
}

var resourceTemplates = []Resource{
	{"odoo://record/{model}/{id}/{field}", "file", "The file in a binary field, such as a product's picture.", ""},
	{"odoo://attachment/{id}", "attachment", "An attachment as it is stored. read_attachment gives its text.", ""},
	{"odoo://{model}/record/{id}", "record", "One record.", jsonMediaType},
	{"odoo://{model}/record/{id}/{field}", "field", "One field of a record.", ""},
	{
		"odoo://{model}/search{?domain,fields,order,limit,offset}", "search", "The records that match a domain.",
		jsonMediaType,
	},
	{"odoo://{model}/count{?domain}", "count", "How many records match a domain.", jsonMediaType},
	{"odoo://{model}/fields", "fields", "A model's fields.", jsonMediaType},
}

// ResourceTemplates lists the forms of URI that the caller can read.
func (c *Call) ResourceTemplates() []Resource {
	if needsModels(c.Caller) != nil {
		return nil
	}
	return resourceTemplates
}

// Resources lists the description of each model that the caller may read. Records are too many to list.
func (c *Call) Resources(ctx context.Context) ([]Resource, error) {
	if needsModels(c.Caller) != nil {
		return nil, nil //nolint:nilerr // a caller without models has an empty list
	}
	reader, err := c.reader(ctx, companyLangArguments{})
	if err != nil {
		return nil, err
	}
	models, err := reader.Models(ctx, "")
	var resources []Resource
	for _, model := range models {
		if c.Grant.Allows(model.Model, policy.Read) {
			resources = append(resources, Resource{
				"odoo://" + model.Model + "/fields", model.Model, "The fields of " + model.Label + ".", jsonMediaType,
			})
		}
	}
	return resources, err
}

var (
	attachmentURI = regexp.MustCompile(`^odoo://attachment/(\d{1,9})$`)
	fileURI       = regexp.MustCompile(`^odoo://record/([\w.]+)/(\d{1,9})/(\w+)$`)
	recordURI     = regexp.MustCompile(`^odoo://([\w.]+)/record/(\d{1,9})(?:/(\w+))?$`)
	modelURI      = regexp.MustCompile(`^odoo://([\w.]+)/(search|count|fields)$`)
)

// ReadResource reads what a URI names. Records are read by the tools, so both ways give the same answer.
func (c *Call) ReadResource(ctx context.Context, uri string) (Content, error) {
	if strings.HasPrefix(uri, "ui://") {
		return c.viewResource(uri)
	} else if c.User.Portal {
		return Content{}, fault.New(fault.Denied, "tools.resources_internal_only")
	}
	path, query, _ := strings.Cut(strings.TrimSpace(uri), "?")
	path = strings.TrimSuffix(path, "/")
	arguments, err := queryArguments(query)
	if err != nil {
		return Content{}, err
	}
	if parts := attachmentURI.FindStringSubmatch(path); parts != nil {
		return c.fileResource(ctx, func() (*records.File, error) { return c.attachment(ctx, number(parts[1])) })
	}
	if parts := fileURI.FindStringSubmatch(path); parts != nil {
		return c.fieldResource(ctx, parts[1], number(parts[2]), parts[3])
	}
	if parts := recordURI.FindStringSubmatch(path); parts != nil {
		return c.recordResource(ctx, parts[1], parts[2], parts[3], arguments)
	}
	parts := modelURI.FindStringSubmatch(path)
	if parts == nil {
		return Content{}, fault.New(fault.NotFound, "tools.no_such_resource", uri)
	}
	arguments["model"] = parts[1]
	tool := map[string]*Tool{"search": searchRecords, "count": countRecords, "fields": getFields}[parts[2]]
	return c.toolResource(ctx, tool, arguments)
}

// viewResource gives a view to those who have a tool that uses it.
func (c *Call) viewResource(uri string) (Content, error) {
	for _, tool := range c.Offered() {
		if view := tool.View(); view != nil && view.URI == uri {
			return Content{MediaType: views.MediaType, Text: view.HTML, IsView: true}, nil
		}
	}
	return Content{}, fault.New(fault.NotFound, "tools.no_such_resource", uri)
}

// number reads digits that a pattern has bounded.
func number(digits string) int64 {
	n, _ := strconv.ParseInt(digits, 10, 64)
	return n
}

func queryArguments(query string) (map[string]string, error) {
	values, err := url.ParseQuery(query)
	if err != nil {
		return nil, fault.New(fault.Invalid, "tools.bad_uri_query")
	}
	arguments := map[string]string{}
	for name, given := range values {
		if len(given) > 1 {
			return nil, fault.New(fault.Invalid, "tools.uri_parameter_twice", name)
		}
		arguments[name] = given[0]
	}
	return arguments, nil
}

func (c *Call) recordResource(
	ctx context.Context, modelName, id, fieldName string, arguments map[string]string,
) (Content, error) {
	if fieldName != "" {
		_, model, err := c.readModel(ctx, modelArgument{modelName}, companyLangArguments{})
		if err != nil {
			return Content{}, err
		}
		field, err := model.Field(ctx, fieldName)
		if err != nil {
			return Content{}, err
		}
		if field.Type == "binary" {
			return c.fieldResource(ctx, modelName, number(id), fieldName)
		}
		arguments["fields"] = fieldName
	}
	arguments["model"], arguments["record_id"] = modelName, id
	return c.toolResource(ctx, getRecord, arguments)
}

func (c *Call) toolResource(ctx context.Context, tool *Tool, arguments map[string]string) (Content, error) {
	encoded, err := exactjson.Encode(arguments)
	if err != nil {
		return Content{}, err
	}
	result, err := tool.run(ctx, c, encoded)
	return Content{MediaType: jsonMediaType, Text: result.Text}, err
}

func (c *Call) attachment(ctx context.Context, id int64) (*records.File, error) {
	c.Model, c.RecordIDs = "ir.attachment", []int64{id}
	reader, err := c.reader(ctx, companyLangArguments{})
	if err != nil {
		return nil, err
	}
	file, err := reader.Attachment(ctx, id)
	if err == nil {
		c.Detail = "attached to " + file.Model + " " + strconv.FormatInt(file.RecordID, 10)
	}
	return file, err
}

func (c *Call) fieldResource(ctx context.Context, modelName string, id int64, field string) (Content, error) {
	c.RecordIDs = []int64{id}
	_, model, err := c.readModel(ctx, modelArgument{modelName}, companyLangArguments{})
	if err != nil {
		return Content{}, err
	}
	return c.fileResource(ctx, func() (*records.File, error) { return model.File(ctx, id, field) })
}

func (c *Call) fileResource(ctx context.Context, read func() (*records.File, error)) (Content, error) {
	release, err := openFiles.Acquire(ctx, c.User.ID)
	if err != nil {
		return Content{}, err
	}
	defer release()
	file, err := read()
	switch {
	case err != nil:
		return Content{}, err
	case file.Link != "":
		return Content{MediaType: "text/uri-list", Text: file.Link}, nil
	case strings.HasPrefix(file.MediaType, "text/") || file.MediaType == jsonMediaType ||
		file.MediaType == "message/rfc822":
		if text, err := extract.Plain(extract.File{MediaType: file.MediaType, Content: file.Content}); err == nil {
			mediaType, _, _ := strings.Cut(file.MediaType, ";")
			return Content{MediaType: mediaType, Text: linktoken.Redact(text.Body)}, nil
		}
	}
	return Content{MediaType: file.MediaType, Blob: file.Content}, nil
}
