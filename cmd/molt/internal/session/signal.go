package session

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// stubborn is how long further signals are ignored, so that a doubled one cannot spoil a save.
const stubborn = 3 * time.Second

// UntilSignal returns a context that ends on Ctrl-C, a request to terminate or the loss of the terminal, or when also
// is closed. If the process outlasts that by a few seconds, another signal kills it.
func UntilSignal(also <-chan struct{}) (ctx context.Context, stop func()) {
	// A broken pipe is then an error of the write, and not the end of the process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		select {
		case <-signals:
		case <-also:
		case <-ctx.Done():
		}
		cancel()
		time.AfterFunc(stubborn, func() { signal.Stop(signals) })
	}()
	return ctx, cancel
}
