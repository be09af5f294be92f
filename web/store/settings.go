package store

import (
	"context"
	"database/sql"
	"errors"
)

// Setting reads what the server has noted for itself under a name. It is nil if there is nothing.
func (s *Store) Setting(ctx context.Context, name string) (value []byte, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT value FROM settings WHERE name = ?`, name).Scan(&value)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return value, err
}

// SaveSetting replaces a setting. An empty value removes it.
func (s *Store) SaveSetting(ctx context.Context, name string, value []byte) error {
	return transact(ctx, s.writer, func(tx *sql.Tx) (err error) {
		if len(value) == 0 {
			_, err = tx.Exec(`DELETE FROM settings WHERE name = ?`, name)
		} else {
			_, err = tx.Exec(`REPLACE INTO settings VALUES (?, ?)`, name, value)
		}
		return err
	})
}
