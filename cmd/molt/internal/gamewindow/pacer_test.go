//go:build cgo

package gamewindow

import (
	"testing"
	"time"
)

func TestFramesFollowChangesUpToTheScreensRate(t *testing.T) {
	for _, c := range []struct{ changesASecond, least, most int }{
		{0, 4, 4}, {20, 20, 20}, {60, 60, 60}, {1000, 60, 62},
	} {
		p, start, frames := newPacer(60), time.Now(), 0
		for since := time.Duration(0); since < time.Second; since += pollEvery {
			if p.due(picture{width: 1 + int(since.Seconds()*float64(c.changesASecond))}, start.Add(since)) {
				frames++
			}
		}
		if frames < c.least || frames > c.most {
			t.Errorf("%d changes in a second gave %d frames", c.changesASecond, frames)
		}
	}
}
