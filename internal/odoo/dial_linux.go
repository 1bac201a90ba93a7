package odoo

import "syscall"

// delayHandshakeAck sends the last packet of the TCP handshake together with the request. Odoo's idle workers then wake
// only once, when the request has arrived.
func delayHandshakeAck(_, _ string, socket syscall.RawConn) error {
	return socket.Control(func(fd uintptr) {
		_ = syscall.SetsockoptInt(int(fd), syscall.IPPROTO_TCP, syscall.TCP_QUICKACK, 0) // the call works without it
	})
}
