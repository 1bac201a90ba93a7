package odoo

// Handle carries a connection through code that must not use it. It has no methods, so only a package that imports
// this one can get the connection out, and tools and protocols may not import it.
type Handle struct{ conn any }

// NewHandle wraps a *Conn, or a test's stand-in for one.
func NewHandle(conn any) Handle { return Handle{conn} }

// Open returns a handle's connection as C, which is *Conn or an interface with some of its methods.
// The zero Handle gives the zero C.
func Open[C any](handle Handle) (conn C) {
	if handle.conn == nil {
		return conn
	}
	return handle.conn.(C)
}
