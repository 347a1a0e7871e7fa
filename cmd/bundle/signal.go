package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/esvue/esvue/internal/node"
)

// interruptible returns a context that ends at the first signal to stop. A second one ends the process at once. Either
// way no Node.js child, or its temporary folder, outlives the call of stop or the process.
func interruptible() (ctx context.Context, stop func()) {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	// Printing to a closed pipe then fails, where it would end the process on the spot.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		<-signals
		cancel()
		<-signals
		node.Shutdown()
		os.Exit(exitInterrupted)
	}()
	return ctx, func() {
		if ctx.Err() != nil {
			node.Shutdown() // work that was left behind may still have children
		}
		signal.Stop(signals)
		cancel()
	}
}
