package layout

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

// Safe spells out whatever a terminal would obey rather than show.
func Safe(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if unicode.IsGraphic(r) && (r != utf8.RuneError || size > 1) {
			out.WriteString(text[:size])
		} else {
			quoted := strconv.Quote(text[:size])
			out.WriteString(quoted[1 : len(quoted)-1])
		}
		text = text[size:]
	}
	return out.String()
}

// terminal does not go by the locale, so that a table is the same everywhere.
var terminal = runewidth.Condition{StrictEmojiNeutral: true}

// Width counts the terminal cells that text fills.
func Width(text string) int { return terminal.StringWidth(text) }

// Clip shortens text to at most the given cells, with an ellipsis. A limit of 0 is none.
func Clip(text string, cells int) string {
	if cells <= 0 {
		return text
	}
	return terminal.Truncate(text, cells, "…")
}

// Time shows microseconds to three figures, in the unit that suits.
func Time(us float64) string {
	switch {
	case us < 0.9995:
		return fmt.Sprintf("%.0f ns", us*1e3)
	case us < 999.5:
		return figures(us) + " µs"
	case us < 999.5e3:
		return figures(us/1e3) + " ms"
	}
	return figures(us/1e6) + " s"
}

// Bytes shows a size in binary units.
func Bytes(n int64) string {
	if n < 1024 {
		return fmt.Sprintf("%d B", n)
	}
	value, units := float64(n)/1024, "KMGTPE"
	for value >= 1024 {
		value, units = value/1024, units[1:]
	}
	return figures(value) + " " + units[:1] + "iB"
}

func figures(value float64) string {
	switch {
	case value < 9.995:
		return fmt.Sprintf("%.2f", value)
	case value < 99.95:
		return fmt.Sprintf("%.1f", value)
	}
	return fmt.Sprintf("%.0f", value)
}

// Count rounds n and groups its digits.
func Count(n float64) string {
	digits := strconv.FormatFloat(max(n, 0), 'f', 0, 64)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Plural counts a regular noun.
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(float64(n)) + " " + noun
}

// Percent shows a fraction of 1.
func Percent(share float64) string { return fmt.Sprintf("%.1f%%", share*100) }

// Bar draws a fraction of 1 in the given cells, to an eighth of a cell.
func Bar(share float64, cells int) string {
	if !(share > 0) {
		return ""
	}
	eighths := int(math.Round(min(share, 1) * float64(cells*8)))
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}
