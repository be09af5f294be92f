package duck

import (
	"encoding/json"
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine/diag"
)

// fault is an error as DuckDB reports it under errors_as_json.
type fault struct {
	Type     string `json:"exception_type"`
	Message  string `json:"exception_message"`
	Position string `json:"position"`
	Location string `json:"location"`
}

// class is what an exception type means to us.
type class struct {
	kind    diag.Kind
	code    string
	static  bool // it is found before the statement runs
	harmful bool // the database may not be sound afterwards
}

// classes lists the exception types that are more than a mistake found while running.
var classes = map[string]class{
	"parser":          {kind: diag.Invalid, static: true},
	"syntax":          {kind: diag.Invalid, static: true},
	"binder":          {kind: diag.Invalid, static: true},
	"catalog":         {kind: diag.Invalid, static: true},
	"permission":      {kind: diag.Invalid, code: cells.CodeFileAccess},
	"not implemented": {kind: diag.Unsupported},
	"out of memory":   {kind: diag.Limit, harmful: true},
	"internal":        {kind: diag.Unsupported, harmful: true},
	"fatal":           {kind: diag.Unsupported, harmful: true},
}

// prefixed matches the form that errors have when DuckDB is only preparing, or is out of memory.
var prefixed = regexp.MustCompile(`(?s)^([A-Za-z ]+) Error: (.*)`)

func parseFault(text string) fault {
	f := fault{Message: text}
	if match := prefixed.FindStringSubmatch(text); match != nil {
		f = fault{Type: match[1], Message: match[2]}
	}
	if detailed := (fault{}); json.Unmarshal([]byte(f.Message), &detailed) == nil {
		f = detailed
	}
	if f.Message == "std::bad_alloc" {
		f.Type = "Out of Memory"
	}
	return f
}

func (f fault) class() class {
	if known, ok := classes[strings.ToLower(f.Type)]; ok {
		return known
	}
	return class{kind: diag.Invalid}
}

// explain words the fault. DuckDB's own advice is replaced where it names settings that are locked.
func (f fault) explain(sql string) *diag.Error {
	class := f.class()
	err := &diag.Error{Kind: class.kind, Code: class.code, Message: strings.TrimSpace(f.Message), Span: f.span(sql)}
	switch {
	case class.code == cells.CodeFileAccess:
		err.Message = "A cell cannot read or write files, or load extensions."
		err.Hint = "To query a CSV file, give it a name: notebook run --table NAME=FILE."
	case class.kind == diag.Limit:
		err.Message = "DuckDB ran out of memory."
		err.Hint = "Ask for fewer rows, or raise the limit with --memory."
	case strings.HasPrefix(f.Message, "Max expression depth"):
		err.Kind, err.Message = diag.Limit, "The statement is nested too deeply for DuckDB."
		err.Hint = "Split it into steps with WITH."
	case strings.Contains(f.Message, "the configuration has been locked"):
		err.Message = "A cell cannot change DuckDB's settings."
	case strings.Contains(f.Message, "installing and loading"):
		err.Message, _, _ = strings.Cut(err.Message, "\n")
		err.Hint = "A cell cannot load extensions."
	case class.harmful:
		cause, _, _ := strings.Cut(err.Message, "\n") // a stack trace follows
		err.Message = "DuckDB failed inside: " + cause
	}
	return err
}

func (f fault) span(sql string) diag.Span {
	start, err := strconv.Atoi(f.Position)
	if err != nil || start < 0 || start > len(sql) {
		return diag.Span{}
	}
	var location [2]int // offset and length
	if json.Unmarshal([]byte(f.Location), &location) != nil || location[1] <= 0 {
		location[1] = max(strings.IndexAny(sql[start:]+" ", " \t\r\n(),"), 1)
	}
	end := min(start+location[1], len(sql))
	return diag.Span{Start: min(start, max(end-1, 0)), End: end}
}

// shifted moves an error's place from a statement into the source that holds it.
func shifted(err error, by int) error {
	e, ok := errors.AsType[*diag.Error](err)
	if !ok || e.Span == (diag.Span{}) {
		return err
	}
	moved := *e
	moved.Span = diag.Span{Start: e.Span.Start + by, End: e.Span.End + by}
	return &moved
}
