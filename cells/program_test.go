package cells_test

import (
	"testing"

	"github.com/windownotebook/window-notebook/cells"
)

func TestReplacingAKeyOrPlacingItsNullsRaisesNoWarning(t *testing.T) {
	response := newRunner(t).Run(t.Context(), cells.Request{Language: cells.PySpark, Source: `
from pyspark.sql import SparkSession, Window, functions as F
df = SparkSession.builder.getOrCreate().createDataFrame([(1, 5), (1, -9), (1, 2), (1, None)], ["k", "v"])
df.withColumn("v", F.lead("v").over(Window.partitionBy("k").orderBy(F.desc_nulls_last("v")))).show()`})
	if len(response.Results) != 1 || len(response.Results[0].Warnings) > 0 {
		t.Errorf("got %+v", response)
	}
}
