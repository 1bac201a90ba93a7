package tools

import (
	_ "embed" // for the instructions
	"strings"
)

//go:embed instructions.txt
var instructions string

// Instructions teach a model how to work here.
var Instructions = strings.TrimSpace(instructions)
