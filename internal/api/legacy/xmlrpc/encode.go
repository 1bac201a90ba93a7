package xmlrpc

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
)

// Response is the answer to a call that succeeded.
func Response(value any) ([]byte, error) {
	return document("<params><param>", value, "</param></params>")
}

// Fault is the answer to a call that failed.
func Fault(code int64, message string) []byte {
	// holds only known types
	text, _ := document("<fault>", map[string]any{"faultCode": code, "faultString": message}, "</fault>")
	return text
}

func document(before string, value any, after string) ([]byte, error) {
	out := bytes.NewBufferString(`<?xml version="1.0"?><methodResponse>` + before)
	err := writeValue(out, value)
	out.WriteString(after + "</methodResponse>")
	return out.Bytes(), err
}

func writeValue(out *bytes.Buffer, value any) error {
	out.WriteString("<value>")
	defer out.WriteString("</value>")
	switch value := value.(type) {
	case nil:
		out.WriteString("<nil/>")
	case bool:
		writeElement(out, "boolean", map[bool]string{true: "1", false: "0"}[value])
	case int64:
		writeElement(out, map[bool]string{true: "int", false: "i8"}[value >= math.MinInt32 && value <= math.MaxInt32],
			strconv.FormatInt(value, 10))
	case float64:
		writeElement(out, "double", strconv.FormatFloat(value, 'f', -1, 64))
	case string:
		writeElement(out, "string", value)
	case []any:
		out.WriteString("<array><data>")
		defer out.WriteString("</data></array>")
		for _, item := range value {
			if err := writeValue(out, item); err != nil {
				return err
			}
		}
	case map[string]any:
		out.WriteString("<struct>")
		defer out.WriteString("</struct>")
		for _, name := range slices.Sorted(maps.Keys(value)) {
			out.WriteString("<member>")
			writeElement(out, "name", name)
			if err := writeValue(out, value[name]); err != nil {
				return err
			}
			out.WriteString("</member>")
		}
	default:
		return fmt.Errorf("xmlrpc: cannot write a %T", value)
	}
	return nil
}

func writeElement(out *bytes.Buffer, name, text string) {
	out.WriteString("<" + name + ">")
	_ = xml.EscapeText(out, []byte(text)) // a buffer takes everything
	out.WriteString("</" + name + ">")
}
