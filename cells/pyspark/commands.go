package pyspark

import (
	"regexp"

	"github.com/windownotebook/window-notebook/cells/pyspark/internal/query"
	"github.com/windownotebook/window-notebook/cells/pyspark/internal/value"
	py "github.com/windownotebook/window-notebook/cells/python"
)

// The statements of spark.sql that are about the session, and that the engine does not have.
var (
	setCommand      = regexp.MustCompile(`(?i)^\s*SET\s+(spark\.[\w.]+)\s*=\s*([^;\s]+)[\s;]*$`)
	cacheCommand    = regexp.MustCompile(`(?i)^\s*(?:CACHE(?:\s+LAZY)?|UNCACHE|REFRESH)\s+TABLE\s+(\w+)[\s;]*$`)
	describeCommand = regexp.MustCompile(`(?i)^\s*DESC(?:RIBE)?\s+(?:TABLE\s+)?(\w+)[\s;]*$`)
)

// command runs one of them, or gives nil.
func (s *Session) command(source string) py.Value {
	if match := setCommand.FindStringSubmatch(source); match != nil {
		s.setWhileRunning(match[1], match[2])
		return done
	}
	if match := cacheCommand.FindStringSubmatch(source); match != nil {
		s.env.Table(match[1])
		return done
	}
	if match := describeCommand.FindStringSubmatch(source); match != nil {
		rows := query.Map(s.env.Table(match[1]).Columns, func(c *query.Column) py.Value { return py.Tuple{c.Name, c.Type.String(), nil} })
		fields, columns := value.Create(s.in, rows, "col_name string not null, data_type string not null, comment string", false)
		return &dataFrame{frame: s.env.Data("described", fields, columns)}
	}
	return nil
}
