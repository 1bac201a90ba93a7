package main

import (
	"context"
	"errors"
	"fmt"
	"net"

	"odoo-mcpd/internal/server/doctor"
)

type doctorCommand struct {
	serverFlags
	OdooKey string `placeholder:"LOGIN:KEY" help:"An internal user's Odoo API key, to check the groups with. It is not stored."`
}

// Run prints each finding, and fails if any is a failure.
func (c *doctorCommand) Run(ctx context.Context, flags *storeFlags) error {
	listening, err := net.ResolveTCPAddr("tcp", c.Listen)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	if listening.IP == nil {
		listening.IP = net.IPv4zero
	}
	healthy := true
	doctor.Run(ctx, doctor.Installation{
		Odoo: c.odoo(), OdooKey: c.OdooKey, PublicURL: c.publicURL(listening.AddrPort()), Data: flags.Data,
		OpenStore: flags.open,
	}, func(finding doctor.Finding) {
		healthy = healthy && finding.Status != doctor.Fail
		fmt.Println(finding)
	})
	if !healthy {
		return errors.New("the checks marked FAIL need a fix")
	}
	return nil
}
