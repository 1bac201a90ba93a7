// Package operating tests the real binary as an operator runs it.
package operating

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/wait"
)

const contactsPolicy = gt.Open + `
access_groups:
  - name: Everyone
    members: {odoo_groups: [base.group_user]}
    capabilities: [write]
    models: {res.partner: {allow: [read, create]}}
`

var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "operating")
	if err == nil {
		binary = filepath.Join(dir, "odoo-mcpd")
		err = gt.BuildAt(context.Background(), binary)
	}
	if err == nil {
		err = trustNewAuthority(dir)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(dir)
	m.Run()
}

// installation is a data folder and the flags that serve and doctor share.
type installation struct {
	*gt.Gateway
	listen string
	flags  []string
}

// install configures a gateway in front of the test Odoo, without starting it. Later flags replace earlier ones.
func install(t *testing.T, config string, flags ...string) *installation {
	t.Helper()
	o, listen := odootest.Open(t), freeAddress(t)
	i := &installation{
		Gateway: &gt.Gateway{URL: "http://" + listen, Odoo: o, Data: t.TempDir()}, listen: listen,
		flags: append([]string{"--odoo", o.URL, "--db", o.DB, "--listen", listen}, flags...),
	}
	i.apply(t, config)
	return i
}

func (i *installation) command(t *testing.T, args ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), binary, args...)
	// No test may reach the default ACME authority.
	command.Env = append(os.Environ(), "ODOO_MCPD_DATA="+i.Data, "ODOO_MCPD_ACME_DIRECTORY=https://"+i.listen)
	return command
}

func (i *installation) apply(t *testing.T, config string) {
	t.Helper()
	command := i.command(t, "config", "apply", "-")
	command.Stdin = strings.NewReader(config)
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
}

// run runs serve or doctor to its end, which must be a success or a failure as wanted.
func (i *installation) run(t *testing.T, succeeds bool, name string, flags ...string) string {
	t.Helper()
	output, err := i.command(t, append(append([]string{name}, i.flags...), flags...)...).CombinedOutput()
	if succeeds != (err == nil) {
		t.Fatalf("%s %v ended with %v:\n%s", name, flags, err, output)
	}
	return string(output)
}

// process is a program that runs until the test ends, at the latest.
type process struct {
	*exec.Cmd
	logFile string
}

func start(t *testing.T, command *exec.Cmd) *process {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	gt.Must(t, err)
	defer log.Close()
	if command.Stderr = log; command.Stdout == nil {
		command.Stdout = log
	}
	gt.Must(t, command.Start())
	p := &process{command, log.Name()}
	t.Cleanup(func() {
		if _ = command.Wait(); t.Failed() {
			t.Logf("the log of %s:\n%s", filepath.Base(command.Path), p.log(t))
		}
	})
	return p
}

func (p *process) log(t *testing.T) string {
	text, err := os.ReadFile(p.logFile)
	gt.Must(t, err)
	return string(text)
}

func (p *process) terminate(t *testing.T) { gt.Must(t, p.Process.Signal(syscall.SIGTERM)) }

func (i *installation) serve(t *testing.T, flags ...string) *process {
	t.Helper()
	command := i.command(t, append(append([]string{"serve"}, i.flags...), flags...)...)
	output, err := command.StdoutPipe()
	gt.Must(t, err)
	p := start(t, command)
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "MCP URL:") {
			return p
		}
	}
	t.Fatal("serve printed no MCP URL")
	return nil
}

func freeAddress(t *testing.T) string {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	gt.Must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

func listens(t *testing.T, address string) bool {
	connection, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
	return err == nil && connection.Close() == nil
}

func awaitListener(t *testing.T, address string) {
	t.Helper()
	wait.Until(t, "something listens on "+address, func() bool { return listens(t, address) })
}

func get(t *testing.T, address string) gt.Response {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	gt.Must(t, err)
	response, err := http.DefaultClient.Do(request)
	gt.Must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	gt.Must(t, err)
	return gt.Response{Status: response.StatusCode, Header: response.Header, Body: string(body)}
}

func write(t *testing.T, path, text string) string {
	gt.Must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}
