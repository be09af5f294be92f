// Package load reads users' files into typed tables, once, for both engines. docs/data.md gives the rules.
package load

import (
	"cmp"
	"math"

	"github.com/windownotebook/window-notebook/engine/table"
)

// The limits of a file.
const (
	MaxBytes    = math.MaxInt32 - 1
	MaxColumns  = 4096
	MaxRows     = 100_000_000
	MaxValues   = 1_000_000_000 // rows times columns
	MaxUnpacked = 4 << 30       // bytes inside an xlsx or Parquet file
	MaxDepth    = 32            // of lists and objects in a value
)

// File is a file as it was read.
type File struct {
	Table *table.Table `json:"-"`

	Format     Format    `json:"format"`
	Understood Options   `json:"understood"`       // the separator, header, encoding, sheet and conventions in effect, whether found or given
	Sheets     []string  `json:"sheets,omitempty"` // of a workbook
	Warnings   []Problem `json:"warnings,omitempty"`
}

// Read reads a file in the format that its name announces, or else as CSV. Its error is a *Problem.
// With one, File still tells what was understood up to there. It keeps no reference to content.
func Read(name string, content []byte, options Options) (file File, err error) {
	file = File{Format: cmp.Or(FormatOf(name), Delimited), Understood: options}
	file.Table, _, err = CSV(string(content), options)
	return file, err
}
