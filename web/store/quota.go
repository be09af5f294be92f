package store

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"sync/atomic"

	"github.com/dustin/go-humanize"
	"github.com/shirou/gopsutil/v4/disk"
)

// Quota bounds what learners keep, in bytes. The Owner has none.
// Whoever has the class code can become several learners, so their sum is bounded too.
type Quota struct {
	Files, Text       int64 // of one learner; text is items, notebooks and shared copies
	AllFiles, AllText int64
	// SureText is what each learner may keep even past AllText, so that a hoarder cannot stop the others' drafts.
	SureText int64
	// Reserve is the free space that files must leave on the disk. Text must leave a quarter of it.
	Reserve int64
}

// DefaultQuota is what a Store opens with.
func DefaultQuota() Quota { return QuotaOf(500 * humanize.MByte) }

// QuotaOf is the quota that allows each learner so many bytes of files.
func QuotaOf(files int64) Quota {
	const fullLearners = 20
	return Quota{
		Files: files, AllFiles: fullLearners * files, Reserve: humanize.GByte,
		Text: 20 * humanize.MByte, AllText: 2 * humanize.GByte, SureText: 250 * humanize.KByte,
	}
}

func sizeText(bytes int64) string { return humanize.Bytes(uint64(bytes)) }

func noRoom(what string) error {
	return tooLargef("The server has no more room for learners’ %s. What was saved before is safe. Tell the instructor.", what)
}

func (s *Store) freeSpace() (int64, error) {
	usage, err := disk.Usage(s.dir)
	if err != nil {
		return 0, err
	}
	return int64(usage.Free), nil
}

// TextBytes is how much text a learner other than the Owner keeps.
func (s *Store) TextBytes(ctx context.Context, learner Learner) (bytes int64, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT text_bytes FROM learners WHERE id = ?`, learner).Scan(&bytes)
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return bytes, err
}

// measureText ends every change. One that makes the text no larger always passes, so a learner can get back under the quota.
func (s *Store) measureText(c change) error {
	if c.learner == Owner {
		return nil
	}
	var before, after, all int64
	err := c.QueryRow(`SELECT text_bytes, (SELECT bytes FROM text_sizes WHERE learner = ?1) FROM learners WHERE id = ?1`, c.learner).Scan(&before, &after)
	if err != nil || after == before {
		return err
	}
	if after > before {
		if after > s.Quota.Text {
			return tooLargef("A learner may keep %s of notebooks and drafts on this server. Delete a notebook, or reset some drafts.", sizeText(s.Quota.Text))
		}
		if after > s.Quota.SureText {
			if err := c.QueryRow(`SELECT sum(text_bytes) FROM learners`).Scan(&all); err != nil {
				return err
			}
		}
		free, err := s.freeSpace()
		if err != nil {
			return err
		}
		if all > 0 && all+after-before > s.Quota.AllText || free < s.Quota.Reserve/4 {
			return noRoom("notebooks and drafts")
		}
	}
	return c.exec(`UPDATE learners SET text_bytes = ? WHERE id = ?`, after, c.learner)
}

const unusedRemedy = "“Your work” can remove those that no notebook uses."

func (c change) checkFiles() error {
	var count, total int64
	err := c.QueryRow(`SELECT count(*), coalesce(sum(size), 0) FROM uploads WHERE learner = ?`, c.learner).Scan(&count, &total)
	switch {
	case count > maxUploads:
		return tooLargef("A learner may keep %d files. %s", maxUploads, unusedRemedy)
	case c.learner != Owner && total > c.quota.Files:
		return tooLargef("A learner may keep %s of files on this server. %s", sizeText(c.quota.Files), unusedRemedy)
	}
	return err
}

// blockBytes is the least that a file takes on a disk.
const blockBytes = 4096

// intake counts a learner's bytes as they arrive, with those of all other intakes, so that files that are still on their way cannot fill the disk.
type intake struct {
	arriving *atomic.Int64
	room     int64 // for all that is arriving
	own      int64
}

// openIntake must be followed by close, once what arrived has its rows or has been removed.
func (s *Store) openIntake(ctx context.Context, learner Learner) (*intake, error) {
	if learner == Owner {
		return &intake{arriving: new(atomic.Int64), room: 1 << 62}, nil
	}
	var stored int64
	err := s.reader.QueryRowContext(ctx, `SELECT coalesce(sum(max(size, ?)), 0)
		FROM (SELECT DISTINCT digest, size FROM uploads WHERE learner <> ?)`, blockBytes, Owner).Scan(&stored)
	if err != nil {
		return nil, err
	}
	free, err := s.freeSpace()
	return &intake{arriving: &s.arriving, room: min(s.Quota.AllFiles-stored, free-s.Quota.Reserve)}, err
}

// Write implements io.Writer. It only counts.
func (i *intake) Write(data []byte) (int, error) {
	// Bytes that are refused never count, even for a moment, or they could cost another learner's file its room.
	for size := int64(len(data)); ; {
		before := i.arriving.Load()
		if before+size > i.room {
			return 0, noRoom("files")
		}
		if i.arriving.CompareAndSwap(before, before+size) {
			i.own += size
			return len(data), nil
		}
	}
}

func (i *intake) counting(content io.Reader) io.Reader { return io.TeeReader(content, i) }

func (i *intake) close() { i.arriving.Add(-i.own) }
