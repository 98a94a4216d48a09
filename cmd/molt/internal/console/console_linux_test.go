package console

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/molt-engine/molt/cmd/molt/internal/output"
	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/testing/testproject"
)

// atTerminal serves an empty world to a person. The function types lines, and checks whether each reply is ok.
func atTerminal(t *testing.T) func(lines string, ok ...bool) {
	dir := testproject.New(t, map[string]string{"scene.json": "{}"}).Dir
	e, err := engine.Open(t.Context(), engine.Options{Dir: dir, Live: true, Paused: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(e.Close)
	input, keyboard := io.Pipe()
	screen, printed := io.Pipe()
	t.Cleanup(func() { keyboard.Close() })
	c := Console{Engine: e, Printer: output.New(printed, io.Discard, true), Interactive: true}
	go c.Serve(t.Context(), input)
	replies := bufio.NewReader(screen)
	return func(lines string, ok ...bool) {
		t.Helper()
		fmt.Fprintln(keyboard, lines)
		for _, want := range ok {
			var got reply
			if line, _ := replies.ReadBytes('\n'); json.Unmarshal(line, &got) != nil || got.OK != want {
				t.Fatalf("got %.200s, want ok to be %v", line, want)
			}
		}
	}
}

func TestPauseAndQuitCutShortTheStepsBeforeThem(t *testing.T) {
	const endless = "step 1000000000000\n"
	typed := atTerminal(t)
	typed(endless+endless+"pause", false, false, true)
	typed("step 10", true)
	typed(endless+"quit", false, true)
}

func TestALineThatIsTooLongGetsOneReply(t *testing.T) {
	atTerminal(t)("spawn {}"+strings.Repeat(" ", longestLine)+"oops\nstatus", false, true)
}
