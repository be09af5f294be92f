// Package load reads users' files into typed tables, once, for both engines. docs/data.md gives the rules.
package load

import (
	"bytes"
	"errors"
	"math"
	"regexp"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/windownotebook/window-notebook/engine/table"
)

// The limits of a file.
const (
	MaxBytes    = math.MaxInt32 - 1
	MaxColumns  = 4096
	MaxRows     = 100_000_000
	MaxValues   = 1_000_000_000 // rows times columns
	MaxUnpacked = MaxBytes      // bytes inside an xlsx or Parquet file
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

// Read reads a file in the format that its first bytes or its name announce, or else as CSV. Its error is a *Problem.
// With one, File still tells what was understood up to there. It keeps no reference to content.
func Read(name string, content []byte, options Options) (File, error) {
	return ReadReporting(name, content, options, func(float64) {})
}

// ReadReporting is Read, and tells progress what share of the work is done, from any goroutine.
func ReadReporting(name string, content []byte, options Options, progress func(done float64)) (File, error) {
	r := &reader{File: File{Format: formatOf(name, content), Understood: options}, name: name, options: options, progress: progress}
	err := errors.Join(CheckSize(int64(len(content))), options.Validate())
	if err == nil {
		err = map[Format]func([]byte) error{Delimited: r.delimited, Excel: r.workbook, Parquet: r.parquet, JSON: r.json}[r.Format](content)
	}
	if err == nil {
		return r.File, nil
	}
	problem, ok := errors.AsType[*Problem](err)
	if r.Table, r.Warnings = nil, nil; !ok {
		problem = problemf("%v", err)
	}
	return r.File, problem
}

// CheckSize refuses a file of more than MaxBytes, before it is read.
func CheckSize(bytes int64) error {
	if bytes > MaxBytes {
		return pastLimit("the file is larger than the limit of 2 GB")
	}
	return nil
}

func checkUnpacked(bytes uint64) error {
	if bytes > MaxUnpacked {
		return pastLimit("the file unpacks to more than the limit of 2 GB")
	}
	return nil
}

func checkShape(rows, columns int) error {
	switch {
	case columns > MaxColumns:
		return pastLimit("the file has more than the limit of %d columns", MaxColumns)
	case rows > MaxRows:
		return pastLimit("the file has more than the limit of 100 million rows")
	case rows*columns > MaxValues:
		return pastLimit("the file's rows times its columns are more than the limit of a billion values")
	}
	return nil
}

var startOfJSON = regexp.MustCompile(`^\x{FEFF}?\s*(\[\s*)?\{\s*"`)

func formatOf(name string, content []byte) Format {
	switch named := FormatOf(name); {
	case bytes.HasPrefix(content, []byte("PK\x03\x04")):
		return Excel
	case bytes.HasPrefix(content, []byte("PAR1\x15")):
		return Parquet
	case named != "":
		return named
	case startOfJSON.Match(content[:min(len(content), 1<<10)]):
		return JSON
	}
	return Delimited
}

// reader is one reading of a file.
type reader struct {
	File
	name     string
	options  Options
	progress func(done float64)
}

func (r *reader) warn(warning *Problem) {
	if warning != nil && len(r.Warnings) < maxWarnings {
		r.Warnings = append(r.Warnings, *warning)
	}
}

// eachColumn does the last part of the work, from the given share on, on all processors.
func (r *reader) eachColumn(columns int, from float64, do func(column int)) {
	var next, done atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), columns) {
		workers.Go(func() {
			for i := int(next.Add(1)); i <= columns; i = int(next.Add(1)) {
				do(i - 1)
				r.progress(from + (1-from)*float64(done.Add(1))/float64(columns))
			}
		})
	}
	workers.Wait()
}

// recoverDamage turns the panic with which a library meets some damaged files into a refusal.
func recoverDamage(format Format, err *error) {
	if cause := recover(); cause != nil {
		*err = damaged(format, cause)
	}
}

func damaged(format Format, cause any) *Problem {
	return problemf("the file is damaged, or is not %s (%.200v)", map[Format]string{Excel: "an xlsx workbook", Parquet: "Parquet"}[format], cause)
}
