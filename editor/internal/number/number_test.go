package number_test

import (
	"testing"

	"github.com/molt-engine/molt/editor/internal/number"
	"github.com/molt-engine/molt/internal/registry/schema"
)

func TestTypedNumbersLoseNothing(t *testing.T) {
	for typed, want := range map[string]string{
		"9007199254740993": "9007199254740993", "018446744073709551615": "18446744073709551615", "-0": "-0",
		"1e-45": "1e-45", " +.5 ": "0.5", "5.": "5", "nan": `"NaN"`, "-inf": `"-Infinity"`, "Infinity": `"Infinity"`,
		"fast": `"fast"`,
	} {
		if got := number.Typed(typed); got != want {
			t.Errorf("%q gives %s, want %s", typed, got, want)
		}
	}
}

func TestDragsStayInRangeAndKeepEveryDigitOfAnInteger(t *testing.T) {
	percent := &schema.Range{Min: 0, Max: 100}
	for _, c := range []struct {
		kind   schema.Kind
		start  string
		pixels float64
		limits *schema.Range
		want   string
	}{
		{schema.Int64, "9007199254740992", 5, nil, "9007199254740993"},
		{schema.Uint64, "18446744073709551614", 500, nil, "18446744073709551615"},
		{schema.Uint8, "3", -500, nil, "0"},
		{schema.Int8, "-100", -500, nil, "-128"},
		{schema.Int32, "50", 20, percent, "60"},
		{schema.Int32, "50", 900, percent, "100"},
		{schema.Float32, "50", -900, percent, "0"},
		{schema.Float32, "0.1", 20, nil, "0.300"},
		{schema.Float64, "NaN", 100, nil, "1.000"},
	} {
		if got := number.Dragged(schema.Primitive(c.kind), c.start, c.pixels, c.limits); got != c.want {
			t.Errorf("%s dragged by %v is %s, want %s", c.start, c.pixels, got, c.want)
		}
	}
}
