package gosystem

import (
	"context"

	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/project"
	"github.com/molt-engine/molt/internal/systems/language"
)

// NewSource returns the source of Options.Embedded, whose one build is the running program.
func NewSource(options language.Options) language.Source { return source{options: options} }

type source struct {
	language.Stateless
	options language.Options
}

func (s source) Build(context.Context, *project.Project) (language.Build, error) {
	if s.options.Embedded == nil {
		return nil, nil
	}
	return &language.HostedBuild{Hosted: s.options.Embedded, Digest: "fixed", FaultKind: event.Crash, Options: s.options}, nil
}
