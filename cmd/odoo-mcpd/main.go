// Command odoo-mcpd is a Model Context Protocol server for Odoo.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	_ "time/tzdata" // users' time zones must work on hosts that have no zone files

	"github.com/alecthomas/kong"
	"golang.org/x/crypto/acme/autocert"
)

type commands struct {
	storeFlags

	Serve   serveCommand   `cmd:"" help:"Serve MCP in front of an Odoo."`
	Config  configCommand  `cmd:"" help:"Change or print the settings and policy."`
	Doctor  doctorCommand  `cmd:"" help:"Check an installation, and say how to fix what is wrong. It takes the flags of serve."`
	Version versionCommand `cmd:"" help:"Print the version."`
	storeCommands
}

// stamp is the version that `make dist` gives a release.
var stamp string

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	var cli commands
	parser := kong.Must(&cli,
		kong.Name("odoo-mcpd"),
		kong.Description("A Model Context Protocol server for Odoo."),
		kong.DefaultEnvars("ODOO_MCPD"),
		kong.Vars{"data": defaultDataFolder(), "acme": autocert.DefaultACMEDirectory},
		kong.BindTo(ctx, (*context.Context)(nil)),
	)
	installed, err := loadService(serviceFile, os.Args[1:])
	parser.FatalIfErrorf(err)
	command, err := parser.Parse(os.Args[1:])
	parser.FatalIfErrorf(err)
	if installed {
		parser.FatalIfErrorf(dropPrivileges(cli.Data))
	}
	parser.FatalIfErrorf(command.Run(&cli.storeFlags))
}

type versionCommand struct{}

// Run prints the version.
func (versionCommand) Run() error {
	_, err := fmt.Println("odoo-mcpd", version())
	return err
}

func version() string {
	if stamp != "" {
		return stamp
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" && build.Main.Version != "(devel)" {
		return build.Main.Version
	}
	return "dev"
}
