// Package languages is the one list of the languages that systems can be written in.
package languages

import (
	"github.com/molt-engine/molt/internal/systems/gosystem"
	"github.com/molt-engine/molt/internal/systems/language"
	"github.com/molt-engine/molt/internal/systems/lua"
	"github.com/molt-engine/molt/nativesys"
)

// Open returns a source for each language. Within a phase, their modules run in this order.
func Open(options language.Options) []language.Source {
	return []language.Source{
		nativesys.New(options),
		gosystem.NewSource(options),
		lua.New(options),
	}
}
