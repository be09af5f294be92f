package pyspark

import (
	"math"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/cells/pyspark/internal/query"
	"github.com/windownotebook/window-notebook/cells/pyspark/internal/value"
	py "github.com/windownotebook/window-notebook/cells/python"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

func defineStatistics() {
	steps{
		"describe(*cols)": func(s *Session, f *query.Frame, a []py.Value) *query.Frame {
			if columns := s.allNamed(a[0]); len(columns) > 0 {
				f = s.env.Select(f, columns)
			}
			return s.summary(f, strings.Fields("count mean stddev min max"))
		},
		"summary(*statistics)": func(s *Session, f *query.Frame, a []py.Value) *query.Frame {
			names := texts("statistics", spread(a[0]))
			return s.summary(f, pick(len(names) > 0, names, strings.Fields("count mean stddev min 25% 50% 75% max")))
		},
		"crosstab(col1, col2)": (*Session).crosstab,
	}.add()
	// paired takes NULL for zero, as Spark does here.
	paired := func(s *Session, df *dataFrame, function string, a []py.Value) py.Value {
		args := query.Map(s.numericColumns(df.frame, a[:2]), func(e *query.Expr) *query.Expr {
			return query.Call("coalesce", query.Cast(e, "DOUBLE"), s.lit(0.0))
		})
		return s.totals(df.frame, query.Call("coalesce", query.Call(function, args...), s.lit(pick(function == "corr", math.NaN(), 0))))[0]
	}
	methods[*dataFrame]{
		"approxQuantile(col, probabilities, relativeError)": (*Session).approxQuantile,
		"corr(col1, col2, method=None)": func(s *Session, df *dataFrame, a []py.Value) py.Value {
			if a[2] != nil && a[2] != "pearson" {
				value.Raise(value.ValueError.Errorf("VALUE_NOT_PEARSON", "Value for `method` only supports the 'pearson', got '%s'.", s.in.Str(a[2])))
			}
			return paired(s, df, "corr", a)
		},
		"cov(col1, col2)": func(s *Session, df *dataFrame, a []py.Value) py.Value { return paired(s, df, "covar_samp", a) },
	}.addTo(dataFrameType)
}

// crosstab counts the pairs of two columns' values, as text.
func (s *Session) crosstab(f *query.Frame, a []py.Value) *query.Frame {
	label := func(name py.Value) *query.Expr {
		return query.Call("coalesce", query.Cast(s.named(name), "STRING"), s.lit("null"))
	}
	pairs := s.env.Select(f, []*query.Expr{label(a[0]).As("down"), query.Call("replace", label(a[1]), s.lit("`")).As("across")})
	across := s.pivot(&grouped{frame: pairs, keys: []*query.Expr{pairs.Refs()[0].As(text("col1", a[0]) + "_" + text("col2", a[1]))}}, []py.Value{"across", nil})
	return s.fillna(s.group(across.(*grouped), []*query.Expr{query.CountAll()}), []py.Value{0, nil})
}

// summary has a row of text for each statistic, and a column for each of f's numbers and strings.
func (s *Session) summary(f *query.Frame, statistics []string) *query.Frame {
	var rows []*query.Expr
	for _, statistic := range statistics {
		cells := []*query.Expr{s.lit(statistic).As("summary")}
		for _, c := range f.Columns {
			if c.Type.IsNumeric() || c.Type.Kind == table.Varchar {
				cells = append(cells, query.Cast(s.statistic(statistic, c), "STRING").As(c.Name))
			}
		}
		rows = append(rows, query.Call("struct", cells...))
	}
	totals := s.env.Group(f, nil, []*query.Expr{query.Call("array", rows...).As("statistics")}, "")
	exploded := s.env.Select(totals, []*query.Expr{query.Call("explode", totals.Refs()[0]).As("statistic")})
	return s.env.Select(exploded, []*query.Expr{s.env.Named("statistic.*")})
}

func (s *Session) statistic(name string, c *query.Column) *query.Expr {
	const hundred = 100
	number := pick(c.Type.IsNumeric(), c.Ref(), query.Template("try_cast", "TRY_CAST(§ AS DOUBLE)", c.Ref()))
	switch name = strings.ToLower(name); name {
	case "count", "min", "max", "approx_count_distinct":
		return query.Call(name, c.Ref())
	case "count_distinct":
		return query.Template("count", "count(DISTINCT §)", c.Ref())
	case "mean", "stddev":
		return query.Call(name, number)
	}
	percent, err := strconv.ParseFloat(strings.TrimSuffix(name, "%"), 64)
	if err != nil || !strings.HasSuffix(name, "%") {
		s.fail(spark.IllegalArgument.Errorf("UNRECOGNIZED_STATISTIC", "The statistic '%s' is not recognized.", name).Hintf("Write count, mean, stddev, min, max or a percentage such as 75%%."))
	}
	return query.Call("percentile_approx", number, s.lit(percent/hundred))
}

// approxQuantile gives exact quantiles, which lie within any error that is asked for.
func (s *Session) approxQuantile(df *dataFrame, a []py.Value) py.Value {
	probabilities, ok := py.AsSequence(a[1])
	if !ok {
		value.WrongType("NOT_LIST_OR_TUPLE", "probabilities", "a list or tuple", a[1], "")
	}
	if py.ToFloat(a[2]) < 0 {
		value.Raise(value.ValueError.Errorf("NEGATIVE_VALUE", "Value for `relativeError` must be greater than or equal to 0, got '%s'.", s.in.Str(a[2])))
	}
	all := &py.List{}
	for _, e := range s.numericColumns(df.frame, oneOrMany(a[0])) {
		numbers := s.env.Select(df.frame, []*query.Expr{query.Cast(e, "DOUBLE")})
		sorted := s.run(s.env.Sort(s.env.Filter(numbers, isPresent(numbers.Columns[0])), numbers.Refs(), false)).Columns[0].Floats()
		quantiles := &py.List{}
		for _, p := range query.Map(probabilities, py.ToFloat) {
			if !(p >= 0 && p <= 1) {
				value.Raise(value.TypeError.Errorf("NOT_LIST_OF_FLOAT_OR_INT", "Argument `probabilities` should be a list of numbers from 0 to 1."))
			}
			if len(sorted) > 0 {
				quantiles.Items = append(quantiles.Items, sorted[max(int(math.Ceil(p*float64(len(sorted)))), 1)-1])
			}
		}
		all.Items = append(all.Items, quantiles)
	}
	if _, isOne := a[0].(string); isOne {
		return all.Items[0]
	}
	return all
}
