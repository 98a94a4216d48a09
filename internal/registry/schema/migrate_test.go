package schema

import (
	"errors"
	"slices"
	"testing"
	"time"
)

func TestUnhintedRenameIsReportedAndRecoverable(t *testing.T) {
	c := newCell(t, record("Health", "hp", i32), `{"hp": 5}`)
	c.reload(t, record("Health", "current", i32))
	wantPart(t, c.changes, `Health.hp is gone and Health.current is new.`)
	wantPart(t, c.changes, `If it was renamed, add .field_was("current", "hp")`)
	wantText(t, c.saved(), `{"current": 0, "hp": 5}`)
	c.reload(t, record("Health", "current<hp", i32))
	wantText(t, c.saved(), `{"current": 5}`)
	wantPart(t, c.changes, "1 value was restored")
}

func TestHintsSwapFieldsOnlyOnce(t *testing.T) {
	c := newCell(t, record("T", "a", i32, "b", i32), `{"a": 1, "b": 2}`)
	for range 2 {
		c.reload(t, record("T", "a<b", i32, "b<a", i32))
		wantText(t, c.saved(), `{"a": 2, "b": 1}`)
	}
}

func TestDormantDataFollowsARenamedOwner(t *testing.T) {
	c := newCell(t, record("T", "s", record("S", "a", i8, "b", i8)), `{"s": {"a": 1, "b": 2}}`)
	c.reload(t, record("T", "s", record("S", "a", i8)))
	c.reload(t, record("T", "stats<s", record("S", "a", i8)))
	wantText(t, c.saved(), `{"stats": {"a": 1, "b": 2}}`)
}

func TestValueThatCannotConvertReturnsWithItsType(t *testing.T) {
	c := newCell(t, record("T", "hp", i32), `{"hp": 5}`)
	c.reload(t, withDefault(record("T", "hp", str), `{"hp": "full"}`))
	wantText(t, c.saved(), `{"hp": "full", "hp~": 5}`)
	wantPart(t, c.changes, "do not convert")
	c.reload(t, record("T", "hp", ListOf(i8)))
	wantText(t, c.saved(), `{"hp": [], "hp~": "full", "hp~~": 5}`)
	c.reload(t, record("T", "hp", f64))
	wantText(t, c.live(), `{"hp": 5}`)
}

func TestNumbersClampAndAreCounted(t *testing.T) {
	from := record("T", "a", ListOf(f64), "b", i64, "c", f64, "d", u64)
	c := newCell(t, from, `{"a": [300, -1, "NaN", 7.9, "Infinity"], "b": -9, "c": 1e300, "d": 18446744073709551615}`)
	c.reload(t, record("T", "a", ListOf(u8), "b", boolean, "c", f32, "d", i64))
	wantText(t, c.saved(), `{"a": [255, 0, 0, 7, 255], "b": true, "c": 3.4028235e+38, "d": 9223372036854775807}`)
	wantPart(t, c.changes, "T.a[]: 4 values were clamped")
}

func TestRemovedEnumeratorSleepsUntilItReturns(t *testing.T) {
	with := func(names ...string) *Type { return record("T", "e", EnumOf("E", Int32, names...)) }
	c := newCell(t, with("a", "b", "c"), `{"e": "b"}`)
	c.reload(t, with("a", "c"))
	wantText(t, c.saved(), `{"e": "a", "e~": "b"}`)
	wantPart(t, c.changes, "no longer has b")
	c.reload(t, with("a", "c", "b"))
	wantText(t, c.saved(), `{"e": "b"}`)
	c.reload(t, with("a", "b"))
	wantText(t, c.changes, "T.e: E no longer has c.")
}

func TestDormantDataOfDroppedElementsDoesNotGrowAList(t *testing.T) {
	c := newCell(t, ListOf(record("Item", "n", i8, "w", i8)), `[{"w": 1}, {"n": 1, "w": 2}]`)
	c.reload(t, ListOf(record("Item", "n", i8)))
	must(t, c.t.DecodeJSON(c.value, c.heap, cast, []byte(`[{}]`)))
	wantText(t, c.saved(), `[{"n": 0, "w": 1}]`)
}

func TestChangedDefaultIsAppliedOnlyOnRequest(t *testing.T) {
	tuning := func(defaults string, reset bool) *Type {
		t := withDefault(record("Tuning", "speed", f32, "name", str, "lives", i8), defaults)
		t.ResetOnReload = reset
		return t
	}
	c := newCell(t, tuning(`{"speed": 1}`, false), `{"speed": 7, "name": "mine", "lives": 2}`)
	second := tuning(`{"speed": 2}`, false)
	if NewMigration(c.t, second).Moves() {
		t.Error("a new default moves data")
	}
	c.reload(t, second)
	wantPart(t, c.changes, "Tuning.speed has a new default, and stored values stay")
	wantPart(t, c.changes, "`reset Tuning`")
	c.reload(t, tuning(`{"speed": 3, "name": "new"}`, true))
	wantText(t, c.saved(), `{"speed": 3, "name": "new", "lives": 2}`)
	if m := NewMigration(c.t, tuning(`{"speed": 3, "name": "new"}`, true)); m.Moves() || len(m.Changes()) > 0 {
		t.Errorf("nothing changed, yet: %q", m.Changes())
	}
}

func TestEveryRowGetsItsOwnCopyOfADefault(t *testing.T) {
	const n = 3000 // several blocks
	from, to := record("T", "a", u8), withDefault(record("T", "s", str, "a", u8), `{"s": "abc"}`)
	src, dst, h := make([]byte, n), make([]byte, n*to.Size), NewHeap(4*n)
	for i := range src {
		src[i] = byte(i)
	}
	m := NewMigration(from, to)
	must(t, m.Run(dst, src, n, h))
	for i := range n {
		if row := to.at(dst, i); ReadRef(row).Offset != uint64(4*i) || row[RefSize] != byte(i) {
			t.Fatalf("row %d is % x", i, row)
		}
	}
	if err := m.Run(dst, src, n, h); !errors.Is(err, ErrHeapFull) {
		t.Errorf("with a full heap: %v", err)
	}
}

func TestWakeConvertsAndKeepsWhatDoesNotFit(t *testing.T) {
	c := newCell(t, record("T", "n", u8, "e", entity, "f", entity, "v", vec3, "s<title", str), "{}")
	var err error
	c.dormant, err = c.t.Wake(c.value, c.heap, cast,
		`{"n": 300.5, "e": "gone", "f": "ball", "v": 1, "title": "x", "z": 2}`)
	must(t, err)
	wantText(t, c.saved(),
		`{"n": 255, "e": null, "f": "ball", "v": {"x": 0, "y": 0, "z": 0}, "s": "x", "v~": 1, "z": 2}`)
}

// BenchmarkAddField reports the time to add a field to a million values, as a multiple of copying their column.
func BenchmarkAddField(b *testing.B) {
	const n = 1_000_000
	to := withDefault(record("Vec3", "x", f32, "y", f32, "z", f32, "w", f32), `{"w": 1}`)
	src, dst := slices.Repeat([]byte{1}, n*vec3.Size), slices.Repeat([]byte{1}, n*to.Size)
	copying, moving := time.Hour, time.Hour
	for b.Loop() {
		start := time.Now()
		copy(dst, src)
		copied := time.Now()
		must(b, NewMigration(vec3, to).Run(dst, src, n, nil))
		copying, moving = min(copying, copied.Sub(start)), min(moving, time.Since(copied))
	}
	b.ReportMetric(moving.Seconds()*1000, "best-ms")
	b.ReportMetric(float64(moving)/float64(copying), "x-copy")
}
