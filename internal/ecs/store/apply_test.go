package store

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRunsOfCommandsDoWhatSingleCallsDo(t *testing.T) {
	queued, ids := newStore(t, Limits{}, "Tag", "Byte", "Wide")
	direct, _ := newStore(t, Limits{}, "Tag", "Byte", "Wide")
	var entities []Entity
	for i := range 300 {
		spawn(t, direct, ids[i/100])
		entities = append(entities, spawn(t, queued, ids[i/100]))
	}
	entities = append(entities, entities[7], entities[7]+1<<32) // one twice, and one that is dead
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 200 {
		want := 0
		for range 3 {
			id, adds, from := ids[random.IntN(len(ids))], random.IntN(2) == 0, random.IntN(len(entities))
			for _, e := range entities[from:] {
				value := bytes.Repeat([]byte{byte(random.IntN(2))}, queued.Type(id).Size)
				if want++; adds {
					must(t, queued.QueueAdd(0, e, Part{id, value}))
					must(t, direct.Add(e, id, value))
				} else {
					must(t, queued.QueueRemove(0, e, id))
					must(t, direct.Remove(e, id))
				}
			}
		}
		if count, err := queued.Apply(); count != want || err != nil {
			t.Fatalf("round %d: applied %d of %d: %v", round, count, want, err)
		}
		for i, table := range queued.Tables() {
			other := direct.Tables()[i]
			same := slices.Equal(table.Entities(), other.Entities())
			for c := range table.columns {
				same = same && bytes.Equal(table.Bytes(&table.columns[c]), other.Bytes(&other.columns[c]))
			}
			if !same {
				t.Fatalf("round %d: table %d differs", round, i)
			}
		}
	}
}
