package profiler

import "math"

// A histogram has 64 buckets for each power of two, so the middle of a bucket is within 0.8% of all that it holds.
const (
	bucketBits  = 6
	longestBits = 40 // 18 minutes
	bucketCount = (longestBits + 1) << bucketBits
	maxKept     = 512
)

// A bucket is the exponent and the first fraction bits of the float 2ns+1. Counting leading zeros would do as well,
// but that instruction alone takes several nanoseconds on some processors.
const (
	droppedBits = 52 - bucketBits
	firstBucket = 1023 << bucketBits
)

func bucketOf(ns int64) int {
	return int(min(math.Float64bits(float64(2*ns+1))>>droppedBits-firstBucket, bucketCount-1))
}

func bucketMiddle(bucket int) int64 {
	return int64(math.Float64frombits(uint64(firstBucket+bucket)<<droppedBits|1<<(droppedBits-1)) / 2)
}

type bucket struct {
	index int
	count uint64
}

// series is what one generation knows of one row or zone. The fields that every sample touches come first.
type series struct {
	calls, count int64 // count sums the entities, or a zone's calls
	total        int64
	shortest     int64
	// span counts the durations from shortest to longest. It is 0, and histogram nil, until a run and while packed.
	span      uint64
	histogram []uint64 // not a pointer to an array, whose nil check would fetch a second cache line for each sample
	nextKept  int64    // the value of calls at which a run is next kept

	longest int64
	between int64 // the part of total outside ticks
	overlap int64 // what the threads of split runs have worked beyond total
	split   splitRun

	// kept is an even draw of the runs, in order: on average one in 2^thinned.
	kept    []float32
	thinned uint
	random  uint64

	packed []bucket // the histogram of a generation that is not running
	name   string
	isZone bool
	zones  []uint16
}

// splitRun is the stretch that the parts of a run have covered so far.
type splitRun struct {
	calls      int64 // of the series, when the parts came
	start, end int64
}

// foldInto counts a range of the ring's samples in the series that their slots name.
func (r *Recorder) foldInto(all []series, from, to uint64) {
	for from < to {
		at := from % sampleRing
		samples := r.samples[at:min(at+to-from, sampleRing)]
		n := foldUsual(all, samples)
		if n < len(samples) {
			all[samples[n].slot].add(&samples[n])
			n++
		}
		from += uint64(n)
	}
}

// foldUsual does the work of add up to the first sample that needs more than sums, and returns its index.
// Its loop makes no call, and so stays in registers.
//
//go:noinline
func foldUsual(all []series, samples []sample) int {
	for i := range samples {
		sample := &samples[i]
		s, ns := &all[sample.slot], sample.duration
		if sample.kind > kindTick || uint64(ns-s.shortest) >= s.span || s.calls == s.nextKept {
			return i
		}
		s.calls++
		s.count += int64(sample.count)
		s.total += ns
		s.histogram[bucketOf(ns)]++
	}
	return len(samples)
}

func (s *series) add(sample *sample) {
	if sample.kind == kindShare {
		s.addPart(sample.start, sample.start+sample.duration)
	}
	if sample.kind > kindZone {
		return
	}
	ns := sample.duration
	s.calls++
	s.count += int64(sample.count)
	s.total += ns
	if sample.kind == kindZone {
		return
	}
	if sample.kind == kindBetween {
		s.between += ns
	}
	if s.histogram == nil {
		s.unpack(ns)
	}
	s.shortest, s.longest = min(s.shortest, ns), max(s.longest, ns)
	s.span = uint64(s.longest-s.shortest) + 1
	s.histogram[bucketOf(ns)]++
	if s.calls > s.nextKept {
		s.keep(ns)
	}
}

func (s *series) addPart(start, end int64) {
	if s.split.calls != s.calls || s.split.end == 0 {
		s.split = splitRun{s.calls, start, start}
	}
	before := s.split.end - s.split.start
	s.split.start, s.split.end = min(s.split.start, start), max(s.split.end, end)
	s.overlap += end - start - (s.split.end - s.split.start - before)
}

// keep adds a run to the draw, halving it when full. Chance decides the gaps, since a fixed stride would fall in
// step with a system that does its heavy work every so many ticks.
func (s *series) keep(ns int64) {
	if len(s.kept) == maxKept {
		for i := range maxKept / 2 {
			s.kept[i] = s.kept[2*i+int(s.draw()&1)]
		}
		s.kept = s.kept[:maxKept/2]
		s.thinned++
	}
	s.kept = append(s.kept, float32(ns))
	s.nextKept = s.calls + int64(s.draw()%(2<<s.thinned-1))
}

func (s *series) draw() uint64 {
	s.random = s.random*6364136223846793005 + 1442695040888963407
	return s.random >> 32
}

// unpack makes the series ready to count a run of the given length.
func (s *series) unpack(ns int64) {
	if s.kept == nil {
		s.kept, s.shortest = make([]float32, 0, maxKept), ns
	}
	s.histogram = make([]uint64, bucketCount)
	for _, b := range s.packed {
		s.histogram[b.index] = b.count
	}
	s.packed = nil
}

func (s *series) pack() { s.packed, s.histogram, s.span = s.buckets(), nil, 0 }

// buckets returns those that are in use, in order.
func (s *series) buckets() []bucket {
	if s.histogram == nil {
		return s.packed
	}
	var used []bucket
	for i, last := bucketOf(s.shortest), bucketOf(s.longest); i <= last; i++ {
		if count := s.histogram[i]; count > 0 {
			used = append(used, bucket{i, count})
		}
	}
	return used
}

// percentile returns the shortest time that the given percentage of the runs did not exceed.
func (s *series) percentile(buckets []bucket, percent float64) int64 {
	rank, seen := uint64(math.Ceil(float64(s.calls)*percent/100)), uint64(0)
	for _, b := range buckets {
		if seen += b.count; seen >= rank {
			return min(max(bucketMiddle(b.index), s.shortest), s.longest)
		}
	}
	return s.longest
}
