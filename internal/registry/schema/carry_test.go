package schema

import (
	"strings"
	"testing"
)

func (c *cell) write(t *testing.T, json string) {
	t.Helper()
	must(t, c.t.DecodeJSON(c.value, c.heap, cast, []byte(json)))
}

func TestNumberThatWasCutShortReturnsUnlessItIsWritten(t *testing.T) {
	wide := record("T", "a", i32, "b", f64, "c", f64, "list", ListOf(i64))
	c := newCell(t, wide, `{"a": 100000, "b": 2.75, "c": 0.123456789012, "list": [300, 7, -1]}`)
	c.reload(t, record("T", "a", u8, "b", i32, "c", f32, "list", ListOf(u8)))
	wantText(t, c.saved(), `{"a": 255, "b": 2, "c": 0.12345679, "list": [255, 7, 0]}`)
	c.write(t, `{"b": 3, "list": [0, 255]}`)
	c.reload(t, record("T", "a", boolean, "b", i32, "c", str, "list", ListOf(u8)))
	c.reload(t, wide)
	wantText(t, c.live(), `{"a": 100000, "b": 3, "c": 0.123456789012, "list": [-1, 300]}`)
}

func TestFloatWidensToTheDoubleThatIsWrittenAlike(t *testing.T) {
	c := newCell(t, record("T", "a", f32), `{"a": 0.1}`)
	c.reload(t, record("T", "a", f64))
	wantText(t, c.live()+c.dormant, `{"a": 0.1}`)
}

func TestListThatFilledAnArrayGetsItsLengthBack(t *testing.T) {
	list, array := record("T", "a", ListOf(i32)), record("T", "a", ArrayOf(i32, 4))
	c := newCell(t, list, `{"a": [1]}`)
	c.reload(t, array)
	c.reload(t, list)
	wantText(t, c.live(), `{"a": [1]}`)
	c.reload(t, array)
	c.write(t, `{"a": [1, 0, 5]}`)
	c.reload(t, list)
	wantText(t, c.live(), `{"a": [1, 0, 5]}`)
}

func TestDormantFieldStaysWithItsElementOrIsReportedAsDropped(t *testing.T) {
	const three = `[{"id": 1, "n": 5, "w": 10}, {"id": 2, "n": 5, "w": 20}, {"id": 3, "n": 5, "w": 30}]`
	full, short := record("Item", "id", i32, "n", i32, "w", i32), record("Item", "id", i32, "n", i32)
	for _, test := range []struct {
		what, first, edited, weights string
		dropped                      bool
	}{
		{"sorted", three, `[[3, 5], [1, 5], [2, 5]]`, "30 10 20", false},
		{"inserted", three, `[[9, 5], [1, 5], [2, 5], [3, 5]]`, "0 10 20 30", false},
		{"removed", three, `[[2, 5], [3, 5]]`, "20 30", true},
		{"changed in place", three, `[[1, 4], [2, 3], [3, 2]]`, "10 20 30", false},
		{"replaced", three, `[[1, 5], [9, 5], [3, 5]]`, "10 0 30", true},
		{"moved and changed", three, `[[2, 4], [3, 4]]`, "0 0", true},
		{"shifted or counted", three, `[[2, 5], [3, 5], [4, 5]]`, "0 0 0", true},
		{"one of two that look alike", `[{"w": 1}, {"w": 2}]`, `[[0, 0]]`, "0", true},
	} {
		c := newCell(t, ListOf(full), test.first)
		c.reload(t, ListOf(short))
		c.write(t, test.edited)
		saved := newCell(t, ListOf(full), c.saved())
		c.reload(t, ListOf(full))
		var weights []string
		for _, rest := range strings.Split(c.live(), `"w": `)[1:] {
			weights = append(weights, rest[:strings.IndexByte(rest, '}')])
		}
		if got := strings.Join(weights, " "); got != test.weights || strings.Contains(c.changes, "dropped") != test.dropped {
			t.Errorf("%s: got %s, want %s. %s", test.what, got, test.weights, c.changes)
		}
		wantText(t, saved.live(), c.live())
	}
}

func TestDormantFieldOfAnArrayKeepsItsPlaceWhileTheElementsChange(t *testing.T) {
	full := ArrayOf(record("Wheel", "angle", i32, "radius", i32), 2)
	c := newCell(t, full, `[[1, 10], [2, 20]]`)
	c.reload(t, ArrayOf(record("Wheel", "angle", i32), 2))
	c.write(t, `[{"angle": 7}, {"angle": 8}]`)
	c.reload(t, full)
	wantText(t, c.live(), `[{"angle": 7, "radius": 10}, {"angle": 8, "radius": 20}]`)
}

