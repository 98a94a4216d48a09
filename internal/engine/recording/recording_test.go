package recording

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// testdata/format1.rec is kept for good: every release must read it.
func format1(t testing.TB) []byte {
	data, err := os.ReadFile("testdata/format1.rec")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestFormat1IsReadWholeAndWrittenBackTheSame(t *testing.T) {
	r, err := Parse("a.rec", format1(t))
	if err != nil || r.Truncated || r.Steps != 2 {
		t.Fatalf("got %+v, %v", r, err)
	}
	path := filepath.Join(t.TempDir(), "b.rec")
	w, err := Create(path)
	if err != nil {
		t.Fatal(err)
	}
	w.WriteHeader(r.Header)
	for _, entry := range r.Entries {
		if entry.Input != nil {
			input, _ := entry.Input.Decode()
			entry.Input = InputOf(input)
		}
		w.Write(entry)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	if written, _ := os.ReadFile(path); !bytes.Equal(written, format1(t)) {
		t.Errorf("got\n%s", written)
	}
}

func TestRecordingCutAnywhereAfterItsSceneIsReadAsFarAsItGoes(t *testing.T) {
	data := format1(t)
	for end := bytes.Index(data, []byte(`{"step":0,"input"`)); end < len(data)-1; end++ {
		r, err := Parse("a.rec", data[:end])
		if want := bytes.Count(data[:end+1], []byte("\n")) - 1; err != nil || !r.Truncated || len(r.Entries) != want {
			t.Fatalf("cut at %d: got %+v, %v", end, r, err)
		}
	}
}

func TestBadRecordingsAreRefusedWithThePlace(t *testing.T) {
	for _, c := range [][3]string{
		{`"molt_recording":1`, `"molt_recording":3`, "format 3"},
		{`"molt_recording"`, `"molt"`, "not a Molt recording"},
		{`"down":["space"]`, `"down":["spice"]`, `a.rec:3: there is no key named "spice"`},
		{`{"step":2,"hash"`, `{"step":0,"hash"`, "a.rec:6: step 0 comes after step 1"},
		{`"world"`, `"word"`, "a.rec:2"},
	} {
		_, err := Parse("a.rec", bytes.Replace(format1(t), []byte(c[0]), []byte(c[1]), 1))
		if err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: got %v, want %q", c[1], err, c[2])
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(format1(f))
	f.Add(format1(f)[:200])
	f.Fuzz(func(t *testing.T, data []byte) {
		if r, err := Parse("a.rec", data); err == nil && (r.Entries[0].World == nil || r.Steps < 0) {
			t.Fatalf("accepted %+v", r)
		}
	})
}
