// Command soak reloads one engine many times, with a mix of code changes, layout changes, failed builds and faults. It
// must end on the hash of an undisturbed run, and its memory, descriptors, processes and disk must level off.
//
//	go run ./bench/soak [-reloads 1000] [-seed 1]
package main

import (
	"flag"
	"fmt"
	"os"
)

func main() {
	reloads := flag.Int("reloads", 1000, "how many times to save")
	seed := flag.Uint64("seed", 1, "chooses the mix")
	flag.Parse()
	dir, err := os.MkdirTemp("", "molt-soak-")
	if err == nil {
		err = soak(dir, *reloads, *seed, os.Stdout)
		_ = os.RemoveAll(dir)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
