package load

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// foreignFiles are those that people mistake for readable ones, by their first bytes.
var foreignFiles = map[string]string{
	"\xD0\xCF\x11\xE0": "an .xls workbook, or one with a password; save it as .xlsx with none",
	"\x1F\x8B":         "compressed with gzip; unpack it first",
	"%PDF-":            "a PDF document, not a table",
}

func checkForeign(content []byte) error {
	for start, what := range foreignFiles {
		if bytes.HasPrefix(content, []byte(start)) {
			return problemf("the file is %s", what)
		}
	}
	return nil
}

// Decode turns a file that starts with a byte order mark into UTF-8 without one, and leaves any other as it is.
func Decode(file io.Reader) io.Reader {
	return transform.NewReader(bufio.NewReaderSize(file, 1<<16), unicode.BOMOverride(transform.Nop))
}

func encodingOf(label string) (encoding.Encoding, error) {
	found, err := htmlindex.Get(cmp.Or(label, "utf-8"))
	if err != nil {
		return nil, problemf("the encoding %.40q is unknown; some known ones are utf-8, windows-1252, windows-1251 and gbk", label)
	}
	return found, nil
}

// text gives a file as UTF-8. It may share content's memory, so whatever is kept of it must be copied.
func (r *reader) text(content []byte) (string, error) {
	if err := checkForeign(content); err != nil {
		return "", err
	}
	label := cmp.Or(r.options.Encoding, "utf-8")
	for mark, marked := range map[string]string{"\uFEFF": "utf-8", "\xFF\xFE": "utf-16le", "\xFE\xFF": "utf-16be"} {
		if bytes.HasPrefix(content, []byte(mark)) {
			label, content = marked, content[len(mark):]
			break
		}
	}
	r.Understood.Encoding = label
	decoded := content
	chosen, err := encodingOf(label)
	if err == nil && chosen != unicode.UTF8 {
		decoded, err = chosen.NewDecoder().Bytes(content)
	}
	if err = cmp.Or(err, CheckSize(int64(len(decoded)))); err != nil {
		return "", err
	}
	text := unsafe.String(unsafe.SliceData(decoded), len(decoded)) // a copy would double what a large file takes
	at := firstFault(text)
	if at < 0 && chosen != unicode.UTF8 && !strings.HasPrefix(label, "utf-16") {
		at = strings.IndexRune(text, utf8.RuneError)
	}
	if at < 0 {
		return text, nil
	}
	if text[at] == 0 && strings.Count(text, "\x00") < len(text)/8 { // too few for UTF-16
		return "", problemAt(lineAt(text, at), "holds a NUL character, which no text has")
	}
	return "", offerEncodings(problemAt(lineAt(text, at), "is not %s text", strings.ToUpper(label)), content)
}

// firstFault finds a byte that is not UTF-8, or a NUL, which half the bytes of UTF-16 text are.
func firstFault(text string) int {
	if strings.IndexByte(text, 0) >= 0 || !utf8.ValidString(text) {
		for i, char := range text {
			if char == 0 || char == utf8.RuneError && !strings.HasPrefix(text[i:], "\uFFFD") {
				return i
			}
		}
	}
	return -1
}

// offerEncodings shows the first line that is not plain ASCII as each encoding that can read it would.
func offerEncodings(problem *Problem, content []byte) *Problem {
	const shown, sampled = 24, 200
	at := max(0, bytes.IndexFunc(content, func(char rune) bool { return char == 0 || char >= utf8.RuneSelf }))
	line := content[bytes.LastIndexAny(content[:at], "\r\n\t,;|\"")+1:]
	if end := bytes.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	}
	for _, choice := range menus["encoding"] {
		wide := strings.HasPrefix(choice.Value, "utf-16")
		if wide != (bytes.IndexByte(line, 0) >= 0) {
			continue
		}
		candidate, _ := encodingOf(choice.Value)
		sample, _ := candidate.NewDecoder().Bytes(line[:min(len(line), sampled)])
		if text := fmt.Sprintf("%.*s", shown, sample); !strings.ContainsAny(text, "\uFFFD\x00") {
			problem = problem.offer("encoding", choice.Value, fmt.Sprintf("read %q", text))
		}
	}
	return problem
}

func lineAt(text string, offset int) int {
	before := text[:offset]
	return 1 + strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
}
