package spark

import (
	"errors"
	"fmt"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
)

// Class is the Python class of one of Spark's errors.
type Class string

// The classes.
const (
	Analysis        Class = "AnalysisException"
	Parse           Class = "ParseException"
	Arithmetic      Class = "ArithmeticException"
	NumberFormat    Class = "NumberFormatException"
	DateTime        Class = "DateTimeException"
	ArrayIndex      Class = "ArrayIndexOutOfBoundsException"
	IllegalArgument Class = "IllegalArgumentException"
	Upgrade         Class = "SparkUpgradeException"
	Runtime         Class = "SparkRuntimeException"
)

// Errorf makes an error of the class, with no place. Its Code is Spark's condition, which also
// starts the message unless it is a legacy one. The hint is the place for a plain explanation.
func (c Class) Errorf(condition, format string, args ...any) *diag.Error {
	message := fmt.Sprintf(format, args...)
	if condition != "" && !strings.HasPrefix(condition, "_LEGACY") {
		message = "[" + condition + "] " + message
	}
	return &diag.Error{Kind: diag.Invalid, Class: string(c), Code: condition, Message: message}
}

type condition struct {
	class      Class
	name, lead string // lead is how Spark's message begins, where its condition says nothing
}

// conditions gives Spark's name for each fault that both dialects know.
var conditions = map[string]condition{
	"syntax":                {Parse, "PARSE_SYNTAX_ERROR", ""},
	"unknown-column":        {Analysis, "UNRESOLVED_COLUMN.WITH_SUGGESTION", ""},
	"ambiguous-column":      {Analysis, "AMBIGUOUS_REFERENCE", ""},
	"unknown-table":         {Analysis, "TABLE_OR_VIEW_NOT_FOUND", ""},
	"unknown-window":        {Analysis, "MISSING_WINDOW_SPECIFICATION", ""},
	"unknown-using":         {Analysis, "UNRESOLVED_USING_COLUMN_FOR_JOIN", ""},
	"name-taken":            {Analysis, "TABLE_OR_VIEW_ALREADY_EXISTS", ""},
	"column-count":          {Analysis, "NUM_COLUMNS_MISMATCH", ""},
	"place-ORDER BY":        {Analysis, "ORDER_BY_POS_OUT_OF_RANGE", ""},
	"place-GROUP BY":        {Analysis, "GROUP_BY_POS_OUT_OF_RANGE", ""},
	"ungrouped-column":      {Analysis, "MISSING_AGGREGATION", ""},
	"missing-group-by":      {Analysis, "MISSING_GROUP_BY", ""},
	"nested-aggregate":      {Analysis, "NESTED_AGGREGATE_FUNCTION", ""},
	"aggregate-in-where":    {Analysis, "INVALID_WHERE_CONDITION", ""},
	"aggregate-in-group-by": {Analysis, "GROUP_BY_AGGREGATE", ""},
	"window-in-group-by":    {Analysis, "UNSUPPORTED_EXPR_FOR_OPERATOR", ""},
	"window-in-join":        {Analysis, "UNSUPPORTED_EXPR_FOR_OPERATOR", ""},
	"window-in-where":       {Analysis, "_LEGACY_ERROR_TEMP_1034", "It is not allowed to use window functions inside WHERE clause."},
	"window-in-having":      {Analysis, "_LEGACY_ERROR_TEMP_1034", "It is not allowed to use window functions inside HAVING clause."},
	"window-in-aggregate":   {Analysis, "_LEGACY_ERROR_TEMP_1031", "It is not allowed to use a window function inside an aggregate function. Please use the inner window function in a sub-query."},
	"repeated-parameter":    {Analysis, "INVALID_LAMBDA_FUNCTION_CALL.DUPLICATE_ARG_NAMES", ""},
	"trailing-comma":        {Analysis, "TRAILING_COMMA_IN_SELECT", ""},
	"unknown-function":      {Analysis, "UNRESOLVED_ROUTINE", ""},
	"subquery-columns":      {Analysis, "INVALID_SUBQUERY_EXPRESSION.SCALAR_SUBQUERY_RETURN_MORE_THAN_ONE_OUTPUT_COLUMN", ""},
	"subquery-rows":         {Runtime, "SCALAR_SUBQUERY_TOO_MANY_ROWS", ""},
	"overflow":              {Arithmetic, "ARITHMETIC_OVERFLOW", ""},
	"division-by-zero":      {Arithmetic, "DIVIDE_BY_ZERO", ""},
	"conversion":            {NumberFormat, "CAST_INVALID_INPUT", ""},
}

// filterAfterwards stands in for hints that speak of QUALIFY, which Spark lacks.
const filterAfterwards = "Give the window a column of its own first, with withColumn or in a subquery, and filter on that column."

const groupOrWindow = "In PySpark, groupBy(…).agg(…) gives a row for each group, and .over(Window.partitionBy(…)) after the aggregate keeps every row."

// Reword gives a fault that both dialects know its class and condition in Spark. Other errors pass through.
func (s Session) Reword(err error, otherwise Class) error {
	e, ok := errors.AsType[*diag.Error](err)
	if !ok || e.Kind != diag.Invalid || e.Class != "" {
		return err
	}
	if e.Code == "overflow" && s.Legacy {
		return diag.Unsupportedf(e.Span, "numbers that wrap around, as Spark's do with ANSI mode off")
	}
	known, isKnown := conditions[e.Code]
	if otherwise == Parse && !isKnown {
		known = conditions["syntax"]
	} else if !isKnown {
		known.class = otherwise
	}
	if e.Code == "overflow" && (strings.Contains(e.Message, "TINYINT") || strings.Contains(e.Message, "SMALLINT")) {
		known.name = "BINARY_" + known.name
	}
	reworded := known.class.Errorf(known.name, "%s", strings.Replace(e.Message, "DuckDB's SQL has no", "Spark SQL has no", 1))
	if reworded.Span, reworded.Hint = e.Span, e.Hint; strings.Contains(e.Hint, "QUALIFY") {
		reworded.Hint = filterAfterwards
	} else if strings.Contains(e.Hint, "DuckDB") || strings.Contains(e.Hint, "arg_min") {
		reworded.Hint = ""
	}
	if e.Code == "missing-group-by" || e.Code == "ungrouped-column" {
		reworded.Hint = strings.TrimSpace(reworded.Hint + " " + groupOrWindow)
	}
	if known.lead != "" {
		reworded.Message, reworded.Hint = known.lead, e.Message+" "+reworded.Hint
	}
	return reworded
}
