//go:build !linux

package odoo

import "syscall"

func holdHandshake(_, _ string, _ syscall.RawConn) error { return nil }
