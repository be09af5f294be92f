package store

import (
	"context"
	"database/sql"
	"errors"
	"regexp"
	"strings"
	"time"
)

// Limits on a learner's items. A whole course makes about a thousand.
const (
	MaxItems     = 20_000
	MaxItemBytes = 4 << 20
	maxKeyBytes  = 1000
)

// Item is a draft or a piece of progress. Its key is KIND:SUBJECT, as in "passed:/lessons/ranks/exercises/top".
type Item struct {
	Key      string    `json:"key"`
	Value    *string   `json:"value"`    // nil once cleared
	Revision int64     `json:"revision"` // 0 if it was never saved
	Updated  time.Time `json:"-"`
}

var itemKey = regexp.MustCompile(`^[a-z]+:\PC+$`)

func itemFields(i *Item) []any { return []any{&i.Key, &i.Value, &i.Revision, instant{&i.Updated}} }

// Items lists a learner's progress, and the drafts whose subjects begin with a prefix.
func (s *Store) Items(ctx context.Context, learner Learner, prefix string) ([]Item, error) {
	return collect(ctx, s.reader, itemFields, `SELECT key, value, revision, updated FROM items
		WHERE learner = ? AND (key NOT GLOB 'draft:*' OR instr(key, ?) = 1) ORDER BY key`, learner, "draft:"+prefix)
}

// SaveItem stores a value that builds on item.Revision, and returns what is stored, also with ErrConflict.
// A value that is already there is no conflict, so a save can be repeated. Only drafts conflict: of progress, the last save wins.
func (s *Store) SaveItem(ctx context.Context, learner Learner, item Item) (stored Item, err error) {
	err = s.write(ctx, learner, func(c change) error {
		if stored, err = c.item(item.Key); err != nil || sameValue(stored.Value, item.Value) {
			return err
		}
		if isDraft(item.Key) && stored.Revision != item.Revision {
			return ErrConflict
		}
		stored = Item{item.Key, item.Value, stored.Revision + 1, time.UnixMilli(c.now).UTC()}
		if err := c.putItem(stored); err != nil || stored.Revision > 1 {
			return err
		}
		return c.checkItemCount()
	})
	return stored, err
}

func isDraft(key string) bool { return strings.HasPrefix(key, "draft:") }

func sameValue(a, b *string) bool { return a == b || a != nil && b != nil && *a == *b }

func (c change) item(key string) (Item, error) {
	item := Item{Key: key}
	if len(key) > maxKeyBytes || !itemKey.MatchString(key) {
		return item, invalidf("The key %.60q must be KIND:SUBJECT, in at most %d bytes.", key, maxKeyBytes)
	}
	err := c.QueryRow(`SELECT key, value, revision, updated FROM items WHERE learner = ? AND key = ?`, c.learner, key).Scan(itemFields(&item)...)
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return item, err
}

func (c change) putItem(item Item) error {
	if item.Value != nil && len(*item.Value) > MaxItemBytes {
		return tooLargef("A draft may hold %d MiB of text.", MaxItemBytes>>20)
	}
	return c.exec(`REPLACE INTO items VALUES (?, ?, ?, ?, ?)`, c.learner, item.Key, item.Value, item.Revision, item.Updated.UnixMilli())
}

func (c change) checkItemCount() error {
	var count int
	err := c.QueryRow(`SELECT count(*) FROM items WHERE learner = ?`, c.learner).Scan(&count)
	if count > MaxItems {
		return tooLargef("A learner may keep %d drafts and marks of progress.", MaxItems)
	}
	return err
}
