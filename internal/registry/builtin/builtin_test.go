package builtin

import "testing"

// A default is the bytes of the Go struct, so this also finds one whose size is not that of its schema.
func TestEverySchemaIsValid(t *testing.T) {
	for _, typ := range All {
		if err := typ.Validate(); err != nil {
			t.Error(err)
		}
	}
}
