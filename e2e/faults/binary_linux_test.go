package faults

import (
	"fmt"
	"os"
	"strings"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
)

// TestTheRealBinary holds the faults that need a process of their own, so that it is built once.
func TestTheRealBinary(t *testing.T) {
	t.Parallel()
	program := gt.Build(t)
	for name, test := range map[string]func(*testing.T, *daemon){
		"is killed during approvals": killDuringApprovals,
		"is killed during plans":     killDuringPlans,
		"is stopped during a plan":   stopDuringAPlan,
		"stalls during a step":       stallDuringAStep,
		"has a full disk":            fillTheDisk,
		"serves slow clients":        serveSlowClients,
		"serves bad bodies":          serveBadBodies,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := &daemon{Gateway: &gt.Gateway{Odoo: odootest.Open(t)}, program: program.Fresh(t), tap: gt.NewTap(t)}
			d.program.Run(t, true, config, "config", "apply", "-")
			d.start(t)
			test(t, d)
		})
	}
}

// daemon is the real binary, behind a tap. Of its Gateway, only URL and Odoo are set.
type daemon struct {
	*gt.Gateway
	program gt.Program
	process *gt.Process
	tap     *gt.Tap
}

func (d *daemon) start(t *testing.T) {
	t.Helper()
	d.process = d.program.Serve(t, "--odoo", d.Odoo.URL, "--db", d.Odoo.DB, "--odoo-upstream", d.tap.URL,
		"--trusted-proxy", "127.0.0.1/32")
	d.URL = strings.TrimSuffix(d.process.Endpoint, "/mcp")
}

// stayedUnder checks the most memory that the process has ever had resident.
func (d *daemon) stayedUnder(t *testing.T, mebibytes int) {
	t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", d.process.PID))
	gt.Must(t, err)
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int
	_, err = fmt.Sscan(line, &kibibytes)
	gt.Must(t, err)
	if t.Logf("peak memory: %d MiB", kibibytes>>10); kibibytes>>10 >= mebibytes {
		t.Errorf("that is not under %d MiB", mebibytes)
	}
}
