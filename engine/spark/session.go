package spark

import "github.com/windownotebook/window-notebook/engine/table"

// Session is the settings of a Spark session that change what a statement means. The zero value is Spark's default. The time zone is always UTC.
type Session struct {
	// Legacy turns ANSI mode off: a bad cast and a division by zero give NULL.
	Legacy bool
	// Functions are the user's own, by name in lower case. They hide built-in ones.
	Functions map[string]Function
	// Lenient lets a statement use what only DuckDB has, such as QUALIFY and #1. It is for text that the engine itself has edited.
	Lenient bool
}

// Function is a function of one row that is written in another language.
type Function struct {
	Name    string // as a column's name shows it
	Returns Type
	// Call gives a value of the type Returns.Storage() for each row. It may be called from several goroutines at once.
	Call func(rows int, args []*table.Column, types []Type) (*table.Column, error)
}
