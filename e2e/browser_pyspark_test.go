package e2e

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// The PySpark forms of the rank lesson's first three cells.
const (
	firstProgram   = "#pyspark-three-ranks"
	secondProgram  = "#pyspark-slowest-by-luck"
	scratchProgram = "#pyspark-tie-break"
	programInput   = `$("` + scratchProgram + ` textarea")`
)

func TestBrowserPySpark(t *testing.T) {
	browser, server := startBrowser(t), startTestCourse(t, "--shared", "--timeout", "10m")
	for name, test := range map[string]func(*tab){
		"switch":                languageSwitch,
		"run":                   runAProgram,
		"variables above":       variablesAbove,
		"error":                 sparkError,
		"explanation":           explainAProgram,
		"rewrite":               mendAProgram,
		"dialect":               dialectChoice,
		"show as PySpark":       showAsPySpark,
		"editor":                pythonEditor,
		"any text":              anyPythonIsRead,
		"suggested names exist": suggestedNamesExist,
		"accessibility":         programAccessibility,
	} {
		t.Run(name, func(t *testing.T) {
			p := newTab(t, browser, server.URL)
			p.open(rankLesson)
			p.switchTo("pyspark")
			test(p)
		})
	}
}

func (p *tab) switchTo(language string) {
	p.Helper()
	p.click(".languages [value=" + language + "]")
	p.await(`[...new Set($$(".cell").map((cell) => cell.dataset.language))]`, language)
}

func languageSwitch(p *tab) {
	p.sees(".languages [aria-pressed=true]", "PySpark")
	p.sees(firstProgram+leftTable+"td:nth-child(4)", "1|2|3|1|1|3")
	p.edit(scratchProgram, "print('draft')")
	p.switchTo("sql")
	p.settle(scratch, "fresh")
	p.edit(scratch, "SELECT 'draft'")
	p.switchTo("pyspark")

	// The server itself hides the other form, so no script has to run first.
	request, _ := http.NewRequestWithContext(p.Context(), http.MethodGet, p.origin+rankLesson, nil)
	request.Header.Set("Cookie", p.eval("document.cookie"))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		p.Fatal(err)
	}
	defer response.Body.Close()
	page, _ := io.ReadAll(response.Body)
	if hidden := regexp.MustCompile(`data-language="\w+" hidden`).FindAllString(string(page), -1); len(hidden) != 4 || strings.Contains(fmt.Sprint(hidden), "pyspark") {
		p.Errorf("the server hides %q", hidden)
	}

	p.do(chromedp.Reload())
	p.sees(".languages [aria-pressed=true]", "PySpark")
	p.check(programInput+".value", "print('draft')")
	p.check(scratchText, "SELECT 'draft'")
}

func runAProgram(p *tab) {
	p.run(scratchProgram, `products.select(F.sum("sales").over(Window.partitionBy()).alias("all")).limit(1).show()`)
	p.sees(scratchProgram+" td", "4500|4500")
	p.sees(scratchProgram+" .listing", "")
	p.reads(scratchProgram+" .advice", "On a cluster")
	p.click(scratchProgram + " .shown summary")
	p.reads(scratchProgram+" .listing", "|4500|")
	p.click(scratchProgram + " .translation summary")
	p.check(`$$("`+scratchProgram+` .translation .listing").filter((e) => /OVER/.test(e.textContent)).length`, "2")

	p.run(scratchProgram, "print('<b>', products.count())")
	p.sees(scratchProgram+" .printed .listing", "<b> 6")
	p.check(`$("`+scratchProgram+` .translation").open`, "true")

	p.run(scratchProgram, `products.select(F.udf(lambda name: name[::-1])("product").alias("back")).limit(1).show()`)
	p.sees(scratchProgram+" td", "enohP")
	p.check(`$$("`+scratchProgram+` [data-verdict=single]").length`, "1")
	p.reads(scratchProgram+" .fault", "DuckDB")
}

