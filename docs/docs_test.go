// The tests hold the manual to the product: its programs run, its files load and its links lead somewhere.
package docs_test

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// block is a fenced block of a page.
type block struct {
	page           string
	line           int
	language, text string
}

func (b block) String() string { return fmt.Sprintf("%s:%d", filepath.Base(b.page), b.line) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// pages lists the manual, and the README files of the repository's top two levels.
func pages(t *testing.T) (all []string) {
	t.Helper()
	for _, pattern := range []string{"../*.md", "*.md", "../[^d.]*/README.md"} {
		found, err := filepath.Glob(pattern)
		must(t, err)
		all = append(all, found...)
	}
	return all
}

// read returns a page's blocks, and the text outside them.
func read(t *testing.T, page string) (blocks []block, prose string) {
	t.Helper()
	data, err := os.ReadFile(page)
	must(t, err)
	var open *block
	for i, line := range strings.SplitAfter(string(data), "\n") {
		language, fence := strings.CutPrefix(strings.TrimSpace(line), "```")
		switch {
		case fence && open == nil:
			open = &block{page: page, line: i + 1, language: language}
		case fence:
			blocks, open = append(blocks, *open), nil
		case open != nil:
			open.text += line
		default:
			prose += line
		}
	}
	if open != nil {
		t.Fatalf("%v: the block never ends", *open)
	}
	return blocks, prose
}

var (
	link       = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	inlineCode = regexp.MustCompile("`[^`\n]*`")
	heading    = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInSlug  = regexp.MustCompile(`[^\pL\pN _-]`)
)

func hasHeading(prose, slug string) bool {
	for _, match := range heading.FindAllStringSubmatch(prose, -1) {
		if strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-") == slug {
			return true
		}
	}
	return false
}

func TestRelativeLinksResolve(t *testing.T) {
	for _, page := range pages(t) {
		_, prose := read(t, page)
		for _, match := range link.FindAllStringSubmatch(inlineCode.ReplaceAllString(prose, ""), -1) {
			address, err := url.Parse(match[1])
			must(t, err)
			if address.IsAbs() {
				continue
			}
			target := page
			if address.Path != "" {
				target = filepath.Join(filepath.Dir(page), address.Path)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s: %v", page, match[1], err)
			} else if address.Fragment != "" && filepath.Ext(target) == ".md" {
				if _, prose := read(t, target); !hasHeading(prose, address.Fragment) {
					t.Errorf("%s links to %s, and there is no such heading", page, match[1])
				}
			}
		}
	}
}
