package output

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/molt-engine/molt/internal/event"
)

// marker goes down the pipe behind what has been written so far. Its arrival shows that all that has been read.
const marker = "\x00molt:drained\x00\n"

// Capture turns whatever else this process writes to descriptor 1 into log events, for as long as it lives. It is for
// gameplay code that runs in-process, and comes before any other use of a printer whose stdout is os.Stdout.
func (p *Printer) Capture() error {
	reader, writer, err := os.Pipe()
	if err == nil {
		p.out.Writer, err = divertStdout(writer)
	}
	if err != nil {
		p.out.Writer = os.Stdout
		return fmt.Errorf("cannot capture standard output: %w", err)
	}
	drained := make(chan struct{}, 1)
	go p.relay(bufio.NewReaderSize(reader, 64<<10), drained)

	var draining sync.Mutex
	p.drain = func() {
		draining.Lock()
		defer draining.Unlock()
		if _, err := writer.WriteString(marker); err == nil {
			select {
			case <-drained:
			case <-time.After(time.Second): // a very long line has split the marker
			}
		}
	}
	return nil
}

func (p *Printer) relay(from *bufio.Reader, drained chan<- struct{}) {
	for {
		line, err := from.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return
		}
		line, marked := bytes.CutSuffix(line, []byte(marker))
		if len(line) > 0 {
			p.Event(&event.Log{Text: string(bytes.TrimRight(line, "\r\n"))})
		}
		if marked {
			select {
			case drained <- struct{}{}:
			default:
			}
		}
	}
}
