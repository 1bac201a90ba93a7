package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"odoo-mcpd/internal/content/extract"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/server"
	"odoo-mcpd/internal/settings"
)

const odooCheckTimeout = 3 * time.Second

type serveCommand struct{ serverFlags }

// Run serves until it is interrupted.
func (c *serveCommand) Run(ctx context.Context, flags *storeFlags) (err error) {
	options := server.Options{Odoo: c.odoo(), Data: flags.Data, Version: version(), Logger: c.logger()}
	for _, proxy := range c.TrustedProxy {
		options.TrustedProxies = append(options.TrustedProxies, proxy.prefix)
	}
	srv := newHTTPServer(options.Logger)
	if srv.TLSConfig, err = c.TLS.config(c.PublicURL.url, flags.Data, options.Logger); err != nil {
		return err
	}
	if err := checkOdoo(ctx, options.Odoo); err != nil {
		return err
	}
	if options.Store, err = flags.open(ctx); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, options.Store.Close()) }()
	config, err := settings.NewSource(options.Store).Current(ctx)
	if err != nil {
		return err
	}
	listener, err := listen(ctx, c.Listen, "--listen")
	if err != nil {
		return err
	}
	options.PublicURL = c.publicURL(listener.Addr().(*net.TCPAddr).AddrPort())
	extract.SetCacheDir(filepath.Join(flags.Data, "cache"))
	gateway, err := server.New(options)
	if err != nil {
		return err
	}
	if c.MetricsListen != "" {
		stop, err := serveMetrics(ctx, c.MetricsListen, gateway.Metrics(), options.Logger)
		if err != nil {
			return err
		}
		defer stop()
	}
	fmt.Printf("Console: %[1]s/mcp/console\nMCP URL: %[1]s/mcp\n", options.PublicURL)
	if !config.Enabled {
		fmt.Println("The server is switched off. Sign in to the console as an Odoo administrator to set it up,\n" +
			"or run `odoo-mcpd config apply FILE`, where the file sets `enabled: true`.")
	}

	srv.Handler = gateway
	running, ctx := errgroup.WithContext(ctx)
	shutdown := server.ShutdownOptions{Delay: c.ShutdownDelay, Timeout: c.ShutdownTimeout}
	running.Go(func() error { return server.Serve(ctx, srv, listener, shutdown) })
	// The store stays open for a job under way: it may be about to save a session's new id.
	running.Go(func() error { gateway.RunBackground(ctx); return nil })
	<-ctx.Done()
	options.Logger.Info("stopping once the requests under way have finished")
	return running.Wait()
}

// checkOdoo fails if the flags cannot work with this Odoo. An Odoo that is merely down may come up later.
func checkOdoo(ctx context.Context, client *odoo.Client) error {
	ctx, cancel := context.WithTimeout(ctx, odooCheckTimeout)
	defer cancel()
	switch found, err := client.Server(ctx); {
	case fault.Is(err, fault.Invalid):
		return err
	case err != nil:
		fmt.Printf("Odoo:    %s does not answer yet. %v\n", client.URL(), err)
	default:
		fmt.Printf("Odoo:    %s, version %s, database %s\n", client.URL(), found.Version.Name, found.Database)
	}
	return nil
}

func listen(ctx context.Context, address, flag string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with %s", err, flag)
	}
	return listener, nil
}

func newHTTPServer(logger *slog.Logger) *http.Server {
	return &http.Server{
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(logger.Handler(), slog.LevelWarn),
	}
}

// serveMetrics serves until stop is called, so that a shutdown can be watched to its end.
func serveMetrics(
	ctx context.Context, address string, metrics http.Handler, logger *slog.Logger,
) (stop func(), err error) {
	listener, err := listen(ctx, address, "--metrics-listen")
	if err != nil {
		return nil, err
	}
	srv := newHTTPServer(logger)
	srv.Handler = metrics
	go func() {
		if err := srv.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			logger.Error("cannot serve metrics", "error", err)
		}
	}()
	fmt.Printf("Metrics: http://%s/metrics\n", listener.Addr())
	return func() { _ = srv.Close() }, nil // the process is ending
}
