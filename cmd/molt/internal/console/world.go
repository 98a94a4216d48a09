package console

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"github.com/molt-engine/molt/cmd/molt/internal/output"
	"github.com/molt-engine/molt/internal/ecs/command"
	"github.com/molt-engine/molt/internal/ecs/store"
)

// file does for a path what a shell would have done.
func file(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}

func (c *Console) save(_ context.Context, r request) (answer, error) {
	return answer{text: "Saved " + output.Safe(r.name)}, c.Engine.Save(file(r.name))
}

func (c *Console) load(_ context.Context, r request) (answer, error) {
	return answer{text: "Loaded " + output.Safe(r.name)}, c.Engine.Load(file(r.name))
}

func (c *Console) get(_ context.Context, r request) (answer, error) {
	var value json.RawMessage
	err := c.Engine.Inspect(func(world *store.Store) (err error) {
		if _, unquoted := world.Lookup(r.id + " " + r.name); unquoted && r.name != "" {
			r.id, r.name = r.id+" "+r.name, ""
		}
		value, err = command.Get(world, r.id, r.name)
		return err
	})
	return answer{output.Safe(string(value)), map[string]any{"value": value}}, err
}

func edit(verb command.Verb) func(*Console, context.Context, request) (answer, error) {
	return func(c *Console, _ context.Context, r request) (answer, error) {
		id, err := c.Engine.Execute(command.Command{Verb: verb, ID: r.id, Name: r.name, JSON: r.json})
		if verb == command.Spawn {
			return answer{"Spawned " + asTyped(id), map[string]string{"id": id}}, err
		}
		return answer{text: "Done."}, err
	}
}

// asTyped returns an id as a command needs it.
func asTyped(id string) string {
	if strings.ContainsFunc(id, unicode.IsSpace) || strings.HasPrefix(id, `"`) {
		id = strconv.Quote(id)
	}
	return output.Safe(id)
}

func (c *Console) list(_ context.Context, r request) (answer, error) {
	const most = 100
	ids, count := []string{}, 0
	err := c.Engine.Inspect(func(world *store.Store) error {
		wanted, err := command.Type(world, r.name)
		if r.name != "" && err != nil {
			return err
		}
		for _, table := range world.Tables() {
			if table.Len() == 0 {
				continue
			}
			entities := table.Entities()
			if _, has := world.Read(entities[0], wanted); has || r.name == "" {
				count += len(entities)
				for _, e := range entities[:min(len(entities), most-len(ids))] {
					ids = append(ids, world.ID(e))
				}
			}
		}
		return nil
	})
	text := output.Entities(count)
	for i, id := range ids {
		if i == 0 {
			text += ":"
		}
		text += " " + asTyped(id)
	}
	if count > len(ids) {
		text += " ..."
	}
	return answer{text, map[string]any{"entities": count, "ids": ids}}, err
}
