package duck

import (
	"context"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

// holding is a table or a view in the database. Tables are immutable, so equal entries have equal rows.
type holding struct {
	engine.Entry
	doubtful bool // a statement may have created, changed or dropped it since
}

func (s *session) doubt(name string) {
	at := slices.IndexFunc(s.held, func(h holding) bool { return strings.EqualFold(h.Name, name) })
	if at < 0 {
		at, s.held = len(s.held), append(s.held, holding{Entry: engine.Entry{Name: name}})
	}
	s.held[at].doubtful = true
}

func (s *session) Adopt(catalog engine.Catalog) {
	s.held, s.adrift = nil, false
	for _, entry := range catalog.Entries() {
		s.held = append(s.held, holding{Entry: entry})
	}
}

func (s *session) Hold(ctx context.Context, catalog engine.Catalog) error {
	wanted := catalog.Entries()
	// A drop can fail, as when a foreign key points at the table. Starting afresh always works.
	if !s.running() || s.adrift || s.dropAllBut(ctx, wanted) != nil {
		if err := s.restart(); err != nil {
			return err
		}
	}
	missing := slices.DeleteFunc(slices.Clone(wanted), func(entry engine.Entry) bool {
		return slices.Contains(s.held, holding{Entry: entry})
	})
	return cells.Unplaced(s.createAll(ctx, missing))
}

func (s *session) dropAllBut(ctx context.Context, wanted []engine.Entry) error {
	for i, held := range slices.Backward(s.held) {
		if !held.doubtful && slices.Contains(wanted, held.Entry) {
			continue
		}
		name := syntax.QuoteName(held.Name)
		if s.exec(ctx, "DROP TABLE IF EXISTS "+name) != nil {
			if err := s.exec(ctx, "DROP VIEW "+name); err != nil {
				return err
			}
		}
		s.held = slices.Delete(s.held, i, i+1)
	}
	return nil
}

// createAll goes round until it gets no further, since a replaced entry can depend on a newer one.
// A view that has lost its table is left out: no query can use it on either engine.
func (s *session) createAll(ctx context.Context, entries []engine.Entry) error {
	for {
		var (
			failed  []engine.Entry
			failure error
		)
		for _, entry := range entries {
			if err := s.exec(ctx, cells.Definition(entry)); err != nil {
				if failed = append(failed, entry); entry.Table != nil || ctx.Err() != nil {
					failure = err
				}
				continue
			}
			s.held = append(s.held, holding{Entry: entry})
			if err := s.fill(ctx, entry); err != nil {
				s.doubt(entry.Name)
				return err
			}
		}
		if len(failed) == len(entries) {
			return failure
		}
		entries = failed
	}
}

func (s *session) fill(ctx context.Context, entry engine.Entry) error {
	if entry.Table == nil || entry.Table.Len() == 0 {
		return nil
	}
	err := s.append(ctx, entry.Name, entry.Table, false)
	if err != nil && strings.Contains(err.Error(), "foreign key") {
		// A row that refers to its own table needs the earlier rows to be in already.
		if err = s.exec(ctx, "DELETE FROM "+syntax.QuoteName(entry.Name)); err == nil {
			err = s.append(ctx, entry.Name, entry.Table, true)
		}
	}
	return err
}
