package cells_test

import (
	"strings"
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

func TestDuckDBChecksALongChain(t *testing.T) {
	result := only(t, newRunner(t), cells.Request{Language: cells.PySpark, Source: `df = spark.range(2)
for i in range(200):
    df = df.withColumn("id", df.id + i)
df.show()`})
	if got := values(result.Native); result.Verdict != cells.Same || !strings.Contains(got, "19901") {
		t.Errorf("%s: %s", result.Verdict, got)
	}
}
