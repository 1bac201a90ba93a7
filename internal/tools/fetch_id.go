package tools

import (
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"odoo-mcpd/internal/kit/fault"
)

// modelsID is the id of the list of models.
const modelsID = "models"

// documentID is what fetch reads: a record, as in sale.order/26, or the records of a model that match a query.
type documentID struct {
	model  string
	record int64
	query  string
	// offset counts the characters that earlier parts of a long text held.
	offset int
}

func (d documentID) String() string {
	path, parameters := d.model, url.Values{}
	if d.record != 0 {
		path = fmt.Sprint(d.model, "/", d.record)
	}
	if d.query != "" {
		parameters.Set("query", d.query)
	}
	if d.offset != 0 {
		parameters.Set("offset", strconv.Itoa(d.offset))
	}
	return strings.TrimSuffix(path+"?"+parameters.Encode(), "?")
}

var (
	// recordPath also takes the forms in which other tools and Odoo's links name a record.
	recordPath = regexp.MustCompile(`^(?:odoo://|https?://\S+/odoo/)?([\w.]+)(?:/record/|[/,:#]\s*|\s+)(\d{1,9})/?$`)
	olderLink  = regexp.MustCompile(`^https?://\S+#model=([\w.]+)&id=(\d{1,9})(?:&\S*)?$`)
	modelPath  = regexp.MustCompile(`^[\w.]+$`)
)

func parseDocumentID(text string) (id documentID, _ error) {
	path, query, _ := strings.Cut(strings.TrimSpace(text), "?")
	parameters, err := url.ParseQuery(query)
	if parameters.Has("offset") && err == nil {
		id.offset, err = strconv.Atoi(parameters.Get("offset"))
	}
	path = strings.Replace(olderLink.ReplaceAllString(path, "$1/$2"), "odoo://attachment/", attachmentModel+"/", 1)
	parts := recordPath.FindStringSubmatch(path)
	switch {
	case err != nil || id.offset < 0:
	case parts != nil && number(parts[2]) > 0:
		id.model, id.record = parts[1], number(parts[2])
		return id, nil
	case path == modelsID || modelPath.MatchString(path) && parameters.Get("query") != "":
		id.model, id.query = path, parameters.Get("query")
		return id, nil
	}
	return documentID{}, fault.New(fault.Invalid, "search.bad_id", text)
}