func variablesAbove(p *tab) {
	p.edit(secondProgram, "n = 41")
	p.settle(scratchProgram, "stale")
	p.reads(scratchProgram+" .staleness", "above")
	p.settle(firstProgram, "fresh")
	p.settle(scratch, "fresh")
	p.run(scratchProgram, "print(n + 1)")
	p.sees(scratchProgram+" .listing", "42")
}

func sparkError(p *tab) {
	p.run(scratchProgram, "print('before')\nproducts.select('slaes').show()")
	p.sees(scratchProgram+" .listing", "before")
	p.sees(scratchProgram+" .error-names code", "AnalysisException|UNRESOLVED_COLUMN.WITH_SUGGESTION")
	p.reads(scratchProgram+" .fault", "sales")
	p.reads(scratchProgram+" [data-action=locate]", "line 2")
	p.reads(scratchProgram+" .tok-fault", "slaes")
}

func explainAProgram(p *tab) {
	p.click(firstProgram + leftTable + valueAt(3, 6))
	p.explains("300 + 300 = 600")
	p.reads(firstProgram+" .written", `Window.partitionBy("category")`)
	p.sees(firstProgram+" .controls", "") // they rewrite SQL
	p.click(firstProgram + " [data-why=chart]")
	p.await(`$$("`+firstProgram+` .chart").length`, "1")
	p.reads(firstProgram+" [data-code=tie-order]", "orderBy")
	p.sees(secondProgram+" .steps button", "reading 6 rows|Windows 6 rows|filter 2 rows|Result 2 rows")
	p.press(secondProgram, `.steps [data-step="1"]`)
	p.check(`$$("`+secondProgram+` tbody tr").length`, "6")
}

func mendAProgram(p *tab) {
	const program = `by_sales = Window.partitionBy("category").orderBy("sales")
products.filter("category = 'Furniture'").select(F.last("sales").over(by_sales%s).alias("most")).show()`
	const frame, warning = ".rowsBetween(Window.unboundedPreceding, Window.unboundedFollowing)", scratchProgram + " [data-code=last-value-frame]"
	p.run(scratchProgram, fmt.Sprintf(program, ""))
	p.sees(warning+" .mended", `Window.partitionBy("category").orderBy("sales")`+frame)
	p.press(scratchProgram, "[data-code=last-value-frame] [data-action=rewrite]")
	p.check(programInput+".value", fmt.Sprintf(program, frame))
	p.sees(warning, "")
	p.sees(scratchProgram+leftTable+"td", "600|600|600")
}

func dialectChoice(p *tab) {
	p.switchTo("sql")
	p.run(scratch, "SELECT x FROM (VALUES (1), (NULL)) t(x) ORDER BY x")
	p.sees(scratch+leftTable+"td", "1|NULL")
	p.do(chromedp.SetValue(chromedp.CSS(scratch+" .dialect"), "spark"))
	p.settle(scratch, "fresh")
	p.sees(scratch+" td", "NULL|1|NULL|1")
	p.do(chromedp.Reload())
	p.await(`texts("`+scratch+` td")`, "NULL|1|NULL|1")
	p.press(scratch, "[data-action=reset]")
	p.check(`$("`+scratch+` .dialect").value`, "duckdb")
}

func showAsPySpark(p *tab) {
	p.switchTo("sql")
	want := p.eval(`texts("` + scratch + leftTable + `td")`)
	p.click(scratch + " .as-pyspark summary")
	p.await(`$$("`+scratch+` .as-pyspark figure").length`, "1")
	p.reads(scratch+" .as-pyspark", "partitionBy")
	translated := p.eval(`texts("` + scratch + ` .as-pyspark .listing")`)
	p.switchTo("pyspark")
	p.run(scratchProgram, translated)
	p.sees(scratchProgram+leftTable+"td", want)
}

