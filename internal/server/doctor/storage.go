package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/store/secrets"
)

// storage checks the store and what it holds. It returns nil if the configuration cannot be read.
func (d checker) storage(ctx context.Context) *settings.Config {
	c := d.check("store")
	// Opening would make an empty store, and hide that the folder is the wrong one.
	if files, err := os.ReadDir(d.Data); err != nil || len(files) == 0 {
		c.fail("The data folder "+d.Data+" is missing, empty or closed to this user.",
			"Run doctor as the server's user, with its --data. On a new installation, start `odoo-mcpd serve` first.")
		return nil
	}
	db, err := d.OpenStore(ctx)
	var config *settings.Config
	if err == nil {
		defer func() { _ = db.Close() }() // nothing was written
		config, err = settings.NewSource(db).Current(ctx)
	}
	if err != nil {
		c.fail(err.Error(),
			"Check --data and --store, and that this user may write there. If the store is damaged, restore a backup.")
		return nil
	}
	c.ok("It opens, and its schema is this version's.")
	d.sealingKey(ctx, db)
	d.settings(config)
	return config
}

func (d checker) sealingKey(ctx context.Context, db *store.Store) {
	c, path := d.check("sealing key"), filepath.Join(d.Data, secrets.KeyFile)
	err := secrets.CheckKey(ctx, db, d.Data)
	var info os.FileInfo
	if err == nil {
		info, err = os.Stat(path)
	}
	switch {
	case errors.Is(err, secrets.ErrNoKeyYet):
		c.skip("There is none yet, and nothing is sealed.", "Start `odoo-mcpd serve`, which makes it.")
	case err != nil:
		problem, fix, _ := strings.Cut(err.Error(), "; ")
		c.fail(problem, cmp.Or(fix, "Check that this user may read "+path+"."))
	case info.Mode().Perm()&0o007 != 0 && runtime.GOOS != "windows":
		c.warn(path+" is open to every user of this machine.", "Run `chmod 600` on it.")
	default:
		c.ok("%s fits the store.", path)
	}
}

func (d checker) settings(config *settings.Config) {
	c := d.check("settings")
	switch {
	case !config.Enabled:
		c.fail("The server is switched off, so no app can connect.",
			fmt.Sprintf("Turn it on at %s/mcp/console, or apply a file that sets `enabled: true`.", d.PublicURL))
	case !slices.ContainsFunc(config.AccessGroups, func(group policy.Group) bool { return len(group.Models) > 0 }):
		c.warn("No access group allows a model, so apps can read nothing.",
			"Add one in the console's administration, or under `access_groups` in a file.")
	default:
		c.ok("The server is on, and policy allows some models.")
	}
}
