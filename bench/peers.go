package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// peer is a program that does the speed table's work some other way.
type peer struct{ name, program string }

// result is nanoseconds, or bytes, for one unit of work, and a checksum of the world afterwards.
type result struct{ figure, checksum float64 }

func compiler(arguments ...string) *exec.Cmd {
	words := strings.Fields(cmp.Or(os.Getenv("CXX"), "g++"))
	return exec.Command(words[0], append(words[1:], arguments...)...)
}

func (b *bench) compilePeer(name string, flags ...string) (peer, error) {
	dir := b.write("peers", map[string]string{
		name + ".cpp": source(name + ".cpp"), "peer.hpp": source("peer.hpp"), "motion.hpp": source("motion.hpp"),
	})
	p := peer{name, filepath.Join(dir, name)}
	if _, err := os.Stat(p.program); err == nil {
		return p, nil
	}
	flags = append(flags, "-std=c++20", "-O3", "-march=native", "-DNDEBUG", p.program+".cpp", "-o", p.program)
	if output, err := compiler(flags...).CombinedOutput(); err != nil {
		return p, fmt.Errorf("%w: %s", err, output)
	}
	return p, nil
}

func (b *bench) arrays() peer { return must(b.compilePeer("arrays")) }

// contestants returns plain arrays, EnTT where it is installed, and any others that were named.
func (b *bench) contestants() []peer {
	peers := []peer{b.arrays()}
	// With 200 systems in one file, gcc would reach its limits of growth and stop inlining EnTT, which then takes
	// two to three times as long.
	if entt, err := b.compilePeer("entt", "-I", cmp.Or(b.entt, ".tools/entt/include"), "--param=inline-unit-growth=1000",
		"--param=large-function-growth=1000", "--param=large-unit-insns=1000000"); err == nil {
		peers = append(peers, entt)
	} else {
		fmt.Println("  EnTT is skipped, as it was not found. To install it:")
		fmt.Println("    micromamba create -y -p ./.tools/entt -c conda-forge entt=3.16")
	}
	return append(peers, b.peers...)
}

// run reports false if the peer does not have the row.
func (p peer) run(row string, entities, repeats int) (r result, ok bool) {
	output := must(exec.Command(p.program, row, fmt.Sprint(entities), fmt.Sprint(repeats)).Output())
	_, err := fmt.Sscan(string(output), &r.figure, &r.checksum)
	return r, err == nil
}
