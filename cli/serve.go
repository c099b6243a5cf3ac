package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/live"
	"github.com/soaksim/soaksim/internal/cloud"
	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/internal/text/humanize"
	"github.com/soaksim/soaksim/scenarios"
)

const (
	// shutdownTime is how long the requests in flight get when the server is told to stop.
	shutdownTime = 2 * time.Second
	headerTime   = time.Minute
)

type serveCommand struct {
	scenarioCommand
	port uint16
}

func newServeCommand(a *app) *cobra.Command {
	c := serveCommand{scenarioCommand: scenarioCommand{app: a}}
	cmd := &cobra.Command{
		Use: "serve DESCRIPTION [SCENARIO]", Short: "Run a described cloud in real time on loopback, for a client in any language", Args: cobra.RangeArgs(1, 2),
		Long: "Run a described cloud in real time on loopback, for a client in any language. A scenario gives it lag and\n" +
			"faults, which last until it is stopped. Its first line of output is its URL. On SIGINT or SIGTERM it prints\n" +
			"what still exists, and exits with 0, or with 3 if it has had to refuse a request.\n\n" +
			"DESCRIPTION is a file. For AWS it may be several, with commas between them, and these names stand for\n" +
			"what ships with soaksim: " + strings.Join(shippedNames(), ", ") + ".",
		RunE: c.run,
	}
	c.flags = cmd.Flags()
	c.flags.Uint16Var(&c.port, "port", 0, "the port to listen on (default: a free one)")
	c.flags.StringVar(&c.caseName, "case", "", "take the case of this `NAME`")
	c.flags.StringArrayVar(&c.assignments, "set", nil, "override a param, as `NAME=VALUE` (repeatable)")
	c.flags.Int64Var(&c.seed, "seed", 0, "the seed (default: the scenario's)")
	return cmd
}

func (c *serveCommand) run(cmd *cobra.Command, args []string) error {
	api, err := loadCloud(args[0])
	if err != nil {
		return err
	}
	if err := api.Validate(); err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	spec, err := c.onlyRun(cmd, args[1:])
	if err == nil {
		err = cloud.CheckCapabilities(spec, api.Capabilities())
	}
	if err != nil {
		return err
	}
	fake, err := live.Start(spec, api.Kinds()...)
	if err != nil {
		return err
	}
	defer fake.Stop()
	var refusals atomic.Int64
	fake.SetLog(func(message string, refused bool) {
		if refused {
			refusals.Add(1)
		}
		cmd.PrintErrln(escape.Line(message))
	})
	if err := c.listenUntilStopped(cmd, fake, api); err != nil {
		return err
	}
	fake.Stop()
	if n := int(refusals.Load()); n > 0 {
		cmd.PrintErrf("The description did not cover %s, so what follows may be wrong.\n", humanize.Count(n, "request"))
		c.app.status = exitUndecided
	}
	return printResources(cmd.OutOrStdout(), fake.Resources())
}

// onlyRun returns the one run that the arguments name or, without a scenario, a cloud with no lag and no fault.
func (c *serveCommand) onlyRun(cmd *cobra.Command, refs []string) (scenarios.Spec, error) {
	if len(refs) == 0 {
		if c.caseName != "" || len(c.assignments) > 0 {
			return scenarios.Spec{}, errors.New("--case and --set need a scenario")
		}
		return c.applyOverrides(scenarios.New("serve")), c.checkNumericFlags()
	}
	specs, err := c.loadRuns(cmd, refs)
	if err != nil {
		return scenarios.Spec{}, err
	}
	if len(specs) > 1 {
		return scenarios.Spec{}, fmt.Errorf("%s has %d runs, and a server takes one: choose it with --case and --set", refs[0], len(specs))
	}
	return specs[0], nil
}

// listenUntilStopped serves requests until the command is interrupted, or the cloud's history is full.
func (c *serveCommand) listenUntilStopped(cmd *cobra.Command, fake *live.Cloud, api fakecloud.API) error {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(int(c.port))))
	if err != nil {
		return err
	}
	server := &http.Server{Handler: fake.Handler(api), ReadHeaderTimeout: headerTime}
	defer server.Close()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	fmt.Fprintf(cmd.OutOrStdout(), "http://%s\n", listener.Addr())
	cmd.PrintErrf("Serving %s. Stop with Ctrl-C.\n", humanize.Count(len(api.Kinds()), "collection"))

	select {
	case err := <-failed:
		return err
	case <-fake.Done():
		cmd.PrintErrln("The cloud has stopped, because its history holds a million events.")
		c.app.status = exitUndecided
	case <-cmd.Context().Done():
	}
	ctx, cancel := context.WithTimeout(context.Background(), shutdownTime)
	defer cancel()
	_ = server.Shutdown(ctx) // A request that a fault is holding up is simply cut off.
	return nil
}

// printResources lists what exists, one resource on each line.
func printResources(w io.Writer, resources []fakecloud.Resource) error {
	if len(resources) == 0 {
		_, err := fmt.Fprintln(w, "Nothing exists.")
		return err
	}
	fmt.Fprintf(w, "Still there: %s.\n", humanize.Count(len(resources), "resource"))
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, r := range resources {
		fmt.Fprintf(table, "  %s\t%s\t%s\t%s\n", escape.Line(r.Kind), escape.Line(r.ID), r.State, escape.Line(r.Name))
	}
	return table.Flush()
}
