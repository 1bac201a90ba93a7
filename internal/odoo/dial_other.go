//go:build !linux

package odoo

import "syscall"

func delayHandshakeAck(_, _ string, _ syscall.RawConn) error { return nil }
