package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const (
	scratchInput = `$("` + scratch + ` textarea")`
	options      = scratch + " [role=option] code"
)

func TestEditor(t *testing.T) {
	browser, server := startBrowser(t), startTestCourse(t, "--shared")
	for name, test := range map[string]func(*tab){
		"indent and comment":  indentAndComment,
		"replace":             replaceASpan,
		"brackets":            bracketsMatch,
		"input method":        inputMethod,
		"what is suggested":   whatIsSuggested,
		"taking a suggestion": takingASuggestion,
		"any text":            anyTextIsRead,
		"by touch":            suggestionByTouch,
		"mistakes":            mistakesWhileTyping,
		"late and no answers": lateAndNoAnswers,
		"tables":              tablesOfACell,
	} {
		t.Run(name, func(t *testing.T) {
			p := newTab(t, browser, server.URL)
			p.open(rankLesson)
			test(p)
		})
	}
}

// write replaces the scratch cell's text. A ‸ in it is the caret, and two enclose the selection.
func (p *tab) write(marked string) {
	p.Helper()
	p.edit(scratch, strings.ReplaceAll(marked, "‸", ""))
	p.eval(fmt.Sprintf(`((parts) => parts.length > 1 &&
		%s.setSelectionRange(parts[0].length, parts.slice(0, -1).join("").length))(%s.split("‸"))`, scratchInput, quote(marked)))
}

// wrote requires the scratch cell's text and selection, marked as for write.
func (p *tab) wrote(marked string) {
	p.Helper()
	p.check(`(({value, selectionStart: a, selectionEnd: b}) =>
		value.slice(0, a) + "‸" + (a < b ? value.slice(a, b) + "‸" : "") + value.slice(b))(`+scratchInput+`)`, marked)
}

func (p *tab) typeKeys(keys string) {
	p.Helper()
	p.do(chromedp.KeyEvent(keys))
}

// withCtrl presses a key as a shortcut, which types no character.
func (p *tab) withCtrl(key string) {
	p.Helper()
	known := kb.Keys[[]rune(key)[0]]
	p.keyDown(input.DispatchKeyEventParams{Modifiers: 2, Key: known.Key, Code: known.Code, WindowsVirtualKeyCode: known.Windows})
}

// enter presses Enter as a keyboard does. typeKeys sends its line break even if the page has refused the key.
func (p *tab) enter() {
	p.Helper()
	p.keyDown(input.DispatchKeyEventParams{Key: "Enter", Code: "Enter", Text: "\r", WindowsVirtualKeyCode: 13})
}

func (p *tab) keyDown(params input.DispatchKeyEventParams) {
	p.Helper()
	params.Type = "keyDown"
	if _, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, params); err != nil {
		p.Fatal(err)
	}
}

func indentAndComment(p *tab) {
	for _, c := range []struct{ before, key, after string }{
		{"a‸b", "]", "  a‸b"},
		{"‸a\n\nb\n‸c", "]", "‸  a\n\n  b\n‸c"},
		{"   ‸a\n\tb\n c‸", "[", " ‸a\nb\nc‸"},
		{"‸\nx", "/", "-- ‸\nx"},
		{"  a‸😀\n    -- b‸", "/", "  -- a‸😀\n  --   -- b‸"},
		{"‸  -- a\n\n--b‸", "/", "‸  a\n\nb‸"},
	} {
		p.write(c.before)
		p.withCtrl(c.key)
		p.wrote(c.after)
		p.withCtrl("z")
		p.check(scratchText, strings.ReplaceAll(c.before, "‸", ""))
	}
	for before, after := range map[string]string{
		"  a,‸":             "  a,\n  ‸",
		"\tOVER ( -- why‸":  "\tOVER ( -- why\n\t  ‸",
		"SELECT‸":           "SELECT\n  ‸",
		"  'one‸two'":       "  'one\n‸two'",
		"SELECT '(' AS x ‸": "SELECT '(' AS x \n‸",
	} {
		p.write(before)
		p.enter()
		p.wrote(after)
	}
	p.reads(scratch+" .keys", "/ comments")
}

