package syntax

import "strings"

// QuoteName writes an identifier in double quotes.
func QuoteName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
