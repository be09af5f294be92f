package syntax

import (
	"slices"
	"testing"
)

func TestSplit(t *testing.T) {
	for source, want := range map[string][]string{
		"":                                  nil,
		" ;; -- a\n /* b */ ;":              nil,
		"\uFEFFa;\u00A0b\u00A0":             {"a", "b"},
		"-- x\na /* ; */ b -- ;\n; c":       {"a /* ; */ b", "c"},
		`a ';' 'it''s;'; ";""" ; ` + "`;`":  {`a ';' 'it''s;'`, `";"""`, "`;`"},
		`E'\';'; '\'; b`:                    {`E'\';'`, `'\'`, "b"},
		"$$;$$; $x$ $$; $x$; a$b$; $1; c":   {"$$;$$", "$x$ $$; $x$", "a$b$", "$1", "c"},
		"a /* /* ; */ ; */ b; PIVOT (; c\\": {"a /* /* ; */ ; */ b", "PIVOT (", `c\`},
		"a; 'b; c":                          {"a", "'b; c"},
		"a; /* b; c":                        {"a", "/* b; c"},
	} {
		var got []string
		for _, span := range Split(source) {
			got = append(got, span.Text(source))
		}
		if !slices.Equal(got, want) {
			t.Errorf("Split(%q) = %q, want %q", source, got, want)
		}
	}
}

func TestTokens(t *testing.T) {
	const source = `名前<-+1_0.5e3::"a b"||e'\''--c`
	want := []struct {
		kind TokenKind
		text string
	}{
		{WordToken, "名前"}, {SymbolToken, "<"}, {SymbolToken, "-"}, {SymbolToken, "+"}, {NumberToken, "1_0.5e3"},
		{SymbolToken, "::"}, {QuotedNameToken, `"a b"`}, {SymbolToken, "||"}, {StringToken, `e'\''`}, {CommentToken, "--c"},
	}
	got := Tokens(source)
	if len(got) != len(want) {
		t.Fatalf("got %d tokens, want %d", len(got), len(want))
	}
	for i, token := range got {
		if token.Kind != want[i].kind || token.Span.Text(source) != want[i].text {
			t.Errorf("token %d is %q of kind %d, want %v", i, token.Span.Text(source), token.Kind, want[i])
		}
	}
}

func TestQuoteName(t *testing.T) {
	for name, want := range map[string]string{
		"c": "c", "A1": "A1", "_a": "_a", "date": "date", "a b": `"a b"`, "day": `"day"`, "Left": `"Left"`,
		"é": `"é"`, "1a": `"1a"`, "a$": `"a$"`, `a"b`: `"a""b"`, "": `""`,
	} {
		if got := QuoteName(name); got != want {
			t.Errorf("QuoteName(%q) = %s, want %s", name, got, want)
		}
	}
}
