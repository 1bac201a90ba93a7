package gateway

import "runtime"

// callStackBytes is about as deep as a call goes, through JSON, HTTP and SQLite.
const callStackBytes = 24 << 10

// growStack enlarges a new goroutine's stack while it is nearly empty. Left to grow by itself, it
// is copied several times in the middle of a call, which costs a plain read about 2% of its time.
func growStack() { reserve(false) }

//go:noinline
func reserve(use bool) {
	if use { // the frame is this large either way
		var room [callStackBytes]byte
		runtime.KeepAlive(&room)
	}
}
