package load

import (
	"cmp"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
)

func encodingOf(label string) (encoding.Encoding, error) {
	found, err := htmlindex.Get(cmp.Or(label, "utf-8"))
	if err != nil {
		return nil, problemf("the encoding %.40q is unknown; some known ones are utf-8, windows-1252, windows-1251 and gbk", label)
	}
	return found, nil
}
