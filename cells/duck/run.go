package duck

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	c "github.com/duckdb/duckdb-go-bindings"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/table"
)

var (
	// A TEMP table can hide another of its name, which dropping by name would leave behind.
	temporary = regexp.MustCompile(`(?i)\btemp(orary)?\b`)
	macro     = regexp.MustCompile(`(?i)\b(macro|function)\b`)
)

func (s *session) Run(ctx context.Context, statement cells.Statement) (cells.Answer, error) {
	answer, err := s.run(ctx, statement)
	return answer, shifted(err, statement.Span.Start)
}

func (s *session) run(ctx context.Context, statement cells.Statement) (cells.Answer, error) {
	sql := statement.Span.Text(statement.Source)
	if at := strings.IndexByte(sql, 0); at >= 0 {
		return cells.Answer{}, diag.Invalidf(diag.Span{Start: at, End: at + 1}, "SQL text cannot hold a NUL character.")
	}
	if !s.running() {
		if err := s.restart(); err != nil {
			return cells.Answer{}, err
		}
	}
	switch {
	case !statement.Plain:
		if err := s.rehearse(ctx, sql); err != nil {
			return cells.Answer{}, err
		}
		s.taint()
		s.sawMacro = s.sawMacro || macro.MatchString(sql)
	case statement.Target != "":
		s.doubt(statement.Target)
		if temporary.MatchString(sql) {
			s.taint()
		}
	}
	if statement.Clock {
		return s.answerWithClock(ctx, sql)
	}
	return s.answer(ctx, sql)
}

// rehearse finds the mistakes that show before anything runs, so that a typing error does not cost the database.
func (s *session) rehearse(ctx context.Context, sql string) error {
	if s.tainted {
		return nil
	}
	var prepared c.PreparedStatement
	defer c.DestroyPrepare(&prepared)
	defer s.interruptOn(ctx)()
	if c.Prepare(s.conn, sql, &prepared) == c.StateSuccess {
		return nil
	}
	if fault := parseFault(c.PrepareError(prepared)); fault.class().static {
		return fault.explain(sql)
	}
	return nil
}

// answerWithClock runs sql in a transaction, whose start is what now() gives. The time is reported even if sql fails.
func (s *session) answerWithClock(ctx context.Context, sql string) (cells.Answer, error) {
	clock, err := s.answer(ctx, "BEGIN; SELECT now()")
	if err != nil {
		s.taint()
		return cells.Answer{}, err
	}
	answer, err := s.answer(ctx, sql)
	answer.Now = time.UnixMicro(clock.Table.Columns[0].Ints()[0]).UTC()
	// After a failure, COMMIT rolls back.
	if ended := s.exec(context.WithoutCancel(ctx), "COMMIT"); ended != nil {
		s.taint()
		return answer, errors.Join(err, ended)
	}
	return answer, err
}

func (s *session) answer(ctx context.Context, sql string) (cells.Answer, error) {
	var result c.Result
	defer c.DestroyResult(&result)
	start := time.Now()
	err := s.query(ctx, sql, &result)
	answer := cells.Answer{Elapsed: time.Since(start)}
	if err != nil || c.ResultReturnType(result) != c.ResultTypeQueryResult {
		return answer, err
	}
	names, readers := describe(&result)
	if slices.Contains(readers, nil) {
		if c.ResultStatementType(result) != c.StatementTypeSelect {
			return answer, &diag.Error{Kind: diag.Unsupported, Message: "The notebook cannot show a column of this result.", Hint: "Cast it to VARCHAR."}
		}
		c.DestroyResult(&result)
		answer.Table, answer.Types, err = s.answerAsText(ctx, sql, names, readers)
		return answer, err
	}
	answer.Table, err = read(ctx, &result, names, readers)
	answer.Types = cells.TypeNames(answer.Table)
	return answer, err
}

// answerAsText runs a query again, with DuckDB casting to text the columns that have no reader.
func (s *session) answerAsText(ctx context.Context, sql string, names []string, readers []*reader) (*table.Table, []string, error) {
	items := make([]string, len(readers))
	for i, reader := range readers {
		if items[i] = fmt.Sprintf("#%d", i+1); reader == nil {
			items[i] += "::VARCHAR"
		}
	}
	from := " FROM (" + sql + "\n)"
	types, err := s.answer(ctx, "SELECT column_type FROM (DESCRIBE"+from+")")
	if err != nil {
		return nil, nil, cells.Unplaced(err)
	}
	text, err := s.answer(ctx, "SELECT "+strings.Join(items, ", ")+from)
	if err != nil {
		return nil, nil, cells.Unplaced(err)
	}
	return &table.Table{Names: names, Columns: text.Table.Columns}, table.Values[string](types.Table.Columns[0]), nil
}
