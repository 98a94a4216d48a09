package sandbox

import (
	"fmt"
	"time"
)

// Watch ends Lua that makes no progress for a timeout (0 for never), or that runs once aborted is closed. It goes on
// until stop is called.
func (s *Sandbox) Watch(timeout time.Duration, aborted <-chan struct{}) (stop func()) {
	interval := 100 * time.Millisecond
	if timeout > 0 {
		interval = min(max(timeout/10, time.Millisecond), interval)
	}
	stopping, stopped := make(chan struct{}), make(chan struct{})
	raise := func(why string) { s.alarm.Store(&why) }
	go func() {
		defer close(stopped)
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		// Time is counted in looks, not read from the clock, so that time spent stopped by Ctrl-Z is not.
		var stuck time.Duration
		var seen uint64
		for abandoned := false; ; {
			select {
			case <-stopping:
				return
			case <-aborted:
				aborted, abandoned = nil, true
			case <-ticker.C:
			}
			now := s.progress.Load()
			if stuck += interval; now != seen {
				seen, stuck = now, 0
			}
			switch {
			case now%2 == 0:
			case abandoned:
				raise("the script was still running when the engine was interrupted")
			case timeout > 0 && stuck >= timeout:
				raise(fmt.Sprintf("the script has not returned for %v. Look for an endless loop, or raise --hang-timeout",
					timeout))
			default:
				s.alarm.CompareAndSwap(nil, new(string)) // a few slow instructions can allocate a great deal
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}
