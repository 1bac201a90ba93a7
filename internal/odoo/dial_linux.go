package odoo

import "syscall"

// delayHandshakeAck has the last packet of the TCP handshake travel with the request. Odoo's idle workers
// then wake once, with the request in hand, rather than first for a connection that has nothing to say.
func delayHandshakeAck(_, _ string, socket syscall.RawConn) error {
	return socket.Control(func(fd uintptr) {
		_ = syscall.SetsockoptInt(int(fd), syscall.IPPROTO_TCP, syscall.TCP_QUICKACK, 0) // the call works without it
	})
}
