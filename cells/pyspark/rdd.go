package pyspark

import (
	"io"
	"math"

	"github.com/windownotebook/window-notebook/cells/pyspark/internal/query"
	"github.com/windownotebook/window-notebook/cells/pyspark/internal/value"
	py "github.com/windownotebook/window-notebook/cells/python"
)

// rdd is an RDD, as far as programs use one to make a DataFrame or to read one. It computes its items at each action.
type rdd struct {
	items func() []py.Value
	frame *query.Frame // whose partitions it has, if any
}

var rddType = &py.Type{Name: "RDD", Module: "pyspark.core.rdd", Lacks: "*"}

func (*rdd) Type() *py.Type { return rddType }

// broadcast is a Broadcast.
type broadcast struct{ value py.Value }

var broadcastType = &py.Type{Name: "Broadcast", Module: "pyspark.core.broadcast", Lacks: "*"}

func (*broadcast) Type() *py.Type { return broadcastType }

func (b *broadcast) Attr(_ *py.Interp, name string) (py.Value, bool) { return b.value, name == "value" }

func (s *Session) rowsOf(f *query.Frame) *rdd {
	return &rdd{frame: f, items: func() []py.Value { return s.collect(f, math.MaxInt).Items }}
}

// derived is an RDD with some items in place of each item of r.
func (s *Session) derived(r *rdd, each func(item py.Value, index int) []py.Value) *rdd {
	return &rdd{frame: r.frame, items: func() (all []py.Value) {
		s.in.Descend()
		items := r.items()
		s.in.Ascend()
		failure := s.in.Catch(py.ExceptionType, func() {
			defer s.asWorker()()
			for i, item := range items {
				more := each(item, i)
				s.in.SpendItems(len(more))
				all = append(all, more...)
			}
		})
		if failure != nil {
			value.Raise(value.Py4JJavaError.Errorf("", "The job was aborted. A function of the RDD failed with %s", s.in.Repr(failure)).Hintf("It is called for every item."))
		}
		return all
	}}
}

// asWorker lasts until the function that it gives is called. What a worker prints goes to its log in Spark, and not to the program's output.
func (s *Session) asWorker() (done func()) {
	s.udfs.running = true
	s.in.SetStdout(io.Discard)
	return func() {
		s.in.SetStdout(s.stdout())
		s.udfs.running = false
	}
}

// fromRDD is createDataFrame of an RDD. Spark takes the types from its first rows and checks the rest lazily, so only rows that agree are taken.
func (s *Session) fromRDD(r *rdd, schema py.Value) (df py.Value) {
	rows := &py.List{Items: r.items()}
	if failure := s.in.Catch(py.ExceptionType, func() { df = s.createDataFrame(nil, []py.Value{rows, schema, nil, true}) }); failure != nil {
		py.Refuse("a DataFrame from this RDD (%s)", s.in.Str(failure))
	}
	return df
}

func defineRDD() {
	methods[object]{
		"parallelize(c, numSlices=None)": func(s *Session, _ object, a []py.Value) py.Value {
			items := s.in.Collect(a[0])
			return &rdd{items: func() []py.Value { return s.in.Collect(py.Tuple(items)) }}
		},
		"broadcast(value)": func(_ *Session, _ object, a []py.Value) py.Value { return &broadcast{a[0]} },
	}.addTo(contextType)
	methods[*dataFrame]{
		"toJSON()": func(s *Session, df *dataFrame, _ []py.Value) py.Value {
			texts := s.env.Select(df.frame, []*query.Expr{query.Call("to_json", query.Call("struct", df.frame.Refs()...)).As("json")})
			return s.derived(s.rowsOf(texts), func(row py.Value, _ int) []py.Value { return row.(*value.Row).Values })
		},
	}.addTo(dataFrameType)
	methods[*broadcast]{"unpersist(blocking=False)": nothing[*broadcast]}.addTo(broadcastType)
	all := methods[*rdd]{
		"collect()":                        func(_ *Session, r *rdd, _ []py.Value) py.Value { return &py.List{Items: r.items()} },
		"count()":                          func(_ *Session, r *rdd, _ []py.Value) py.Value { return len(r.items()) },
		"isEmpty()":                        func(_ *Session, r *rdd, _ []py.Value) py.Value { return len(r.items()) == 0 },
		"collectAsMap()":                   func(s *Session, r *rdd, _ []py.Value) py.Value { return (&py.Dict{}).Update(s.in, py.Tuple(r.items())) },
		"cache|persist(storageLevel=None)": func(_ *Session, r *rdd, _ []py.Value) py.Value { return r },
		"toDF(schema=None)":                func(s *Session, r *rdd, a []py.Value) py.Value { return s.fromRDD(r, a[0]) },
		"take(num)": func(s *Session, r *rdd, a []py.Value) py.Value {
			return s.in.Item(&py.List{Items: r.items()}, py.Slice{Stop: max(whole("num", a[0]), 0)})
		},
		"sum()": func(s *Session, r *rdd, _ []py.Value) py.Value {
			return s.in.Call(py.Builtins()["sum"], py.Tuple(r.items()))
		},
		"getNumPartitions()": func(_ *Session, r *rdd, _ []py.Value) py.Value {
			if r.frame != nil {
				if n, known := r.frame.Partitions(); known {
					return n
				}
			}
			return py.Refuse("getNumPartitions here; it is known straight after repartition(n)")
		},
		"first()": func(_ *Session, r *rdd, _ []py.Value) py.Value {
			items := r.items()
			if len(items) == 0 {
				py.Raise(py.ValueError, "RDD is empty")
			}
			return items[0]
		},
	}
	for declaration, each := range map[string]func(in *py.Interp, a []py.Value, item py.Value, index int) []py.Value{
		"map(f)": func(in *py.Interp, a []py.Value, item py.Value, _ int) []py.Value {
			return []py.Value{in.Call(a[0], item)}
		},
		"flatMap(f)": func(in *py.Interp, a []py.Value, item py.Value, _ int) []py.Value {
			return in.Collect(in.Call(a[0], item))
		},
		"filter(f)": func(in *py.Interp, a []py.Value, item py.Value, _ int) []py.Value {
			return pick(in.Truth(in.Call(a[0], item)), []py.Value{item}, nil)
		},
		"zipWithIndex()": func(_ *py.Interp, _ []py.Value, item py.Value, index int) []py.Value {
			return []py.Value{py.Tuple{item, index}}
		},
	} {
		all[declaration] = func(s *Session, r *rdd, a []py.Value) py.Value {
			return s.derived(r, func(item py.Value, index int) []py.Value { return each(s.in, a, item, index) })
		}
	}
	all.addTo(rddType)
	definePairs()
}