// replaceASpan holds Editor.replace, called from a button, to plain string splicing.
func replaceASpan(p *tab) {
	p.eval(`import($("script[src$='lesson.js']").src.replace("lesson.js", "editor.js")).then(async ({Editor}) => {
		const {sql} = await import($("script[src$='lesson.js']").src.replace("lesson.js", "sql.js"));
		const box = $(".editor").cloneNode(true);
		$("main").append(box);
		window.edits = 0;
		window.editor = new Editor(box, {language: sql, onEdit: () => edits++});
	})`)
	p.await(`"editor" in window`, "true")
	p.check(`(() => {
		const pieces = ["\n", "\n", "\n\n", "  ", "\t", "<b>", "&amp;", "é", "x", "'", "/*", "\u00a0"];
		let seed = 1;
		const random = (n) => (seed = seed * 48271 % 2147483647) % n;
		const button = $("[data-action=run]");
		button.focus();
		const top = scrollY;
		for (let i = 0; i < 120; i++) {
			const before = editor.text, count = edits;
			const [start, end] = [0, 1].map(() => [0, before.length, random(before.length + 1)][random(3)]).sort((a, b) => a - b);
			const text = Array.from({length: random(2) ? random(4) : 40}, () => pieces[random(pieces.length)]).join("");
			const after = before.slice(0, start) + text + before.slice(end);
			editor.replace({start, end}, text);
			const drawn = [...editor.input.previousElementSibling.children].map((line) => line.textContent).join("\n");
			if (editor.text !== after || drawn !== after) return JSON.stringify([before, start, end, text, editor.text, drawn]);
			if (edits !== count + (after !== before) || document.activeElement !== button || scrollY !== top) return "a side effect";
			if (after === before || random(2)) continue;
			document.execCommand("undo");
			if (editor.text !== before) return JSON.stringify(["undone", before, start, end, text, editor.text]);
			button.focus({preventScroll: true});
			scrollTo(0, top);
		}
		return "in step";
	})()`, "in step")
}

func bracketsMatch(p *tab) {
	p.write("f(a, ')',\n g(b))‸ (")
	p.await(`$$("`+scratch+` .tok-bracket").map((e) => e.previousSibling.textContent + e.textContent)`, "f(,))")
	p.typeKeys(kb.End)
	p.await(`$$(".tok-bracket").length`, "0")
}

// compose has an input method hold some ASCII text, not yet confirmed.
func (p *tab) compose(text string) {
	p.Helper()
	params := input.ImeSetCompositionParams{Text: text, SelectionStart: int64(len(text)), SelectionEnd: int64(len(text))}
	if _, err := chromedp.Call(p.ctx, input.ImeSetComposition, params); err != nil {
		p.Fatal(err)
	}
}

// suggestionByTouch types as a phone's keyboard does, by composing each word.
func suggestionByTouch(p *tab) {
	p.do(chromedp.EmulateViewport(390, 500))
	if _, err := chromedp.Call(p.ctx, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true}); err != nil {
		p.Fatal(err)
	}
	p.write("SELECT product, product, product, ‸ FROM products")
	p.compose("categ")
	p.await(`texts("`+options+`")`, "category")
	p.check(`((r) => r.left >= 0 && r.top >= 0 && r.right <= innerWidth && r.bottom <= innerHeight)($(":popover-open").getBoundingClientRect())`, "true")
	p.click(scratch + " [role=option]")
	p.wrote("SELECT product, product, product, category‸ FROM products")
}

// anyTextIsRead fuzzes the tokenizer and the suggestions, whose spans must lie around the caret.
func anyTextIsRead(p *tab) {
	p.eval(`import($("script[src$='lesson.js']").src.replace("lesson.js", "sql.js")).then((module) => window.sql = module.sql)`)
	p.await(`"sql" in window`, "true")
	p.check(`(() => {
		const pieces = [...'((()),,.;*"😀→ \n', "'", "--", "$$", "t", "c", "1", "𝒳", ..."with as select from join over window rows".split(" ").map((w) => " " + w + " ")];
		const tables = [{name: "t", code: "t", type: "table", columns: [{name: "c", code: "c", type: "INTEGER"}]}];
		let seed = 1, offered = 0;
		const random = (n) => (seed = seed * 48271 % 2147483647) % n;
		for (let i = 0; i < 5000; i++) {
			const source = Array.from({length: random(25)}, () => pieces[random(pieces.length)]).join("");
			const tokens = sql.tokenize(source), caret = random(source.length + 1);
			if (tokens.some(({start, end}, n) => start >= end || start < (tokens[n - 1]?.end ?? 0))) return source;
			const found = sql.suggest({source, tokens, caret, asked: i % 2 > 0, tables, functions: []});
			if (found.some(({span}) => span.start > caret || span.end < caret)) return source;
			offered += found.length;
		}
		return offered > 0;
	})()`, "true")
}

