package profiler

import "time"

const (
	sampleRing = 1 << 18 // 6 MiB: 1,300 ticks of 200 systems
	tickRing   = 1 << 13
	// Samples are folded into their rows in batches, so that a row's cache lines are fetched once for many ticks.
	foldBatch = 1 << 11
)

// Recorder keeps timings in bounded memory. One goroutine makes all the calls, for reading too.
// Times are in nanoseconds, from [Now]. Threads are numbered up to 255, and 0 is the one that the tick waits on.
type Recorder struct {
	samples *[sampleRing]sample
	// Positions in samples only grow, and are masked on use.
	head   uint64 // where the next sample goes
	folded uint64 // the samples before this are counted in their series
	lead   uint64 // the first sample since the last tick or change of generation

	current *generation
	history []*generation // the others, the last to run at the end
	rows    map[string]Row

	runKind   sampleKind // kindRun in a tick, kindBetween outside
	open      tickRecord // the tick in progress
	accounted int64      // its time so far in rows on thread 0

	ticks     *[tickRing]tickRecord
	tickCount uint64
	budget    int64
	marks     []mark
	trace     *Trace
}

// sampleKind is ordered by how a sample is folded: in the usual way, with more care, and not at all.
type sampleKind uint8

const (
	kindRun       sampleKind = iota // a system or engine work, in a tick
	kindRemainder                   // molt::other, which has a length but no place
	kindTick
	kindBetween // a run between ticks
	kindZone
	kindShare
	kindAborted
)

type sample struct {
	start, duration int64
	count           uint32 // entities, or a zone's calls
	slot            uint16 // in generation.series
	thread          uint8
	kind            sampleKind
}

type tickRecord struct {
	number          uint64
	start, duration int64
	// Samples from lead to first came before the tick, and those from first to end within it.
	lead, first, end uint64
	generation       *generation
	overBudget       bool
}

// Row is a handle to a named line of the profile. It stays valid across generations and resets.
type Row = *row

type row struct {
	name       string
	generation *generation // where slot is valid
	slot       uint16
}

// New returns a recorder at generation 0. A tick longer than budget is kept as a spike; with a budget of 0, none is.
func New(budget time.Duration) *Recorder {
	return &Recorder{
		samples: new([sampleRing]sample),
		ticks:   new([tickRing]tickRecord),
		current: newGeneration(0),
		rows:    map[string]Row{},
		runKind: kindBetween,
		budget:  int64(budget),
	}
}

// SetBudget changes the budget of the ticks to come.
func (r *Recorder) SetBudget(budget time.Duration) { r.budget = int64(budget) }

// Row returns the handle for a name. Names that start "molt::" are engine work.
func (r *Recorder) Row(name string) Row {
	handle := r.rows[name]
	if handle == nil {
		if len(r.rows) >= maxSeries {
			clear(r.rows) // handles find their series by name, so those given out still work
		}
		handle = &row{name: name}
		r.rows[name] = handle
	}
	return handle
}

// BeginTick opens a tick. One that is still open is aborted.
func (r *Recorder) BeginTick(tick uint64, now int64) {
	r.AbortTick()
	r.open.number, r.open.start, r.open.first = tick, now, r.head
	r.runKind, r.accounted = kindRun, 0
}

// Record notes one run of a system or of engine work, in a tick or between two.
func (r *Recorder) Record(row Row, start, end int64, entities, thread int) {
	if row.generation != r.current {
		r.bindAndRecord(row, start, end, entities, thread)
		return
	}
	duration := max(end-start, 0)
	if thread == 0 {
		r.accounted += duration
	}
	r.push(r.runKind, row.slot, start, duration, entities, thread)
	r.keepUp()
}

// Account keeps time out of molt::other that the tick spent waiting for systems on other threads. A negative one puts
// back what overlapping runs on thread 0 have taken twice.
func (r *Recorder) Account(duration int64) { r.accounted += duration }

// Share notes one thread's part of a split run. The parts of a run must come with no other run of that row between them.
func (r *Recorder) Share(row Row, start, end int64, thread int) {
	r.push(kindShare, r.slot(row), start, max(end-start, 0), 0, thread)
	r.keepUp()
}

