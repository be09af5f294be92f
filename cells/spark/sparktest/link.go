package sparktest

import (
	"io"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
)

// Link is a way to the server that a test can cut.
type Link struct {
	Address string // the connection string that goes through it

	sent  atomic.Int64
	mutex sync.Mutex
	isCut bool
	open  []net.Conn
}

// NewLink listens on loopback until the test ends.
func NewLink(t testing.TB) *Link {
	t.Helper()
	server, err := url.Parse(Address(t))
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	link := &Link{Address: "sc://" + listener.Addr().String()}
	t.Cleanup(func() {
		_ = listener.Close()
		link.Cut()
	})
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			link.join(near, server.Host)
		}
	}()
	return link
}

func (l *Link) join(near net.Conn, server string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if !l.isCut {
		if far, err := net.Dial("tcp", server); err == nil {
			l.open = append(l.open, near, far)
			go func() { _, _ = io.Copy(near, far) }()
			go func() { _, _ = io.Copy(far, io.TeeReader(near, l)) }()
			return
		}
	}
	_ = near.Close()
}

// Write counts what goes to the server.
func (l *Link) Write(data []byte) (int, error) {
	l.sent.Add(int64(len(data)))
	return len(data), nil
}

// Sent is how many bytes have gone to the server.
func (l *Link) Sent() int64 { return l.sent.Load() }

// Cut ends every connection, and each new one until Mend.
func (l *Link) Cut() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, connection := range l.open {
		_ = connection.Close()
	}
	l.isCut, l.open = true, nil
}

// Mend lets connections through again.
func (l *Link) Mend() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.isCut = false
}