func inputMethod(p *tab) {
	p.write("  SELECT ‸ FROM products")
	p.compose("sa")
	p.sees(scratch+" .layer", "SELECT sa FROM products")
	p.sees(options, "")
	p.withCtrl("/")
	if _, err := chromedp.Call(p.ctx, input.InsertText, input.InsertTextParams{Text: "さら"}); err != nil {
		p.Fatal(err)
	}
	p.wrote("  SELECT さら‸ FROM products")
}

func whatIsSuggested(p *tab) {
	p.edit(firstCell, `CREATE TABLE "my <b>t" ("order" INT, "unit price" INT, salt INT)`)
	for _, c := range []struct{ before, first, after string }{
		{"SELECT sal‸ FROM products", "sales", "SELECT sales‸ FROM products"},
		{`SELECT sal‸ FROM "my <b>t"`, "salt", `SELECT salt‸ FROM "my <b>t"`},
		{"FROM products; FROM m‸", "my <b>t", `FROM products; FROM "my <b>t"‸`},
		{`SELECT t.‸ FROM products p, "my <b>t" AS t`, "order|unit price|salt", `SELECT t."order"‸ FROM products p, "my <b>t" AS t`},
		{`SELECT "un‸ FROM "my <b>t"`, "unit price", `SELECT "unit price"‸ FROM "my <b>t"`},
		{"WITH r AS (SELECT *, 1 AS n FROM products) SELECT x.‸ FROM r x", "category|product|sales|n", ""},
		{"WITH r(a, b) AS (VALUES (1, 2)) SELECT * FROM ‸", "r|products", ""},
		{"SELECT ‸ FROM (SELECT sales AS s, p.product FROM products p) q", "s|product|q", ""},
		{"SELECT 1 AS total FROM products QUALIFY tot‸", "total", ""},
		{"CREATE TABLE own AS SELECT 1 AS mine; SELECT mi‸ FROM own", "mine", ""},
		{"SELECT sum(1) OVER ‸ FROM products WINDOW w AS (), v AS ()", "w|v", ""},
		{"SELECT rank‸", "rank", "SELECT rank()‸"},
		{"SELECT ntil‸", "ntile", "SELECT ntile(‸)"},
		{"SELECT sum(sales) OVER (p‸) FROM products", "PARTITION BY", ""},
		{"select sum(x) over (order by x ro‸)", "ROWS BETWEEN", "select sum(x) over (order by x rows between‸)"},
		{"SELECT sum(x) OVER (ROWS 1 PRECEDING EXCLUDE t‸)", "EXCLUDE TIES", "SELECT sum(x) OVER (ROWS 1 PRECEDING EXCLUDE TIES‸)"},
		{"FROM products ORDER BY sales NULLS ‸", "NULLS FIRST|NULLS LAST", ""},
	} {
		p.write(c.before)
		p.withCtrl(" ")
		p.await(fmt.Sprintf(`texts(%q).split("|").slice(0, %d).join("|")`, options, strings.Count(c.first, "|")+1), c.first)
		if c.after != "" {
			p.enter()
			p.wrote(c.after)
		}
	}
	for _, silent := range []string{"SELECT 'sa‸'", "SELECT 1 -- sa‸"} {
		p.write(silent)
		p.withCtrl(" ")
		p.sees(options, "")
	}
}

func takingASuggestion(p *tab) {
	const active = `document.getElementById(` + scratchInput + `.getAttribute("aria-activedescendant")).firstChild.textContent`
	start := func() {
		p.write("SELECT ‸ FROM products")
		p.typeKeys("la")
		p.await(active, "lag")
	}
	start()
	p.check(scratchInput+".role + "+scratchInput+".ariaExpanded", "comboboxtrue")
	p.reads(scratch+" .suggestions .usage", "lag(value")
	p.enter() // only ends the line
	p.wrote("SELECT la\n‸ FROM products")

	start()
	p.typeKeys(kb.ArrowDown)
	second := p.eval(active)
	p.enter()
	p.wrote("SELECT " + second + "(‸) FROM products")
	p.withCtrl("z")
	p.check(scratchText, "SELECT la FROM products")

	start()
	p.click(scratch + " [role=option]")
	p.wrote("SELECT lag(‸) FROM products")
	p.sees(options, "")

	start()
	p.typeKeys(kb.Tab + kb.Tab)
	p.wrote("SELECT lag(‸) FROM products")
	p.check("document.activeElement.textContent", "Run")

	start()
	p.typeKeys(kb.Escape + kb.Tab)
	p.check("document.activeElement.textContent + "+scratchInput+".role", "Runnull")
}

