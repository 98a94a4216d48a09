// Package number turns what is typed in, or done to, a number's box into JSON, without losing a digit.
package number

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/molt-engine/molt/internal/registry/schema"
)

// rangePixels is how far a drag goes to cross a field's range.
const rangePixels = 200

// Typed returns the JSON for what a person typed. What is no number is left for the engine to refuse.
func Typed(text string) string {
	text = strings.TrimPrefix(strings.TrimSpace(text), "+")
	value, err := strconv.ParseFloat(text, 64)
	switch {
	case json.Valid([]byte(text)):
		return text
	case err != nil:
		quoted, _ := json.Marshal(text) // a string always encodes
		return string(quoted)
	case math.IsNaN(value):
		return `"NaN"`
	case math.IsInf(value, 1):
		return `"Infinity"`
	case math.IsInf(value, -1):
		return `"-Infinity"`
	}
	if whole, ok := new(big.Int).SetString(text, 10); ok { // it has leading zeros
		return whole.String()
	}
	return strconv.FormatFloat(value, 'g', -1, 64)
}

// Dragged returns the JSON for a number of type t that was start before a drag. It stays within limits, if any.
func Dragged(t *schema.Type, start string, pixels float64, limits *schema.Range) string {
	value, _ := strconv.ParseFloat(start, 64)
	if math.IsNaN(value) || math.IsInf(value, 0) {
		value = 0
	}
	if limits != nil && !(limits.Max > limits.Min && limits.Max-limits.Min < math.MaxFloat32) {
		limits = nil
	}
	float := t.Kind == schema.Float32 || t.Kind == schema.Float64
	speed := 0.2
	if limits != nil {
		speed = (limits.Max - limits.Min) / rangePixels
	} else if float {
		speed = max(0.01, math.Abs(value)/rangePixels)
	}
	if !float {
		return draggedInteger(t, start, pixels*speed, limits)
	}
	// A tenth of a pixel is the finest step, and digits below it would be noise.
	decimals := int(max(math.Ceil(-math.Log10(speed/10)), 0))
	if value += pixels * speed; limits != nil && (value <= limits.Min || value >= limits.Max) {
		value, decimals = min(max(value, limits.Min), limits.Max), -1
	}
	return strconv.FormatFloat(value, 'f', decimals, 64)
}

func draggedInteger(t *schema.Type, start string, by float64, limits *schema.Range) string {
	whole := func(f float64) *big.Int {
		n, _ := big.NewFloat(math.Round(f)).Int(nil)
		return n
	}
	n, ok := new(big.Int).SetString(start, 10)
	if !ok {
		n = new(big.Int)
	}
	n.Add(n, whole(by))
	clamp := func(low, high *big.Int) {
		if n.Cmp(low) < 0 {
			n = low
		} else if n.Cmp(high) > 0 {
			n = high
		}
	}
	if limits != nil {
		clamp(whole(limits.Min), whole(limits.Max))
	}
	low, past := 0.0, math.Ldexp(1, 8*t.Size)
	if t.Kind < schema.Uint8 {
		low, past = -past/2, past/2
	}
	clamp(whole(low), new(big.Int).Sub(whole(past), big.NewInt(1)))
	return n.String()
}

// Share returns how far through its limits a number is, or 0 if it has none.
func Share(text string, limits *schema.Range) float32 {
	value, err := strconv.ParseFloat(text, 64)
	if limits == nil || err != nil || !(limits.Max > limits.Min) {
		return 0
	}
	return float32((value - limits.Min) / (limits.Max - limits.Min))
}

// Degrees reads an angle, with or without its sign, and turns it by a drag.
func Degrees(text string, pixels float64) (float32, error) {
	angle, err := strconv.ParseFloat(strings.Trim(text, "° "), 32)
	if err != nil || math.IsNaN(angle) || math.IsInf(angle, 0) {
		return 0, fmt.Errorf("%q is not an angle. Give a number of degrees", text)
	}
	return float32(angle + math.Round(pixels*10)/20), nil
}
