package watch

import "github.com/fsnotify/fsnotify"

// mostPaths bounds what waits to be noted. Beyond it, every file is read again.
const mostPaths = 4096

// news is what may have changed.
type news struct {
	paths  map[string]bool // real paths
	rescan bool            // files may have come or gone
	lost   bool            // events were dropped, so any file may have been written
}

// drain passes on a notifier's events until it is closed. It never waits for anything else: fsnotify sends errors while
// it holds the lock that Add and WatchList need.
func drain(notifier *fsnotify.Watcher, to chan<- news) {
	for waiting := (news{paths: map[string]bool{}}); ; {
		var ready chan<- news
		if len(waiting.paths) > 0 || waiting.lost {
			ready = to
		}
		select {
		case e, open := <-notifier.Events:
			switch {
			case !open:
				return
			case len(waiting.paths) < mostPaths:
				waiting.paths[e.Name] = true
			default:
				waiting.lost = true
			}
		case <-notifier.Errors: //nolint:errcheck // whichever it is, events may have been lost
			waiting.lost = true
		case ready <- waiting:
			waiting = news{paths: map[string]bool{}}
		}
	}
}
