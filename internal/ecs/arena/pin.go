package arena

// Pin keeps the arena mapped until Close, even once it is unreachable. The collector does not see pointers into it, so
// an arena whose memory is handed to users' code must be pinned.
func (a *Arena) Pin() { a.cleanup.Stop() }
