package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"time"

	"github.com/adrg/xdg"

	"github.com/windownotebook/window-notebook/web/store"
)

// dataFolder is the folder of --data-dir, or else the usual one of the system.
func dataFolder(dir string) string {
	return cmp.Or(dir, filepath.Join(xdg.DataHome, "window-notebook"))
}

func openStore(dir string) (*store.Store, error) {
	work, err := store.Open(dataFolder(dir))
	if err != nil {
		return nil, fmt.Errorf("%w\nChoose another folder with --data-dir", err)
	}
	return work, nil
}

// sweep removes unused uploads now and every hour, until the context ends.
func sweep(ctx context.Context, work *store.Store) {
	for {
		if err := work.Sweep(ctx); err != nil && ctx.Err() == nil {
			slog.Warn("removing unused uploads failed", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Hour):
		}
	}
}
