package spark

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"weak"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/phrase"
	"github.com/windownotebook/window-notebook/engine/table"
)

// What a session keeps in the driver's memory, beyond what the present query needs.
const (
	keptUploads = 128
	keptBytes   = 256 << 20
)

// holdings is what a session has been given. All of it is temporary views: one for each piece of an upload,
// named by its content, and one for each name that a query uses.
type holdings struct {
	uploads []*upload         // least recently used first
	views   map[string]string // what each stands for, by its name in lower case; empty if that is not known
}

type upload struct {
	digest        string
	pieces, bytes int
	sent          int                       // of the pieces, so that an interrupted upload carries on
	source        weak.Pointer[table.Table] // the last table that had this content, which need not be hashed again
	types         string                    // as which it was sent
}

func (u *upload) piece(i int) string { return fmt.Sprintf("__notebook_%s_%d", u.digest, i) }

func quoted(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// hold makes the relations the only names in the session, and sends only what it lacks.
func (s *session) hold(ctx context.Context, relations []cells.SparkRelation) error {
	if s.views == nil {
		s.views = map[string]string{}
	}
	for name := range s.views {
		if !slices.ContainsFunc(relations, func(r cells.SparkRelation) bool { return strings.ToLower(r.Name) == name }) {
			s.views[name] = ""
			if err := s.drop(ctx, name); err != nil {
				return err
			}
			delete(s.views, name)
		}
	}
	var above string // Spark binds a view when it is made, so one stands for all that comes before it too
	for _, relation := range relations {
		sql, meaning := relation.SQL, fmt.Sprint(above, s.legacy)
		if relation.Table != nil {
			sent, err := s.upload(ctx, relation)
			if err != nil {
				return err
			}
			sql, meaning = sent.selection(relation), ""
		}
		names := make([]string, len(relation.Fields))
		for i, field := range relation.Fields {
			names[i] = field.Name
		}
		meaning = digestOf(fmt.Appendf(nil, "%s %q %q", meaning, names, sql))
		above += meaning
		if name := strings.ToLower(relation.Name); s.views[name] != meaning {
			s.views[name] = ""
			if err := s.define(ctx, relation.Name, object{"to_df": object{"input": relationOf(sql), "column_names": names}}); err != nil {
				return err
			}
			s.views[name] = meaning
		}
	}
	return s.trim(ctx, len(relations))
}

func digestOf(parts ...[]byte) string {
	hash := sha256.New()
	for _, part := range parts {
		hash.Write(part)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:16])
}

// selection reads an upload. Arrow has no word for the fields of an interval, which a cast restores.
func (u *upload) selection(relation cells.SparkRelation) string {
	columns, pieces := make([]string, len(relation.Fields)), make([]string, u.pieces)
	for i, field := range relation.Fields {
		if columns[i] = columnName(i); field.Type.Kind == table.Interval {
			columns[i] = "CAST(" + columns[i] + " AS " + field.Type.SQL() + ")"
		}
	}
	for i := range pieces {
		pieces[i] = "SELECT * FROM " + u.piece(i)
	}
	return "SELECT " + strings.Join(columns, ", ") + " FROM (" + strings.Join(pieces, " UNION ALL ") + ")"
}

func (s *session) upload(ctx context.Context, relation cells.SparkRelation) (*upload, error) {
	source, types := weak.Make(relation.Table), fmt.Sprint(relation.Fields)
	if known := s.use(func(u *upload) bool { return u.source == source && u.types == types && u.sent == u.pieces }); known != nil {
		return known, nil
	}
	pieces, err := encode(relation.Table, relation.Fields)
	if err != nil {
		return nil, &diag.Error{Kind: diag.Unsupported, Message: fmt.Sprintf("The table %s cannot go to Spark: %v.", phrase.Code(relation.Name), err)}
	}
	digest := digestOf(pieces...)
	u := s.use(func(u *upload) bool { return u.digest == digest })
	if u == nil {
		u = &upload{digest: digest, pieces: len(pieces)}
		s.uploads = append(s.uploads, u)
	}
	for u.source, u.types = source, types; u.sent < u.pieces; {
		if err := s.define(ctx, u.piece(u.sent), object{"local_relation": object{"data": pieces[u.sent]}}); err != nil {
			return nil, err
		}
		u.bytes += len(pieces[u.sent])
		if u.sent++; u.pieces > 1 {
			cells.ReportProgress(ctx, cells.Progress{OnSpark: true, Table: relation.Name, Done: float64(u.sent) / float64(u.pieces)})
		}
	}
	return u, nil
}

// use finds an upload, and makes it the most recent.
func (s *session) use(matches func(*upload) bool) *upload {
	i := slices.IndexFunc(s.uploads, matches)
	if i < 0 {
		return nil
	}
	found := s.uploads[i]
	s.uploads = append(slices.Delete(s.uploads, i, i+1), found)
	return found
}

// trim drops the oldest uploads, but never those in use.
func (s *session) trim(ctx context.Context, inUse int) error {
	bytes := 0
	for _, u := range s.uploads {
		bytes += u.bytes
	}
	for len(s.uploads) > inUse && (len(s.uploads) > keptUploads || bytes > keptBytes) {
		oldest := s.uploads[0]
		s.uploads, bytes = s.uploads[1:], bytes-oldest.bytes
		for i := range oldest.sent {
			if err := s.drop(ctx, oldest.piece(i)); err != nil {
				return err
			}
		}
	}
	return nil
}

func ignoreRows([]byte) error { return nil }

func (s *session) define(ctx context.Context, name string, relation object) error {
	return s.execute(ctx, object{"command": object{"create_dataframe_view": object{"input": relation, "name": quoted(name), "replace": true}}}, ignoreRows)
}

// drop does not use DROP VIEW, which could reach the cluster's catalog.
func (s *session) drop(ctx context.Context, name string) error {
	return s.execute(ctx, object{"root": object{"catalog": object{"drop_temp_view": object{"view_name": name}}}}, ignoreRows)
}
