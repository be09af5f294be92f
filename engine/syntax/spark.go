package syntax

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/windownotebook/window-notebook/engine/diag"
)

// This file has all that Spark writes differently. What Spark merely lacks, such
// as QUALIFY, is read all the same, so that the binder can say what to write instead.

// Dialect is a way of writing SQL.
type Dialect uint8

// The dialects.
const (
	DuckDB Dialect = iota
	Spark
)

// Identifier writes a name as a person would: in quotes only if it needs them.
func (d Dialect) Identifier(name string) string {
	word := upper(name)
	quoted := quoteName(name, isKeyword(word) && (!unreserved[word] || needsAs[word]) || d == Spark && sparkKeywords[word])
	if d == Spark && quoted != name {
		return "`" + strings.ReplaceAll(name, "`", "``") + "`"
	}
	return quoted
}

// Text writes a string literal.
func (d Dialect) Text(text string) string {
	if d == DuckDB {
		return QuoteString(text)
	}
	return "'" + strings.NewReplacer(`\`, `\\`, "'", `\'`, "\n", `\n`, "\r", `\r`, "\t", `\t`).Replace(text) + "'"
}

// nextSparkToken is nextToken where Spark differs. It gives the length 0 where it does not.
func nextSparkToken(text string, d Dialect) (TokenKind, int) {
	switch c, next := text[0], byteAt(text, 1); {
	case d != Spark:
	case c == '\'' || c == '"':
		return StringToken, quotedLength(text, 0, true)
	case (c == 'r' || c == 'R') && (next == '\'' || next == '"'):
		return StringToken, quotedLength(text, 1, false)
	case isDigit(c) || c == '.' && isDigit(next):
		n := numberLength(text)
		suffix := wordLength(text[n:], false)
		if (numberSuffixes[upper(text[n:n+suffix])] || suffix == 0) && !strings.Contains(text[:n], "_") {
			return NumberToken, n + suffix
		}
		if digitsEnd(text, 0) == n {
			return WordToken, n + suffix // such as 7d_mean
		}
	case c == '$':
		return SymbolToken, 1
	}
	return 0, 0
}

var (
	numberSuffixes = words("L S Y D F BD")
	sparkKeywords  = words("DIV RLIKE REGEXP MINUS")

	// sparkNames are plain names in Spark, and keywords only in DuckDB.
	sparkNames = words(`ANALYSE ARRAY ASOF ASYMMETRIC AT BINARY COLUMN CONCURRENTLY DEFERRABLE DO FREEZE GLOB INITIALLY ISNULL LAMBDA
		MAP NOTNULL ONLY PLACING POSITIONAL RETURNING SIMILAR SUMMARIZE SYMMETRIC UNPACK VARIADIC VERBOSE COLUMNS OVERLAY ASCENDING DESCENDING`)

	// sparkFunctions are keywords that Spark also has as functions.
	sparkFunctions = words("BIGINT BOOLEAN CHAR DECIMAL FLOAT INT SMALLINT TIMESTAMP LIKE ILIKE RLIKE REGEXP DIV ANY SOME EXISTS POSITION WINDOW LEFT RIGHT")

	// sparkFollowers lists the words that are keywords only before certain others.
	sparkFollowers = map[string]wordSet{
		"GROUP": words("BY ( )"), "ORDER": words("BY"), "LEFT": words("JOIN OUTER SEMI ANTI"), "RIGHT": words("JOIN OUTER"), "FULL": words("JOIN OUTER"),
	}

	// In Spark nearly any word is a name if it stands between two of these.
	beforeNames = words("SELECT BY WHERE AND OR ON DISTINCT , ( . = < > <= >= <> != + - /")
	afterNames  = words("FROM AS ASC DESC IS , ) = < > <= >= <> != /")
	neverNames  = words("NULL TRUE FALSE ALL BOTH LEADING TRAILING SELECT DISTINCT FROM AND OR WHEN THEN ELSE BY")

	// endsItem are the keywords that can be the last word of an item in a list.
	endsItem = words("ASC DESC NULL TRUE FALSE DISTINCT ALL")

	beforeTables = words("FROM JOIN TABLE VIEW INTO EXISTS ,")

	// byWords are what Spark's clauses come to when all the rows are in one partition.
	byWords = map[string]string{"SORT": "ORDER", "CLUSTER": "ORDER", "DISTRIBUTE": "DISTRIBUTE"}

	// sparkSkippers take IGNORE NULLS inside their parentheses too, if no OVER follows.
	sparkSkippers = words("FIRST LAST ANY_VALUE")

	// sparkOperators differ from binaryOperators.
	sparkOperators = map[string]binaryOperator{
		"||": {"||", addLevel}, "^": {"^", xorLevel}, "&": {"&", bitAndLevel}, "<<": {"<<", shiftLevel}, ">>": {">>", shiftLevel},
		"DIV": {"DIV", multiplyLevel}, "<=>": {"IS NOT DISTINCT FROM", compareLevel},
		"RLIKE": {"RLIKE", otherLevel}, "REGEXP": {"RLIKE", otherLevel},
	}

	// unitFunctions take a bare unit of time as their first of three arguments.
	unitFunctions = words("TIMESTAMPDIFF TIMESTAMPADD DATEDIFF DATE_DIFF DATEADD DATE_ADD TIMEDIFF")
)

// respell gives Spark's tokens the keys that the parser should see: a word that is only a name here has none.
func respell(source string, tokens []token) []token {
	kept, openCases := tokens[:0], 0
	for i, t := range tokens {
		next, previous := tokens[min(i+1, len(tokens)-1)], token{}
		if len(kept) > 0 {
			previous = kept[len(kept)-1]
		}
		afterOperand := previous.key == ")" || previous.Kind != SymbolToken && !reserved[previous.key] && !functionOnly[previous.key] && len(kept) > 0
		switch followers := sparkFollowers[t.key]; {
		case beforeTables[previous.key] && (t.key == "DEFAULT" && next.key == "." || t.key == "." && tokens[i-1].key == "DEFAULT"):
			continue // the one database
		case t.key == "TABLE" && previous.key == "INTO":
			continue
		case t.key == "CASE" && next.key != "," && next.key != "FROM":
			openCases++
		case t.key == "END" && openCases > 0 && (afterOperand || previous.key == "END" || previous.key == "]" || literalWords[previous.key]):
			openCases--
		case t.key == "LEFT" && (next.key == "SEMI" || next.key == "ANTI"):
			continue
		case t.key == "MINUS" && (next.key == "SELECT" || next.key == "(" || next.key == "ALL"):
			t.key = "EXCEPT"
		case next.key == "BY" && byWords[t.key] != "":
			if t.key = byWords[t.key]; previous.key == "(" && upper(t.Span.Text(source)) != "SORT" {
				t.key = "PARTITION"
			} else if t.key == "DISTRIBUTE" {
				t.Kind = SymbolToken // so that it is not taken for an alias
			}
		case t.Kind == WordToken && beforeNames[previous.key] && (afterNames[next.key] || next.Kind == endToken) && !neverNames[t.key]:
			t.key = ""
		case t.Kind == WordToken && afterOperand && (next.key == "," || next.key == "FROM") && (reserved[t.key] || functionOnly[t.key] || needsAs[t.key]) && !endsItem[t.key]:
			t.key = "" // an alias without AS
		case t.key == "!":
			t.key = "NOT"
		case sparkFunctions[t.key] && next.key == "(":
			isQuery := queryStarts[tokens[i+2].key]
			if !isQuery && (!afterOperand && previous.key != "NOT" || t.key == "EXISTS") && (t.key != "POSITION" || tokens[min(i+3, len(tokens)-1)].key != "IN") {
				t.key = ""
			}
		case t.key == "END", t.isUnit(), sparkNames[t.key] && (t.key != "ONLY" || previous.key != "ROWS"), followers != nil && !followers[next.key]:
			t.key = ""
		case t.Kind == WordToken && isDigit(source[t.Span.Start]):
			t.key = ""
		}
		kept = append(kept, t)
	}
	return kept
}

var literalWords = words("NULL TRUE FALSE")

// skippedWord matches a gap between tokens where respell has left one out.
var skippedWord = regexp.MustCompile(`^\s*[A-Za-z]`)

// AsDuckDB gives the edits that make the words of a Spark statement DuckDB's. It leaves expressions to the binder.
func AsDuckDB(source string, span diag.Span) (edits []Edit) {
	at := span.Start
	for _, t := range Spark.significantTokens(source, span) {
		if gap := source[at:t.Span.Start]; skippedWord.MatchString(gap) {
			edits = append(edits, Edit{diag.Span{Start: at, End: t.Span.Start}, " "})
		}
		switch text := t.Span.Text(source); {
		case t.Kind == QuotedNameToken:
			edits = append(edits, Edit{t.Span, DuckDB.Identifier(unquoteName(text))})
		case t.Kind == WordToken && t.key == "":
			edits = append(edits, Edit{t.Span, DuckDB.Identifier(text)})
		case t.Kind == WordToken && t.key != upper(text):
			edits = append(edits, Edit{t.Span, t.key})
		}
		at = t.Span.End
	}
	return edits
}

// sparkString takes a string, and those that follow it, which Spark joins.
func (p *parser) sparkString() string {
	var value strings.Builder
	first := p.peek()
	for p.peek().Kind == StringToken {
		text := p.text(p.next())
		switch c := text[0]; {
		case c == 'r' || c == 'R':
			value.WriteString(text[2 : len(text)-1])
		case isLetter(c):
			unsupported(first.Span, "binary values")
		default:
			unescapeSpark(&value, text[1:len(text)-1], c)
		}
	}
	if !utf8.ValidString(value.String()) || strings.Contains(value.String(), "\x00") {
		unsupported(first.Span, "text with a NUL or half a character in it")
	}
	return value.String()
}

func unescapeSpark(value *strings.Builder, body string, quote byte) {
	const letters, controls = "0bnrtZ", "\x00\b\n\r\t\x1a"
	for i := 0; i < len(body); i++ {
		c := body[i]
		if c != '\\' && c != quote {
			value.WriteByte(c)
			continue
		}
		i++
		c = body[i]
		if code, err := strconv.ParseUint(body[i+1:min(i+5, len(body))], 16, 16); c == 'u' && i+5 <= len(body) && err == nil {
			value.WriteRune(rune(code))
			i += 4
		} else if k := strings.IndexByte(letters, c); k >= 0 {
			value.WriteByte(controls[k])
		} else if c == '%' || c == '_' {
			value.WriteString(body[i-1 : i+1]) // LIKE reads these
		} else {
			value.WriteByte(c)
		}
	}
}

func (p *parser) word(n int) string { return upper(p.text(p.ahead(n))) }

func (p *parser) unitAhead(n int) bool {
	return p.ahead(n).Kind == WordToken && intervalUnits[p.word(n)].function != ""
}

// sparkOperand reads the operands that only Spark has, or gives nil.
func (p *parser) sparkOperand() Expr {
	start := p.start()
	switch word := p.word(0); {
	case p.peek().Kind != WordToken:
	case word == "INTERVAL" && (p.ahead(1).Kind == StringToken || p.ahead(1).Kind == NumberToken || p.ahead(1).key == "-" && p.unitAhead(3)):
		return p.sparkInterval()
	case (word == "DATE" || word == "TIMESTAMP" || word == "TIMESTAMP_LTZ") && p.ahead(1).Kind == StringToken:
		kind := map[bool]LiteralKind{true: DateLiteral, false: TimestampLiteral}[word == "DATE"]
		p.next()
		text := p.sparkString()
		return &Literal{Node: p.from(start), Kind: kind, Text: text}
	case (word == "TIME" || word == "TIMESTAMP_NTZ") && p.ahead(1).Kind == StringToken, word == "IDENTIFIER" && p.ahead(1).key == "(":
		unsupported(p.peek().Span, word+" in Spark SQL")
	case unitFunctions[word] && p.ahead(1).key == "(" && p.unitAhead(2) && p.ahead(3).key == "," && p.commasAhead() == 2:
		name := p.takeName()
		call := &Call{Name: name}
		opening := p.open("(")
		unit := &Literal{Node: Node{p.peek().Span}, Kind: StringLiteral, Text: p.text(p.peek())}
		p.at += 2
		call.Args = append([]Expr{unit}, p.expressions()...)
		call.ArgsEnd = p.end()
		p.close(opening)
		call.Node = p.branch(start)
		return call
	}
	return nil
}

// commasAhead counts the commas of the call that comes next.
func (p *parser) commasAhead() (commas int) {
	for i := p.at + 2; i < p.ahead(1).partner; i++ {
		if p.tokens[i].key == "," {
			commas++
		}
		i = max(i, p.tokens[i].partner)
	}
	return commas
}

// sparkInterval reads an interval as its words, with no quotes: "1 DAY 2 HOURS", or "1 02:00 DAY TO MINUTE".
func (p *parser) sparkInterval() Expr {
	start := p.next().Span.Start
	var parts []string
	for parts == nil || p.unitAhead(1) && p.peek().Kind != WordToken && p.peek().Kind != SymbolToken || p.is("-") && p.ahead(1).Kind == NumberToken && p.unitAhead(2) {
		amount := ""
		if p.accept("-") {
			amount = "-"
		}
		if p.peek().Kind == StringToken {
			amount += p.sparkString()
		} else {
			amount += p.text(p.next())
		}
		if parts = append(parts, upper(amount)); p.unitAhead(0) {
			parts = append(parts, upper(p.text(p.next())))
		}
	}
	if p.is("TO") && p.unitAhead(1) {
		parts = append(parts, "TO", p.word(1))
		p.at += 2
	}
	return &Literal{Node: p.from(start), Kind: IntervalLiteral, Text: strings.Join(parts, " ")}
}

// sparkType reads a type as its text, which package spark knows how to read.
func (p *parser) sparkType() TypeName {
	start, depth := p.start(), 0
	if t := p.peek(); t.Kind != WordToken || t.Span.End > p.ahead(1).Span.Start { // a word that a repair has put in has no text of its own
		p.fail("a type such as INT or STRING")
	}
	if upper(p.text(p.next())) == "INTERVAL" {
		for p.unitAhead(0) || p.is("TO") {
			p.next()
		}
	}
	if p.is("(") {
		p.at = min(p.peek().partner+1, len(p.tokens)-1)
	}
	for isGeneric := genericTypes[upper(p.source[start:p.end()])]; isGeneric && p.peek().Kind != endToken; isGeneric = depth > 0 {
		text := p.next().key
		depth += strings.Count(text, "<") - strings.Count(text, ">")
	}
	return TypeName{Node: p.from(start), Name: p.source[start:p.end()]}
}

var genericTypes = words("ARRAY STRUCT MAP")
