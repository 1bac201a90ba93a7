// Package locale puts messages into words. The rest of the program passes, compares and stores them as codes with
// arguments. The words are in the folder en: the code "records.no_file" is the key no_file of records.yaml.
package locale

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

// Code names a message.
type Code string

//go:embed en/*.yaml
var files embed.FS

var english = sync.OnceValue(func() map[Code]string {
	formats, err := load("en")
	if err != nil {
		panic(err) // the files are embedded, and tested
	}
	return formats
})

func load(language string) (map[Code]string, error) {
	names, err := fs.Glob(files, language+"/*.yaml")
	if err != nil {
		return nil, err
	}
	formats := map[Code]string{}
	for _, name := range names {
		var byKey map[string]string
		data, err := files.ReadFile(name)
		if err == nil {
			err = yaml.Unmarshal(data, &byKey)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		area := strings.TrimSuffix(path.Base(name), ".yaml")
		for key, format := range byKey {
			formats[Code(area+"."+key)] = format
		}
	}
	return formats, nil
}

// Format returns the code's words as a format for package fmt, or "" if there is no such code.
// Every argument is text, so the verbs are %s and %q.
func (c Code) Format() string { return english()[c] }

var verb = regexp.MustCompile(`%(?:\.\d+)?(?:\[(\d)\])?(.)`)

// arity counts the arguments that a format takes.
func arity(format string) (count int) {
	next := 1
	for _, match := range verb.FindAllStringSubmatch(format, -1) {
		if match[1] != "" {
			next = int(match[1][0] - '0')
		}
		if match[2] != "%" {
			count, next = max(count, next), next+1
		}
	}
	return count
}