func pythonEditor(p *tab) {
	p.edit(scratchProgram, "def f(x):  # it's (\n    return F.lag(r'a\\'', 1)")
	p.sees(scratchProgram+" :is(.tok-keyword, .tok-comment, .tok-string)", `def|# it's (|return|r'a\''`)
	p.edit(scratchProgram, "if True:")
	p.enter()
	p.typeKeys("1")
	p.withCtrl("/")
	p.check(programInput+".value", "if True:\n    # 1")

	for written, first := range map[string]string{
		"F.den":                      "dense_rank",
		"Window.unboundedF":          "unboundedFollowing",
		"w.rows":                     "rowsBetween",
		"Window.partitionBy('a').or": "orderBy",
		"(F.col('a') + 1).ov":        "over",
		"products.sales.des":         "desc",
		"(products\n  .filter('1 = 1')\n  .withC":   "withColumn",
		"products.groupBy('a').su":                  "sum",
		"prod":                                      "products",
		"products.select('cat":                      "category",
		"from pyspark.sql.functions import lag\nla": "lag",
	} {
		p.edit(scratchProgram, written)
		p.withCtrl(" ")
		p.await(`$$("`+scratchProgram+` [role=option] code")[0].textContent`, first)
	}

	p.edit(scratchProgram, "x = = 1\nprint(x)")
	p.await(`texts("`+scratchProgram+` .mistake .link")`, "Line 1")
}

// anyPythonIsRead gives the tokenizer and the suggestions seeded rubbish, with the caret everywhere.
func anyPythonIsRead(p *tab) {
	p.eval(`import($("script[src$='lesson.js']").src.replace("lesson.js", "python.js")).then((module) => window.python = module.python)`)
	p.await(`"python" in window`, "true")
	p.check(`(() => {
		const pieces = [...'(())[]{}...,:#"\'\\=😀𝒳 \n1', '"""', "F", "t", "a", "a = ", "t = a", "Window", "col", "constructor", "groupBy"];
		const tables = [{name: "t", code: "t", type: "table", columns: [{name: "a", code: '"a"', type: "INTEGER"}]}];
		let seed = 1;
		const random = (n) => (seed = seed * 48271 % 2147483647) % n;
		for (let round = 0; round < 1500; round++) {
			const source = Array.from({length: random(14)}, () => pieces[random(pieces.length)]).join("");
			const tokens = python.tokenize(source);
			if (tokens.some(({start, end}, i) => start >= end || start < (tokens[i - 1]?.end ?? 0))) return source;
			for (let caret = 0; caret <= source.length; caret++) {
				const offers = python.suggest({source, tokens, caret, asked: true, tables, functions: [], above: []});
				if (offers.some(({span}) => span.start > caret || span.end < caret)) return source;
			}
		}
		return "sound";
	})()`, "sound")
}

// suggestedNamesExist holds the editor's list to what the interpreter has.
func suggestedNamesExist(p *tab) {
	p.eval(`import($("script[src$='lesson.js']").src.replace("lesson.js", "python-words.js")).then(({members}) =>
		window.names = JSON.stringify(Object.entries(members).map(([type, list]) => [type, Object.keys(list)])))`)
	p.await(`"names" in window`, "true")
	p.run(scratchProgram, `
owners = {"functions": F, "Window": Window, "WindowSpec": w, "Column": F.col("x"), "DataFrame": products,
          "GroupedData": products.groupBy("category"), "SparkSession": spark}
def lacks(owner, name):
    return isinstance(getattr(owner, name, F.col("x")), type(F.col("x")))  # a Column takes any other name for a field
print([(kind, name) for kind, names in `+p.eval("names")+` for name in names if lacks(owners[kind], name)])`)
	p.sees(scratchProgram+" :is(.printed .listing, .fault)", "[]")
}

func programAccessibility(p *tab) {
	p.openWithAxe()
	p.click(firstProgram + " [data-why=open-chart]")
	p.explains("800 = 800")
	p.click(firstProgram + " .translation summary")
	p.click(firstProgram + " .shown summary")
	p.run(scratchProgram, "print('before')\nproducts.select(F.rank().over(Window.orderBy('sales'))).show()\nproducts.select('slaes')")
	p.audit()
}
