package cells

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/syntax"
)

// What the words of a statement give away. These tests read tokens only, so they work on SQL
// that the native engine cannot parse, and each errs on the side that costs only time.
var (
	queryOpeners  = []string{"select", "from", "with", "values", "table", "describe", "show", "summarize", "explain", "pivot", "unpivot"}
	changingWords = []string{"insert", "update", "delete", "merge", "create", "drop", "alter", "nextval", "setval", "dbgen", "dsdgen"}
	clockWords    = []string{
		"now", "today", "age", "ago", "current_date", "current_time", "current_timestamp", "localtime", "localtimestamp",
		"current_localtime", "current_localtimestamp", "get_current_time", "get_current_timestamp", "transaction_timestamp",
	}
)

// wordsOf lists a statement's keywords and names, in lower case.
func wordsOf(sql string) (words []string) {
	for _, token := range syntax.Tokens(sql) {
		if token.Kind == syntax.WordToken || token.Kind == syntax.QuotedNameToken {
			words = append(words, strings.ToLower(strings.Trim(token.Span.Text(sql), "\"`")))
		}
	}
	return words
}

func anyOf(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

// mayChangeState is false only for a statement that is surely a query.
func mayChangeState(sql string) bool {
	words := wordsOf(sql)
	return len(words) == 0 || !anyOf(words[:1], queryOpeners) || anyOf(words, changingWords)
}

func readsClock(sql string) bool { return anyOf(wordsOf(sql), clockWords) }

func creates(sql string) bool { return slices.Index(wordsOf(sql), "create") == 0 }
