package value

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	py "github.com/windownotebook/window-notebook/cells/python"
	"github.com/windownotebook/window-notebook/cells/python/stdlib"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// SQL writes a Python value as the literal that lit makes of it.
func SQL(in *py.Interp, v py.Value) string {
	switch v := v.(type) {
	case nil:
		return "NULL"
	case bool:
		return strings.ToUpper(strconv.FormatBool(v))
	case int:
		return strconv.Itoa(v)
	case *big.Int:
		py.Refuse("a whole number of more than 64 bits in a column")
	case float64:
		if math.IsInf(v, 0) || math.IsNaN(v) {
			return "CAST('" + spark.FloatText(v, 64) + "' AS DOUBLE)"
		}
		return spark.FloatText(v, 64) + "D"
	case string:
		if strings.Contains(v, "\x00") {
			py.Refuse("text with a NUL in it")
		}
		return syntax.Spark.Text(v)
	case stdlib.Decimal:
		return v.D.Text('f') + "BD"
	case stdlib.Date:
		return "DATE '" + v.T.Format(time.DateOnly) + "'"
	case stdlib.DateTime:
		return "TIMESTAMP '" + v.Instant().UTC().Format(time.DateTime+".999999") + "'"
	case stdlib.TimeDelta:
		micros, sign := int64(v.Days)*table.MicrosPerDay+int64(v.Micros), ""
		if micros < 0 {
			micros, sign = -micros, "-"
		}
		return fmt.Sprintf("INTERVAL '%s%d %s' DAY TO SECOND", sign, micros/table.MicrosPerDay, time.UnixMicro(micros).UTC().Format(time.TimeOnly+".999999"))
	}
	if list, ok := v.(*py.List); ok {
		in.Descend()
		defer in.Ascend()
		in.SpendItems(len(list.Items))
		return "array(" + strings.Join(mapped(list.Items, func(item py.Value) string { return SQL(in, item) }), ", ") + ")"
	}
	Raise(spark.Runtime.Errorf("UNSUPPORTED_FEATURE.LITERAL_TYPE", "The feature is not supported: Literal for a value of the type %s.", py.TypeName(v)).
		Hintf("A constant is a number, a string, a date or a list of those."))
	return ""
}
