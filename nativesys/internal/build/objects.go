package build

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"sync"

	"github.com/molt-engine/molt/internal/files"
	"github.com/molt-engine/molt/nativesys/internal/object"
	"github.com/molt-engine/molt/nativesys/internal/outline"
)

// compiled is an object file in the private folder.
type compiled struct {
	path string
	key  string // of the product that it was made for

	once sync.Once
	file *object.File
	err  error
}

func (c *compiled) read() (*object.File, error) {
	c.once.Do(func() {
		if c.file != nil {
			return
		}
		var data []byte
		data, c.err = files.Read(c.path, files.NoLimit)
		if c.err == nil {
			c.file, c.err = object.Read(data)
		}
	})
	return c.file, c.err
}

// product is what one version of a source file gives its library. It does not change once it is made.
//
// Its whole object may be of an earlier version: then either no edit since has affected it, or patches amend it.
type product struct {
	manifest
	key     string
	outline *outline.Outline // nil until the file has been surveyed

	whole        *compiled
	wholeOutline *outline.Outline
	patches      []*patch // oldest first
}

// patch has new code, and the object beneath it as edited to link with that: the whole one, or the base of the patch before.
type patch struct {
	*outline.Patch
	base, code *compiled
	outline    *outline.Outline
}

// isWhole reports whether the object is that which a clean build would make.
func (p *product) isWhole() bool { return p.whole.key == p.key }

func (p *product) paths() []string {
	if p == nil {
		return nil
	}
	paths := []string{p.whole.path}
	for _, patch := range p.patches {
		paths = append(paths, patch.base.path, patch.code.path)
	}
	return paths
}

// base returns the object that links with the first n patches.
func (p *product) base(n int) *compiled {
	if n == 0 {
		return p.whole
	}
	return p.patches[n-1].base
}

func (p *product) isThere() bool {
	return p != nil && !slices.ContainsFunc(p.paths(), func(path string) bool { return !exists(path) })
}

// objectKey is "" if the manifest no longer holds.
func (j *job) objectKey(source string, m manifest) string {
	if state := j.view.state(m); state != "" {
		return digest(j.recipe, source, state)
	}
	return ""
}

// manifestName depends on the source alone, as the rest is not known until the manifest has been read.
func (j *job) manifestName(source string) string {
	return digest(j.recipe, source, j.view.get(source).hash) + ".json"
}

// findProduct returns one for the files as they are now, or nil.
func (j *job) findProduct(f *sourceFile) *product {
	if old := f.product; old.isThere() {
		switch key := j.objectKey(f.path, old.manifest); {
		case key == old.key && (old.isWhole() || j.shortcuts):
			return old
		case key == old.whole.key: // the edits have been undone
			return &product{manifest: old.manifest, key: key, outline: old.wholeOutline, whole: old.whole, wholeOutline: old.wholeOutline}
		}
	}
	store, listing, p := j.space.objects(), j.manifestName(f.path), &product{}
	text, err := store.Read(listing)
	if err != nil || json.Unmarshal(text, &p.manifest) != nil {
		return nil
	}
	p.key = j.objectKey(f.path, p.manifest)
	p.whole = &compiled{path: j.fresh(filepath.Base(f.path), ".o"), key: p.key}
	// A power cut can leave a file with its name and no content.
	stored := p.key + ".o"
	if info, err := store.Stat(stored); err != nil || info.Size() == 0 ||
		store.Share(stored, j.space.private, filepath.Base(p.whole.path)) != nil {
		return nil
	}
	touch(store, listing)
	touch(store, stored)
	return p
}

// keepObject makes a product of a whole object, and puts that in the store. Failing to only costs a later compile.
func (j *job) keepObject(source string, m manifest, whole *compiled) *product {
	whole.key = j.objectKey(source, m)
	store := j.space.objects()
	if text, err := json.Marshal(m); err == nil && whole.key != "" {
		_ = j.space.private.Share(filepath.Base(whole.path), store, whole.key+".o")
		_ = store.Write(j.manifestName(source), text, 0o666)
	}
	return &product{manifest: m, key: whole.key, whole: whole}
}

// setProduct gives a file its next product, and deletes what only the last one needed.
func (b *Builder) setProduct(f *sourceFile, next *product) {
	for _, path := range f.product.paths() {
		if !slices.Contains(next.paths(), path) {
			b.active.Go(func() { b.discard(path) })
		}
	}
	f.product = next
}
