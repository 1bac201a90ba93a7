package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyACommandWithoutAStoreMeansTheService(t *testing.T) {
	file := filepath.Join(t.TempDir(), "odoo-mcpd.env")
	load := func(t *testing.T, text, cli string) (bool, error) {
		for _, name := range []string{"ODOO_MCPD_DATA", "ODOO_MCPD_STORE"} {
			t.Setenv(name, "") // restores it afterwards
			_ = os.Unsetenv(name)
		}
		t.Setenv("ODOO_MCPD_DB", "mine")
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return loadService(file, strings.Fields(cli))
	}
	for cli, want := range map[string]string{
		"config apply -": "pa$$ #word", "serve": "pa$$ #word",
		"serve --data here": "", "--data=here config export": "", "backup --store=postgres: file": "", "version": "",
		"serve --help": "", "": "",
	} {
		t.Run(cli, func(t *testing.T) {
			installed, err := load(t, "# The service\nODOO_MCPD_STORE='pa$$ #word'\nODOO_MCPD_DB=its\n", cli)
			if got := os.Getenv("ODOO_MCPD_STORE"); err != nil || got != want || installed != (want != "") ||
				os.Getenv("ODOO_MCPD_DB") != "mine" {
				t.Errorf("installed %v, error %v, store %q, database %q", installed, err, got,
					os.Getenv("ODOO_MCPD_DB"))
			}
		})
	}
	if _, err := load(t, "ODOO_MCPD_STORE='secret\n", "serve"); err == nil || strings.Contains(err.Error(), "secret") {
		t.Errorf("a broken file must be refused without being quoted, not with %v", err)
	}
	if installed, err := loadService(file+".missing", []string{"serve"}); installed || err != nil {
		t.Errorf("without the file: installed %v, error %v", installed, err)
	}
}
