package gatewaytest

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Program is the real binary, with a data folder of its own.
type Program struct{ Path, Data string }

// Build builds the binary as it is shipped.
func Build(t testing.TB) Program {
	t.Helper()
	p := Program{Path: filepath.Join(t.TempDir(), "odoo-mcpd")}
	Must(t, BuildAt(t.Context(), p.Path))
	return p.Fresh(t)
}

// BuildAt is Build for a TestMain, whose tests share the binary.
func BuildAt(ctx context.Context, path string) error {
	//nolint:gosec // the test's own folder
	build := exec.CommandContext(ctx, "go", "build", "-ldflags=-s -w", "-o", path, "odoo-mcpd/cmd/odoo-mcpd")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, output)
	}
	return nil
}

// Fresh is the same binary with a new data folder, whose name needs quoting.
func (p Program) Fresh(t testing.TB) Program {
	return Program{p.Path, filepath.Join(t.TempDir(), "my data #1")}
}

func (p Program) command(t testing.TB, args ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), p.Path, args...) //nolint:gosec // the binary that the test built
	command.Env, command.Dir = append(os.Environ(), "ODOO_MCPD_DATA="+p.Data), t.TempDir()
	return command
}

// Run runs a command to its end, which must be a success or a failure as wanted.
func (p Program) Run(t testing.TB, succeeds bool, input string, args ...string) string {
	t.Helper()
	command := p.command(t, args...)
	command.Stdin = strings.NewReader(input)
	output, err := command.CombinedOutput()
	if succeeds != (err == nil) {
		t.Fatalf("%v ended with %v:\n%s", args, err, output)
	}
	return string(output)
}

// Process is the binary while it serves.
type Process struct {
	// Endpoint is its MCP URL.
	Endpoint string
	PID      int
	command  *exec.Cmd
	log      lockedBuffer
	killed   bool
}

// Serve runs the server until the test ends. Unless it is killed, it must end cleanly when it is interrupted.
func (p Program) Serve(t testing.TB, args ...string) *Process {
	t.Helper()
	command := p.command(t, append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...)
	process := &Process{command: command}
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.Stderr = &process.log
	output, err := command.StdoutPipe()
	Must(t, err)
	Must(t, command.Start())
	t.Cleanup(func() {
		if _ = command.Wait(); !process.killed && !command.ProcessState.Success() {
			t.Errorf("serve ended with %v", command.ProcessState)
		}
		if t.Failed() {
			t.Logf("the log of process %d:\n%.5000s", process.PID, process.Output())
		}
	})
	process.PID = command.Process.Pid
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if address, ok := strings.CutPrefix(lines.Text(), "MCP URL:"); ok {
			process.Endpoint = strings.TrimSpace(address)
			return process
		}
	}
	t.Fatal("serve printed no MCP URL")
	return nil
}

// Wait returns once a process that was told to stop is gone.
func (p *Process) Wait() {
	_ = p.command.Wait() // how it ended is judged when the test does
}

// Kill is kill -9. It returns once the process is gone.
func (p *Process) Kill() {
	p.killed = true
	_ = p.command.Process.Kill() // fails only if it is gone already
	_ = p.command.Wait()         // reports the signal
}

// Output is what the process has written to its server log.
func (p *Process) Output() string {
	p.log.mu.Lock()
	defer p.log.mu.Unlock()
	return p.log.text.String()
}
