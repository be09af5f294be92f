package pyspark

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/cells/pyspark/internal/query"
	"github.com/windownotebook/window-notebook/cells/pyspark/internal/value"
	py "github.com/windownotebook/window-notebook/cells/python"
	"github.com/windownotebook/window-notebook/cells/python/stdlib"
)

// The statements of spark.sql that are about the session, and that the engine does not have.
var (
	setCommand      = regexp.MustCompile(`(?i)^\s*SET\s+(spark\.[\w.]+)\s*=\s*([^;\s]+)[\s;]*$`)
	cacheCommand    = regexp.MustCompile(`(?i)^\s*(?:CACHE(?:\s+LAZY)?|UNCACHE|REFRESH)\s+TABLE\s+(\w+)[\s;]*$`)
	showCommand     = regexp.MustCompile(`(?i)^\s*SHOW\s+TABLES(?:\s+(?:LIKE\s+)?'([\w*|]*)')?[\s;]*$`)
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
	if match := showCommand.FindStringSubmatch(source); match != nil {
		return s.showTables(regexp.MustCompile("^(?:" + strings.ReplaceAll(strings.ToLower(cmp.Or(match[1], "*")), "*", ".*") + ")$"))
	}
	return nil
}

// tableNames lists the tables and then the temporary views, each by name.
func (s *Session) tableNames() (tables []string) {
	for _, entry := range s.env.Catalog.Entries() {
		if name := strings.ToLower(entry.Name); s.views[name] == nil {
			tables = append(tables, name)
		}
	}
	slices.Sort(tables)
	return append(tables, slices.Sorted(maps.Keys(s.views))...)
}

func (s *Session) listTables(object, []py.Value) py.Value {
	namedtuple := stdlib.Modules()["collections"].Attrs["namedtuple"]
	class := s.in.Call(namedtuple, "Table", "name catalog namespace description tableType isTemporary")
	return py.NewList(query.Map(s.tableNames(), func(name string) py.Value {
		if s.views[name] != nil {
			return s.in.Call(class, name, nil, &py.List{}, nil, "TEMPORARY", true)
		}
		return s.in.Call(class, name, "spark_catalog", py.NewList([]string{"default"}), nil, "MANAGED", false)
	}))
}

func (s *Session) showTables(pattern *regexp.Regexp) py.Value {
	var rows []py.Value
	for _, name := range s.tableNames() {
		if isTemporary := s.views[name] != nil; pattern.MatchString(name) {
			rows = append(rows, py.Tuple{pick(isTemporary, "", "default"), name, isTemporary})
		}
	}
	fields, columns := value.Create(s.in, rows, "namespace string not null, tableName string not null, isTemporary boolean not null", false)
	return &dataFrame{frame: s.env.Data("tables", fields, columns)}
}