// Zone notes a MOLT_ZONE, summed over one run of its system on one thread; start is when it was first entered.
func (r *Recorder) Zone(system Row, name string, start, total int64, calls, thread int) {
	r.push(kindZone, r.current.zoneSlot(r.slot(system), name), start, max(total, 0), calls, thread)
	r.keepUp()
}

// EndTick completes the open tick. The time that no row on thread 0 accounts for goes to molt::other.
func (r *Recorder) EndTick(now int64) {
	if !r.inTick() {
		return
	}
	start, duration := r.open.start, max(now-r.open.start, 0)
	r.push(kindRemainder, slotOther, start, max(duration-r.accounted, 0), 0, 0)
	r.push(kindTick, slotTick, start, duration, 0, 0)

	tick := &r.ticks[r.tickCount%tickRing]
	tick.number, tick.start, tick.duration = r.open.number, start, duration
	tick.lead, tick.first, tick.end = r.lead, r.open.first, r.head
	tick.generation, tick.overBudget = r.current, r.budget > 0 && duration > r.budget
	if tick.overBudget {
		r.keepSpike(tick)
	}
	r.tickCount++
	r.lead, r.runKind = r.head, kindBetween
	if r.trace != nil {
		r.trace.tick(tick)
	}
	if r.trace != nil || r.head-r.folded >= foldBatch {
		r.fold(r.head)
	}
}

// AbortTick drops the open tick, if any, from the statistics. A trace still shows how far it got.
func (r *Recorder) AbortTick() {
	if r.inTick() {
		r.abort()
	}
}

func (r *Recorder) abort() {
	r.settle()
	for i := r.folded; i < r.head; i++ {
		s := &r.samples[i%sampleRing]
		if r.trace != nil {
			r.trace.sample(r.current, s)
		}
		s.kind = kindAborted
	}
	r.runKind = kindBetween
}

// Reset forgets the current generation's timings, the recent ticks and the marks. Earlier generations stay, so that
// there is still a build to compare with.
func (r *Recorder) Reset() {
	r.AbortTick()
	r.settle()
	r.current.retire()
	r.current = newGeneration(r.current.number)
	clear(r.ticks[:])
	r.lead, r.tickCount, r.marks = r.head, 0, nil
}

func (r *Recorder) inTick() bool { return r.runKind == kindRun }

func (r *Recorder) slot(row Row) uint16 {
	if row.generation != r.current {
		row.generation, row.slot = r.current, r.current.rowSlot(row.name)
	}
	return row.slot
}

// bindAndRecord is apart from Record so that the usual path there saves no register around a call.
//
//go:noinline
func (r *Recorder) bindAndRecord(row Row, start, end int64, entities, thread int) {
	r.slot(row)
	r.Record(row, start, end, entities, thread)
}

func (r *Recorder) push(kind sampleKind, slot uint16, start, duration int64, count, thread int) {
	s := &r.samples[r.head%sampleRing]
	r.head++
	s.start, s.duration = start, duration
	s.count, s.slot, s.thread, s.kind = uint32(count), slot, uint8(thread), kind
}

// keepUp folds before the ring can overwrite what is not yet counted, however long it is until a tick ends.
func (r *Recorder) keepUp() {
	if r.head-r.folded >= sampleRing/2 {
		r.fold(r.head)
	}
}

// settled returns the end of the samples that AbortTick cannot take back.
func (r *Recorder) settled() uint64 {
	if r.inTick() {
		return r.open.first
	}
	return r.head
}

func (r *Recorder) settle() { r.fold(r.settled()) }

func (r *Recorder) fold(end uint64) {
	if end <= r.folded {
		return
	}
	r.foldInto(r.current.series, r.folded, end)
	if r.trace != nil {
		for i := r.folded; i < end; i++ {
			r.trace.sample(r.current, &r.samples[i%sampleRing])
		}
	}
	r.folded = end
}

// oldest returns the position of the oldest sample that the ring still holds.
func (r *Recorder) oldest() uint64 { return max(r.head, sampleRing) - sampleRing }

// appendSamples appends those of a tick's samples that the ring still holds.
func (r *Recorder) appendSamples(to []sample, tick *tickRecord) []sample {
	for i := max(tick.first, r.oldest()); i < tick.end; i++ {
		to = append(to, r.samples[i%sampleRing])
	}
	return to
}
