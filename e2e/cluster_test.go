package e2e

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/spark"
	"github.com/windownotebook/window-notebook/cells/spark/sparktest"
)

// clusterOrders has 1,200 rows in 40 shops. One shop is NULL, and the others' names and one column's need quoting.
const clusterOrders = `SELECT id, if(id % 40 = 0, NULL, concat('o\'\\', id % 40)) AS shop, id % 7 AS amount, 'x' AS ` + "`<b>``note`" + ` FROM range(0, 1200, 1, 4)`

// runningTotal is what sum(amount) OVER (PARTITION BY shop ORDER BY id) must give for a row of clusterOrders.
func runningTotal(id int) string {
	total := 0
	for ; id >= 0; id -= 40 {
		total += id % 7
	}
	return strconv.Itoa(total)
}

func totalsOf(database string) string {
	return "SELECT id, shop, amount,\n  sum(amount) OVER (PARTITION BY shop ORDER BY id) AS total\nFROM " + database + ".orders\nORDER BY id"
}

// newDatabase puts views in a database of the cluster's catalog until the test ends, and gives its name.
func newDatabase(t testing.TB, views map[string]string) string {
	t.Helper()
	client, err := spark.Connect(sparktest.Address(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	run := func(sql string) {
		if _, err := client.Query(context.WithoutCancel(t.Context()), sql); err != nil {
			t.Fatalf("%s: %v", sql, err)
		}
	}
	database := "shop_" + strings.ToLower(rand.Text()[:6])
	run("CREATE DATABASE " + database)
	t.Cleanup(func() { run("DROP DATABASE " + database + " CASCADE") })
	for name, query := range views {
		run("CREATE VIEW " + database + "." + name + " AS " + query)
	}
	return database
}

type fields = map[string]any

// clusterAPI is a server that has a cluster.
type clusterAPI struct {
	testing.TB
	url string
}

// post decodes the answer into what is given, and gives it as text too.
func (c clusterAPI) post(path string, body fields, into any) string {
	c.Helper()
	text, err := postJSON(c.Context(), c.url+path, body)
	if err == nil {
		err = json.Unmarshal([]byte(text), into)
	}
	if err != nil {
		c.Fatalf("%s: %v: %.500s", path, err, text)
	}
	return text
}

func (c clusterAPI) page(sql string, page fields) cells.Result {
	c.Helper()
	var response cells.Response
	text := c.post("/api/run", fields{"source": sql, "engine": "spark", "dialect": "spark", "page": page}, &response)
	if len(response.Results) != 1 || response.Results[0].Cluster == nil || response.Results[0].Verdict != cells.Single || response.Results[0].Native != nil {
		c.Fatalf("%s did not run on Spark alone: %.800s", sql, text)
	}
	return response.Results[0]
}

// checkTotals requires the rows of totalsOf that have these ids.
func checkTotals(t testing.TB, rows [][]*string, ids []int) {
	t.Helper()
	if len(rows) != len(ids) {
		t.Fatalf("got %d rows, want %d", len(rows), len(ids))
	}
	for i, id := range ids {
		if *rows[i][0] != strconv.Itoa(id) || *rows[i][3] != runningTotal(id) {
			t.Fatalf("row %d has the id %s and the total %s, want %d and %s", i, *rows[i][0], *rows[i][3], id, runningTotal(id))
		}
	}
}

func idsWhere(wanted func(id int) bool) (ids []int) {
	for id := range 1200 {
		if wanted(id) {
			ids = append(ids, id)
		}
	}
	return ids
}

func TestTablesThatStayOnTheCluster(t *testing.T) {
	database := newDatabase(t, map[string]string{
		"orders": clusterOrders, "large": "SELECT id, 1 AS k FROM range(100001)",
		"typed": "SELECT timestamp_ntz'2024-01-02 03:04:05' AS at, make_ym_interval(1, 2) AS span",
	})
	url := startServer(t, "--spark", sparktest.Address(t)).URL
	for _, c := range []struct {
		name string
		test func(clusterAPI, string)
	}{
		{"catalog", listTheCatalog}, {"pages", turnPagesOnTheCluster}, {"sample", bringASampleHome},
		{"refusals", refusalsOnTheCluster}, {"PySpark", programsOnTheCluster},
	} {
		t.Run(c.name, func(t *testing.T) { c.test(clusterAPI{t, url}, database) })
	}
	t.Run("command", func(t *testing.T) {
		got := shell(t, t.TempDir(), totalsOf(database), "run - --engine spark --dialect spark --format csv --spark "+sparktest.Address(t))
		if lines := strings.Count(got.stdout, "\n"); got.status != 0 || lines != 1001 || !strings.Contains(got.stderr, "only the first 1,000 rows") {
			t.Errorf("got the status %d, %d lines, and %q", got.status, lines, got.stderr)
		}
	})
}

func listTheCatalog(c clusterAPI, database string) {
	var top, tables, columns cells.Listing
	if text := c.post("/api/cluster/tables", fields{}, &top); !slices.ContainsFunc(top.Databases, func(name cells.ClusterName) bool { return name.String() == database }) {
		c.Errorf("the catalog lacks %s: %s", database, text)
	}
	if text := c.post("/api/cluster/tables", fields{"name": []string{database}}, &tables); !slices.ContainsFunc(tables.Tables, func(name cells.ClusterName) bool { return name.String() == database+".orders" }) {
		c.Errorf("the database lacks its table: %s", text)
	}
	text := c.post("/api/cluster/columns", fields{"name": []string{database, "orders"}}, &columns)
	if fmt.Sprint(columns.Columns) != "[{id bigint} {shop string} {amount bigint} {<b>`note string}]" {
		c.Errorf("the columns are %s", text)
	}
	if text := c.post("/api/cluster/columns", fields{"name": []string{database, "orders` WHERE `id` > 0 --"}}, &columns); !strings.Contains(text, "cannot be found") {
		c.Errorf("a name was read as SQL: %s", text)
	}
}

func turnPagesOnTheCluster(c clusterAPI, database string) {
	first := c.page(totalsOf(database)+" -- a comment", nil)
	checkTotals(c, first.Spark.Values, idsWhere(func(id int) bool { return id < 50 }))
	if !first.Cluster.More || first.Cluster.Count != nil || !strings.HasPrefix(first.Spark.Engine, "Spark 4") {
		c.Errorf("the first page comes from %s, with %+v", first.Spark.Engine, first.Cluster)
	}
	counted := c.page(totalsOf(database), fields{"offset": 50, "turn": true, "count": true})
	checkTotals(c, counted.Spark.Values, idsWhere(func(id int) bool { return 50 <= id && id < 100 }))
	last := c.page(totalsOf(database), fields{"offset": 1190})
	checkTotals(c, last.Spark.Values, idsWhere(func(id int) bool { return id >= 1190 }))
	if counted.Spark.RowCount != 1200 || last.Spark.RowCount != 1200 || last.Cluster.More {
		c.Errorf("the counts are %d and %d", counted.Spark.RowCount, last.Spark.RowCount)
	}
}

func bringASampleHome(c clusterAPI, database string) {
	// The WHERE leaves out the shops 1 and 10, which would follow NULL.
	sql := strings.Replace(totalsOf(database), "\nORDER BY", "\nWHERE orders.id % 40 NOT IN (1, 10) ORDER BY", 1)
	var made struct{ URL string }
	if text := c.post("/api/run", fields{"source": sql, "engine": "spark", "dialect": "spark", "sample": true}, &made); made.URL == "" {
		c.Fatal(text)
	}
	request, _ := http.NewRequestWithContext(c.Context(), http.MethodGet, c.url+"/api"+made.URL, nil)
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		c.Fatal(err)
	}
	defer answer.Body.Close()
	var book struct {
		Document struct{ Cells []struct{ Source string } } `json:"value"`
	}
	if text, _ := io.ReadAll(answer.Body); json.Unmarshal(text, &book) != nil || len(book.Document.Cells) != 2 || !strings.Contains(book.Document.Cells[0].Source, "This is a sample") {
		c.Fatalf("the notebook is %s", text)
	}
	file, err := postJSON(c.Context(), c.url+made.URL+"/cells/query", fields{"source": book.Document.Cells[1].Source, "dialect": "spark", "download": "csv"})
	if err != nil {
		c.Fatal(err)
	}
	var rows [][]*string
	for _, line := range strings.Split(strings.TrimSpace(file), "\n")[1:] {
		values := strings.Split(strings.TrimSpace(line), ",")
		rows = append(rows, []*string{&values[0], nil, nil, &values[len(values)-1]})
	}
	checkTotals(c, rows, idsWhere(func(id int) bool { return slices.Contains([]int{0, 11, 12}, id%40) }))
}

func refusalsOnTheCluster(c clusterAPI, database string) {
	for _, refusal := range []struct {
		body  fields
		words string
	}{
		{fields{"source": "SELECT count(*) OVER (PARTITION BY k) FROM " + database + ".large", "sample": true}, "has 100,001 rows, and a sample holds at most 100,000"},
		{fields{"source": "SELECT count(*) OVER () FROM " + database + ".orders", "sample": true}, "no PARTITION BY"},
		{fields{"source": totalsOf(database), "download": "csv"}, "stay on the cluster"},
		{fields{"source": totalsOf(database), "dialect": "duckdb"}, "choose the dialect Spark SQL"},
		{fields{"source": "CREATE TEMP VIEW v AS " + totalsOf(database)}, "CREATE runs here"},
		{fields{"source": "SELECT count(*) OVER (PARTITION BY array(amount)) FROM " + database + ".orders", "sample": true}, "picked by plain values"},
		{fields{"source": "SELECT missing FROM " + database + ".orders"}, "UNRESOLVED_COLUMN"},
		{fields{"source": "SELECT * FROM nowhere"}, "catalog has no such table either"},
	} {
		if refusal.body["engine"] = "spark"; refusal.body["dialect"] == nil {
			refusal.body["dialect"] = "spark"
		}
		if text := c.post("/api/run", refusal.body, new(any)); !strings.Contains(text, refusal.words) {
			c.Errorf("%v gave %.600s\nwithout %q", refusal.body, text, refusal.words)
		}
	}
}

func programsOnTheCluster(c clusterAPI, database string) {
	above := fmt.Sprintf("from pyspark.sql import functions as F, Window\norders = spark.table('%s.orders')\norders.createOrReplaceTempView('v')", database)
	run := func(source string) (response cells.Response, text string) {
		text = c.post("/api/run", fields{"language": "pyspark", "engine": "spark", "above": []string{above}, "source": source}, &response)
		return response, text
	}
	response, text := run(`orders.select("id", "shop", "amount", F.sum("amount").over(Window.partitionBy("shop").orderBy("id"))).orderBy("id").show(2)
few = spark.createDataFrame([(3,), (4,), (-1,)], "id long")
print(len(orders.collect()), orders.join(few, "id").count(), spark.sql("SELECT max(v.id) FROM v JOIN ` + database + `.large USING (id)").first()[0])`)
	if !strings.HasSuffix(response.Stdout, "only showing top 2 rows\n1200 2 1199\n") || len(response.Results) != 4 || response.Results[0].Cluster == nil {
		c.Fatalf("the program printed %q: %s", response.Stdout, text[max(0, len(text)-800):])
	}
	checkTotals(c, response.Results[0].Spark.Values, idsWhere(func(id int) bool { return id < 50 }))
	for source, words := range map[string]string{
		"t = spark.table('" + database + ".typed'); print(t.select('at').first().at, t.dtypes[1][1])": "2024-01-02 03:04:05 interval year to month",
		"spark.table('" + database + ".large').collect()":                                             "more than 10,000 rows",
		"spark.sql('CREATE TABLE copy AS SELECT * FROM v')":                                           "storing rows that come from a table of the cluster",
	} {
		if _, text := run(source); !strings.Contains(text, words) {
			c.Errorf("%s gave %.600s", source, text)
		}
	}
}
