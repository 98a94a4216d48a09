package engine

// ReplayLeft returns how many ticks the recording given to Replay still has: 0 once it has ended or diverged.
func (e *Engine) ReplayLeft() (int, error) {
	return ask(e, func() (int, error) {
		if e.playing == nil {
			return 0, nil
		}
		return e.playing.Steps - e.played, nil
	})
}
