package runner

import (
	"bytes"
	"encoding/binary"
	"sync/atomic"

	"github.com/molt-engine/molt/internal/ecs/arena"
	"github.com/molt-engine/molt/nativesys/internal/abi"
)

// HasLog reports whether ReadLog has anything to do.
func (r *Runner) HasLog() bool {
	return atomic.LoadUint64(&r.Mail.LogWritten) != r.logRead.Load() || atomic.LoadUint64(&r.Mail.LogDropped) != 0
}

// ReadLog passes on each line that has been printed, with what its thread was doing, and returns how many bytes did
// not fit in the log. A line that has no end yet is passed on as it is.
func (r *Runner) ReadLog(line func(doing uint32, text string)) (dropped uint64) {
	r.logLock.Lock()
	defer r.logLock.Unlock()
	ring := r.mailbox.Bytes(arena.Block{Offset: abi.MailboxSize, Size: r.config.LogLimit})
	from, to := r.logRead.Load(), atomic.LoadUint64(&r.Mail.LogWritten)
	var records []byte
	if size := to - from; size <= uint64(len(ring)) {
		records = make([]byte, size)
		copy(records[copy(records, ring[from%uint64(len(ring)):]):], ring)
	}
	r.logRead.Store(to)
	atomic.StoreUint64(&r.Mail.LogRead, to)

	var order []uint32
	unfinished := map[uint32][]byte{}
	for len(records) >= 8 {
		size, doing := int(binary.LittleEndian.Uint32(records)), binary.LittleEndian.Uint32(records[4:])
		if size > len(records)-8 {
			break
		}
		text, started := unfinished[doing]
		if !started {
			order = append(order, doing)
		}
		for piece := range bytes.Lines(records[8 : 8+size]) {
			if text = append(text, piece...); piece[len(piece)-1] == '\n' {
				line(doing, string(bytes.TrimRight(text, "\r\n")))
				text = text[:0]
			}
		}
		unfinished[doing] = text
		records = records[min(8+(size+7)&^7, len(records)):]
	}
	for _, doing := range order {
		if text := unfinished[doing]; len(text) > 0 {
			line(doing, string(text))
		}
	}
	return atomic.SwapUint64(&r.Mail.LogDropped, 0)
}
