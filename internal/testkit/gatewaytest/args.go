package gatewaytest

import (
	"crypto/rand"
)

// Unique returns a name that no other test uses.
func Unique(what string) string { return what + " " + rand.Text()[:10] }

// Create is the arguments of create_record.
func Create(model string, values any) Args {
	return Args{"model": model, "values": values}
}

// Update is the arguments of update_record.
func Update(model string, id int64, values any) Args {
	return Args{"model": model, "record_id": id, "values": values}
}

// Action is the arguments of call_model_method.
func Action(model string, id int64, method string) Args {
	return Args{"model": model, "record_ids": []int64{id}, "method": method}
}

// Plan is the arguments of propose_plan.
func Plan(steps ...Args) Args { return Args{"title": "A whole job", "steps": steps} }

// StepOf is a step of a Plan. Its id may be empty.
func StepOf(id, tool string, arguments Args) Args {
	return Args{"id": id, "tool": tool, "arguments": arguments}
}

// ActionOn is Action for the records of an earlier step.
func ActionOn(model, step, method string) Args {
	return Args{"model": model, "record_ids": []string{"$" + step}, "method": method}
}

// With sets one more argument.
func With(args Args, name string, value any) Args {
	args[name] = value
	return args
}

// PixelPNG is a picture of one pixel, in base64.
const PixelPNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="

// IDIn is the domain that selects records by their ids.
func IDIn(ids ...int64) []any { return []any{[]any{"id", "in", ids}} }
