package pyspark

import (
	"cmp"
	"math"

	"github.com/windownotebook/window-notebook/cells/pyspark/internal/query"
	"github.com/windownotebook/window-notebook/cells/pyspark/internal/value"
	py "github.com/windownotebook/window-notebook/cells/python"
)

// What show prints unless it is told otherwise.
const (
	defaultRows   = 20
	defaultLength = 20
)

func defineActions() {
	take := func(s *Session, df *dataFrame, a []py.Value) py.Value {
		n := whole("num", a[0])
		s.env.Limit(df.frame, n) // for its error
		return s.collect(df.frame, n)
	}
	first := func(s *Session, df *dataFrame, _ []py.Value) py.Value {
		return append(s.collect(df.frame, 1).Items, nil)[0]
	}
	methods[*dataFrame]{
		"show(n=20, truncate=True, vertical=False)": func(s *Session, df *dataFrame, a []py.Value) py.Value {
			vertical, ok := a[2].(bool)
			if !ok {
				value.WrongType("NOT_BOOL", "vertical", "a bool", a[2], "")
			}
			length, ok := py.AsInt(a[1])
			if !ok {
				value.WrongType("NOT_BOOL", "truncate", "a bool", a[1], "")
			}
			s.show(df.frame, whole("n", a[0]), pick(a[1] == true, defaultLength, length), vertical)
			return nil
		},
		"printSchema(level=None)": func(s *Session, df *dataFrame, a []py.Value) py.Value {
			depth, _ := a[0].(int)
			s.in.Print(value.Tree(df.frame.Fields(), depth) + "\n")
			return nil
		},
		"explain(extended=None, mode=None)": func(s *Session, df *dataFrame, _ []py.Value) py.Value {
			const key = "spark.sql.shuffle.partitions"
			s.in.Print(s.env.Explain(df.frame, cmp.Or(s.conf[key], defaultSettings[key])) + "\n")
			return nil
		},
		"collect()": func(s *Session, df *dataFrame, _ []py.Value) py.Value { return s.collect(df.frame, math.MaxInt) },
		"toLocalIterator(prefetchPartitions=False)": func(s *Session, df *dataFrame, _ []py.Value) py.Value {
			return py.NewIterator("generator", s.in.Iter(s.collect(df.frame, math.MaxInt)))
		},
		"take(num)": take,
		"first()":   first,
		"head(n=None)": func(s *Session, df *dataFrame, a []py.Value) py.Value {
			return pick(a[0] == nil, first, take)(s, df, a)
		},
		"tail(num)": func(s *Session, df *dataFrame, a []py.Value) py.Value {
			n := whole("num", a[0])
			s.env.Limit(df.frame, n)
			rows := s.run(df.frame)
			return value.Rows(s.in, rows, df.frame.Fields(), max(rows.Len()-n, 0), rows.Len())
		},
		"count()": func(s *Session, df *dataFrame, _ []py.Value) py.Value { return s.totals(df.frame, query.CountAll())[0] },
		"isEmpty()": func(s *Session, df *dataFrame, _ []py.Value) py.Value {
			return s.totals(df.frame, query.CountAll())[0] == 0
		},
	}.addTo(dataFrameType)
}

func (s *Session) show(f *query.Frame, rows, length int, vertical bool) {
	if s.cell.Stdout != nil {
		s.in.Print(value.Show(s.runFirst(f, min(rows, math.MaxInt-1)+1), f.Fields(), rows, length, vertical))
	}
}

// collect gives the first rows.
func (s *Session) collect(f *query.Frame, most int) *py.List {
	rows := s.runFirst(f, most)
	return value.Rows(s.in, rows, f.Fields(), 0, min(most, rows.Len()))
}

// totals gives the values of some aggregates over all rows.
func (s *Session) totals(f *query.Frame, aggregates ...*query.Expr) py.Tuple {
	return s.collect(s.env.Group(f, nil, aggregates, ""), 1).Items[0].(*value.Row).Values
}
