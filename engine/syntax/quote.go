package syntax

import "strings"

// QuoteName writes an identifier as DuckDB does: in double quotes if it is a
// keyword of any class or is not made of ASCII letters, digits and underscores.
func QuoteName(name string) string { return quoteName(name, isKeyword(upper(name))) }

func quoteName(name string, clashes bool) string {
	plain := name != "" && !isDigit(name[0]) && !clashes
	for i := 0; plain && i < len(name); i++ {
		plain = isLetter(name[i]) || isDigit(name[i])
	}
	if plain {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// QuoteString writes text as a string literal.
func QuoteString(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// unquoteName is the name that a closed QuotedName token stands for.
func unquoteName(text string) string {
	quote := text[:1]
	return strings.ReplaceAll(text[1:len(text)-1], quote+quote, quote)
}

// unquoteString is the value of a closed String token.
func unquoteString(text string) string {
	if text[0] == '$' {
		tag := dollarTag(text)
		return text[len(tag) : len(text)-len(tag)]
	}
	body := text[strings.IndexByte(text, '\'')+1 : len(text)-1]
	if text[0] == 'e' || text[0] == 'E' {
		return unescape(body)
	}
	return strings.ReplaceAll(body, "''", "'")
}

// unescape resolves the escapes of an E string.
func unescape(body string) string {
	const letters, controls = "bfnrt", "\b\f\n\r\t"
	value := make([]byte, 0, len(body))
	for i := 0; i < len(body); i++ {
		c := body[i]
		if c != '\\' && c != '\'' {
			value = append(value, c)
			continue
		}
		i++
		c = body[i]
		if code, n := leadingCode(body[i:], 8, 3); n > 0 {
			c, i = code, i+n-1
		} else if code, n := leadingCode(body[i+1:], 16, 2); c == 'x' && n > 0 {
			c, i = code, i+n
		} else if k := strings.IndexByte(letters, c); k >= 0 {
			c = controls[k]
		}
		value = append(value, c)
	}
	return string(value)
}

// leadingCode reads a byte of at most so many digits from the start of text.
func leadingCode(text string, base, most int) (code byte, digits int) {
	for ; digits < min(most, len(text)); digits++ {
		digit := strings.Index("0123456789abcdef"[:base], lower(text[digits:digits+1]))
		if digit < 0 {
			break
		}
		code = code*byte(base) + byte(digit)
	}
	return code, digits
}
