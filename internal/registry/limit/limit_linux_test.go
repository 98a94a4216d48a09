package limit

import (
	"testing"

	"golang.org/x/sys/unix"
)

func TestAdviceNamesTheUlimitWhereThereIsOne(t *testing.T) {
	var before unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_AS, &before); err != nil {
		t.Fatal(err)
	}
	const plain = "Raise limits.memory in molt.toml"
	if got := Advice("limits.memory", Memory()); (got == plain) != (before.Cur == unix.RLIM_INFINITY) {
		t.Errorf("with a ulimit of %d: %s", before.Cur, got)
	}
	if err := unix.Setrlimit(unix.RLIMIT_AS, &unix.Rlimit{Cur: goAndThreads + 16<<30, Max: before.Max}); err != nil {
		t.Fatal(err)
	}
	got := Advice("limits.memory", Memory())
	if err := unix.Setrlimit(unix.RLIMIT_AS, &before); err != nil {
		t.Fatal(err)
	}
	const want = "`ulimit -v` holds limits.memory to 4096 MB. Raise the ulimit, or the setting in molt.toml if it is below that"
	if got != want {
		t.Errorf("got %s", got)
	}
}