// watchInspections counts the editor's questions once they are answered. While holding is set, it keeps each answer in waiting.
const watchInspections = `(() => {
	const send = window.fetch;
	Object.assign(window, {inspected: [], waiting: [], holding: false});
	window.fetch = async (url, options) => {
		const response = await send(url, options);
		if (!url.endsWith("/inspect")) return response;
		const insight = await response.json();
		const busy = window.holding && await new Promise((release) => waiting.push(release));
		setTimeout(() => inspected.push(JSON.parse(options.body).source));
		return {status: busy ? 204 : 200, json: async () => insight};
	};
})()`

func (p *tab) awaitInspection() {
	p.Helper()
	p.await("inspected.at(-1) === "+scratchText, "true")
}

func mistakesWhileTyping(p *tab) {
	const underlined = `texts("` + scratch + ` .tok-mistake")`
	p.eval(watchInspections)
	p.write("SELECT '😀', slaes FROM products")
	p.await(underlined, "slaes")
	p.reads(scratch+" .mistake[role=status]", "Did you mean sales?")
	p.check(scratchInput+".ariaInvalid", "true")
	p.typeKeys(kb.Home + kb.Enter)
	p.check(underlined, "slaes")
	p.click(scratch + " .mistake button")
	p.wrote("\nSELECT '😀', ‸slaes‸ FROM products")

	// A run's error takes its place.
	p.press(scratch, "[data-action=run]")
	p.sees(scratch+" .mistake p", "")
	p.sees(scratch+" .tok-fault", "slaes")

	for _, quiet := range []string{"SELECT * FROM prod", "SELECT rank() OVER (ORDER BY sales", "PIVOT products ON category", "SELECT category, sales "} {
		p.write(quiet)
		p.awaitInspection()
		p.sees(scratch+" :is(.tok-mistake, .mistake p)", "")
	}
	p.typeKeys(kb.Tab) // leaving the editor finishes the statement
	p.await(underlined, "category")
}

func lateAndNoAnswers(p *tab) {
	p.eval(watchInspections)
	p.write("FROM products")
	p.awaitInspection()
	p.eval("holding = true")
	p.write("SELECT older FROM products")
	p.await("waiting.length", "1")
	p.write("SELECT newer FROM products")
	p.eval("waiting[0]()")
	p.await("waiting.length", "2")
	p.sees(scratch+" :is(.tok-mistake, .mistake p)", "")
	p.eval(`waiting[1]("busy")`)
	p.awaitInspection()
	p.sees(scratch+" :is(.tok-mistake, .mistake p, .notice)", "")
}

func tablesOfACell(p *tab) {
	const names = `texts("` + scratch + ` .relations .name")`
	p.write("SELECT‸")
	p.typeKeys(strings.Repeat(kb.Tab, 5) + kb.Enter)
	p.await(names, "products|category|product|sales")
	p.check("document.activeElement.ariaExpanded", "true")
	p.sees(scratch+" .relations th small", "VARCHAR|VARCHAR|INTEGER")
	p.reads(scratch+" .relations figcaption", "the first 3 of 6 rows")
	p.typeKeys(kb.Tab + kb.Tab)
	p.enter()
	p.wrote("SELECT category‸")
	p.check("document.activeElement === "+scratchInput, "true")

	p.edit(firstCell, `CREATE VIEW "<i>v" AS SELECT '<b>' AS "a b"`)
	p.await(names, "products|category|product|sales|<i>v|a b")
	p.sees(scratch+" .relations figure:last-child td", "<b>")
	p.click(scratch + " .relations figure:last-child th .name")
	p.wrote(`SELECT category "a b"‸`)
	p.withCtrl("z")
	p.check(scratchText, "SELECT category")

	p.click(scratch + " .show-relations")
	p.check(names, "")
}
