package nativesys

import (
	"strings"
	"testing"
)

func TestOnlyLongTemplateArgumentsAreLeftOut(t *testing.T) {
	long := "std::pair<int, " + strings.Repeat("Long", 20) + ">"
	for name, want := range map[string]string{
		"Pool<int, 3>::take":                                 "Pool<int, 3>::take",
		"std::map<" + long + ", int>::at":                    "std::map<…>::at",
		"Box<" + long + ">::get<int>":                        "Box<…>::get<int>",
		"Box<" + long + ">::operator<":                       "Box<…>::operator<",
		"std::operator<< <" + long + ">":                     "std::operator<< <…>",
		"Box<&A::operator->, " + long + ">::operator<=>":     "Box<…>::operator<=>",
		"cut_short<" + strings.TrimSuffix(long, ">") + ", i": "cut_short<…>",
	} {
		if got := abridge(name); got != want {
			t.Errorf("%s becomes %s, want %s", name, got, want)
		}
	}
}
