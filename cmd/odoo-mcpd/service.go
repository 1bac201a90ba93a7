package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/joho/godotenv"
)

// serviceFile holds the flags of the service that the .deb installs.
const serviceFile = "/etc/odoo-mcpd/odoo-mcpd.env"

// loadService loads the installed service's flags, if there is one, unless the command names a store of its own.
// The environment overrides the file's values, and flags override both.
func loadService(file string, args []string) (installed bool, err error) {
	independent := func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains([]string{"--data", "--store", "--help", "-h"}, name)
	}
	if len(args) == 0 || args[0] == "version" || slices.ContainsFunc(args, independent) ||
		os.Getenv("ODOO_MCPD_DATA") != "" || os.Getenv("ODOO_MCPD_STORE") != "" {
		return false, nil
	}
	switch err := godotenv.Load(file); {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case errors.Is(err, fs.ErrPermission):
		return false, fmt.Errorf("cannot read %s; use sudo to act on the installed service, "+
			"or --data for a gateway of your own", file)
	case err != nil: // its text would quote the rest of the file, passwords and all
		return false, fmt.Errorf("cannot read %s; each line must be NAME=value or a comment, with every quote closed",
			file)
	}
	return true, nil
}
