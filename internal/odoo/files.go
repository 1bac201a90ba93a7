package odoo

import (
	"context"
	"encoding/base64"
	"math"
	"strconv"
	"strings"

	"odoo-mcpd/internal/kit/fault"
)

// Content reads the bytes in a binary field of one record.
func (c *Conn) Content(ctx context.Context, model string, id int64, field string, in Context) ([]byte, error) {
	found, err := c.Read(ctx, model, []int64{id}, []string{field}, in)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, fault.New(fault.NotFound, "odoo.record_gone", model, id)
	}
	encoded := found[0].Text(field)
	if object, ok := found[0][field].(map[string]any); ok {
		encoded = Record(object).Text("content")
	}
	content, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return nil, fault.New(fault.Invalid, "odoo.not_a_file_field", field, model)
	}
	return content, nil
}

// FileSize is about how many bytes a binary value from SearchRead stands for, or 0 if it does not say.
func FileSize(value any) int64 {
	if object, ok := value.(map[string]any); ok {
		size, _ := object["size"].(float64)
		return int64(size)
	}
	text, _ := value.(string) // such as "12.50 Kb", or "13 kB" from PostgreSQL
	digits, unit, _ := strings.Cut(strings.ToLower(text), " ")
	number, err := strconv.ParseFloat(digits, 64)
	if err != nil || unit == "" {
		return 0
	}
	return int64(number * math.Pow(1024, float64(strings.IndexByte("kmgt", unit[0])+1)))
}