func TestHintWithAPathMovesValuesInEitherDirection(t *testing.T) {
	timer := func(left string) *Type { return record("Timer", left, f32, "total", f32) }
	for _, test := range []struct {
		from, to   *Type
		json, want string
	}{
		{record("T", "seconds", f32), record("T", "timer", timer("left<seconds")),
			`{"seconds": 2.5}`, `{"timer": {"left": 2.5, "total": 0}}`},
		{record("T", "timer", timer("left")), record("T", "seconds<timer.left", f64),
			`{"timer": {"left": 2.5, "total": 9}}`, `{"seconds": 2.5}`},
		{record("T", "a", timer("left")), record("T", "a", record("Timer", "total", f32), "b", timer("left<a.left")),
			`{"a": {"left": 2.5, "total": 9}}`, `{"a": {"total": 9}, "b": {"left": 2.5, "total": 0}}`},
		{record("T", "t", f32), record("T", "t", timer("left<t")), `{"t": 2.5}`, `{"t": {"left": 2.5, "total": 0}}`},
		{record("T", "t", timer("left")), record("T", "t<t.left", f32), `{"t": {"left": 2.5, "total": 9}}`, `{"t": 2.5}`},
	} {
		c := newCell(t, test.from, test.json)
		c.reload(t, test.to)
		wantText(t, c.live(), test.want)
		wantPart(t, c.changes, " is now T.")
		c.reload(t, test.to.Clone())
		wantText(t, c.live(), test.want)
		c.reload(t, test.from)
		wantText(t, c.live(), test.json)

		woken := newCell(t, test.to, "{}")
		_, err := test.to.Wake(woken.value, woken.heap, cast, test.json)
		must(t, err)
		wantText(t, woken.live(), test.want)
	}

	c := newCell(t, record("T", "seconds", f32), `{"seconds": 2.5}`)
	c.reload(t, record("T", "timer", timer("left")))
	c.reload(t, record("T", "timer", timer("left<seconds")))
	wantText(t, c.saved(), `{"timer": {"left": 2.5, "total": 0}}`)
}

func TestRenameThatReusesTheOldNameCanBeUndone(t *testing.T) {
	first, second := record("T", "hp", i32), record("T", "max_hp<hp", i32, "hp", i32)
	c := newCell(t, first, `{"hp": 7}`)
	c.reload(t, second)
	c.write(t, `{"hp": 3}`)
	c.reload(t, first)
	wantText(t, c.saved(), `{"hp": 7, "hp~": 3}`)
	c.reload(t, record("T", "hp", i64))
	wantText(t, c.live(), `{"hp": 7}`)
	c.reload(t, second)
	wantText(t, c.saved(), `{"max_hp": 7, "hp": 3}`)
}

func TestEnumsKeepAliasesAndReportValuesWithNoName(t *testing.T) {
	with := func(enumerators ...Enumerator) *Type {
		e := EnumOf("E", Int32)
		e.Enumerators = enumerators
		return record("T", "e", e, "list", ListOf(e))
	}
	first := with(Enumerator{"diffuse", 0}, Enumerator{"boss", 1000})
	c := newCell(t, first, `{"e": "diffuse", "list": ["boss", "diffuse", 500]}`)
	c.reload(t, with(Enumerator{"albedo", 1}, Enumerator{"diffuse", 1}))
	wantText(t, c.live(), `{"e": "albedo", "list": [0, "albedo", 500]}`)
	wantPart(t, c.changes, "T.list[]: 1 value was not an enumerator that the engine can name")
	c.write(t, `{"list": ["albedo", 0]}`)
	c.reload(t, first)
	wantText(t, c.live(), `{"e": "diffuse", "list": ["diffuse", "boss"]}`)
}

func TestDeadReferenceWakesWithItsBits(t *testing.T) {
	full := record("T", "target", entity)
	c := newCell(t, full, "{}")
	c.value[0] = 99
	c.reload(t, record("T"))
	wantText(t, c.saved(), `{"target": null}`)
	c.reload(t, full)
	if c.value[0] != 99 {
		t.Errorf("it woke as %v", c.value)
	}
}

func TestAdviceIsInTheSyntaxOfTheTypesLanguage(t *testing.T) {
	to := withDefault(record("T", "b", i32, "c", i32), `{"c": 1}`)
	to.Syntax = &Syntax{FieldWas: "write %[2]s => %[1]s"}
	c := newCell(t, record("T", "a", i32, "c", i32), "{}")
	c.reload(t, to)
	wantPart(t, c.changes, "If it was renamed, write a => b: the old")
	wantPart(t, c.changes, "enter `reset T` in the console.")
}
