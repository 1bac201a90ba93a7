package gatewaytest

import (
	"crypto/rand"
)

func Unique(what string) string { return what + " " + rand.Text()[:10] }

func Create(model string, values any) Args {
	return Args{"model": model, "values": values}
}

func Update(model string, id int64, values any) Args {
	return Args{"model": model, "record_id": id, "values": values}
}

func Action(model string, id int64, method string) Args {
	return Args{"model": model, "record_ids": []int64{id}, "method": method}
}

func With(args Args, name string, value any) Args {
	args[name] = value
	return args
}

const PixelPNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="

func IDIn(ids ...int64) []any { return []any{[]any{"id", "in", ids}} }
