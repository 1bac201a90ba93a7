//go:build clients

// Package clients runs MCP clients that others wrote against the gateway and a real Odoo.
package clients

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"regexp"
	"sync"
	"syscall"
	"testing"
	"time"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

// program is a running Node script.
type program struct {
	t       *testing.T
	stdout  bytes.Buffer
	output  transcript
	done    chan struct{}
	failure error
}

// startNode runs a script with a home of its own, and ends it and its children with the test.
func startNode(t *testing.T, env []string, args ...string) *program {
	t.Helper()
	p := &program{t: t, done: make(chan struct{}), output: transcript{signIn: make(chan string, 1)}}
	ctx, cancel := context.WithTimeout(t.Context(), 4*time.Minute)
	command := exec.CommandContext(ctx, "node", args...)
	command.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}, env...)
	command.Stdout, command.Stderr = io.MultiWriter(&p.stdout, &p.output), &p.output
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	command.WaitDelay = 5 * time.Second
	gt.Must(t, command.Start())
	go func() {
		p.failure = command.Wait()
		close(p.done)
	}()
	t.Cleanup(func() {
		cancel()
		if <-p.done; t.Failed() {
			t.Logf("node %q printed:\n%s", args, &p.output.text)
		}
	})
	return p
}

// signInURL waits for the address that the script wants a person to open.
func (p *program) signInURL() string {
	p.t.Helper()
	select {
	case address := <-p.output.signIn:
		return address
	case <-p.done:
		p.t.Fatalf("the script ended without asking anyone to sign in: %v", p.failure)
		return ""
	}
}

// wait returns the standard output of a script that must succeed.
func (p *program) wait() string {
	p.t.Helper()
	<-p.done
	gt.Must(p.t, p.failure)
	return p.stdout.String()
}

var authorizationURL = regexp.MustCompile(`(http\S+/mcp/oauth/authorize\?\S+)\s`)

// transcript keeps what a script prints, and passes on the first authorization URL in it.
type transcript struct {
	mu     sync.Mutex
	text   bytes.Buffer
	signIn chan string
	found  bool
}

func (s *transcript) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.text.Write(data)
	if match := authorizationURL.FindSubmatch(s.text.Bytes()); match != nil && !s.found {
		s.found = true
		s.signIn <- string(match[1])
	}
	return len(data), nil
}

type call struct {
	Name      string  `json:"name"`
	Arguments gt.Args `json:"arguments"`
}

// report is what client.ts prints.
type report struct {
	Protocol       string
	Tools, Results []string
}

// startClient runs client.ts. Without a token it signs in.
func startClient(t *testing.T, kind, endpoint, token string, calls ...call) *program {
	t.Helper()
	return startNode(t, []string{"MCP_TOKEN=" + token}, "client.ts", kind, endpoint, gt.JSON(t, calls))
}

func TestScriptsAreWellTyped(t *testing.T) {
	t.Parallel()
	startNode(t, nil, "node_modules/.bin/tsc").wait()
}
