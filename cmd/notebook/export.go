package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/lessons"
	"github.com/windownotebook/window-notebook/web/export"
	"github.com/windownotebook/window-notebook/web/store"
)

type exportCommand struct {
	Notebook string        `arg:"" help:"A .md or .ipynb file, or the title or id of a stored notebook."`
	To       export.Format `required:"" enum:"html,ipynb,md" placeholder:"html|ipynb|md" help:"The format to write."`
	Output   string        `short:"o" placeholder:"FILE" help:"Write to this new file instead of standard output."`
	DataDir  string        `type:"path" env:"NOTEBOOK_DATA_DIR" placeholder:"DIR" help:"Look for stored notebooks in this folder (default: window-notebook in your data folder)."`
	Limits   limits        `embed:"" set:"timeout=2m" set:"memory=4GB"`
}

// Help is the longer text of "export --help".
func (*exportCommand) Help() string {
	return `html is one page with every result. ipynb runs in Jupyter with real Spark. md is the lesson format. The last two hold the tables' files.

Examples:

  notebook export "Monthly sales" --to html > sales.html
  notebook export ranks.md --to ipynb -o ranks.ipynb
  notebook export ranks.ipynb --to md`
}

func (c *exportCommand) Run() error {
	scratch, err := os.MkdirTemp("", "notebook-export-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	notebook, locate, err := c.open(scratch)
	if err != nil {
		return err
	}
	pool, err := c.Limits.startPool(1, 0)
	if err != nil {
		return err
	}
	defer pool.Close()
	file, err := export.Write(context.Background(), pool, notebook, locate, c.To)
	if err != nil {
		return fmt.Errorf("cannot export %s: %w", c.Notebook, err)
	}
	if err := c.write(file.Content); err != nil {
		return fmt.Errorf("cannot write the export: %w", err)
	}
	return nil
}

// write never replaces a file, which may be the notebook itself.
func (c *exportCommand) write(content []byte) (err error) {
	out := os.Stdout
	if c.Output != "" {
		if out, err = os.OpenFile(c.Output, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
			return err
		}
	}
	_, err = out.Write(content)
	return errors.Join(err, out.Close())
}

// open finds the notebook. The tables of a file are put in scratch, for the worker to read.
func (c *exportCommand) open(scratch string) (lessons.Notebook, lessons.Locate, error) {
	file, err := os.Open(c.Notebook)
	if err != nil {
		return c.openStored(err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return c.openStored(fmt.Errorf("%s is a folder", c.Notebook))
	}
	content, err := io.ReadAll(io.LimitReader(file, export.MaxBytes+1))
	if err != nil {
		return lessons.Notebook{}, nil, err
	}
	notebook, files, err := export.Read(filepath.Base(c.Notebook), content, os.DirFS(filepath.Dir(c.Notebook)))
	if err != nil {
		return notebook, nil, fmt.Errorf("cannot read %s: %w", c.Notebook, err)
	}
	locate := func(digest string) string { return filepath.Join(scratch, digest) }
	for digest, content := range files {
		if err := os.WriteFile(locate(digest), content, 0o600); err != nil {
			return notebook, nil, err
		}
	}
	return notebook, locate, nil
}

// openStored finds one of the owner's notebooks by its id, or else by its title in any letter case.
func (c *exportCommand) openStored(notAFile error) (lessons.Notebook, lessons.Locate, error) {
	ctx := context.Background()
	if dir := dataFolder(c.DataDir); store.Absent(dir) {
		return lessons.Notebook{}, nil, fmt.Errorf("%w, and no notebook is saved in %s", notAFile, dir)
	}
	work, err := openStore(c.DataDir)
	if err != nil {
		return lessons.Notebook{}, nil, err
	}
	defer work.Close()
	all, err := work.Notebooks(ctx, store.Owner)
	if err != nil {
		return lessons.Notebook{}, nil, err
	}
	ids := idsOf(all, c.Notebook)
	switch {
	case len(ids) == 0:
		return lessons.Notebook{}, nil, fmt.Errorf("%w, and no notebook in %s has that title or id", notAFile, work.Dir())
	case len(ids) > 1:
		return lessons.Notebook{}, nil, fmt.Errorf("%d notebooks have the title %q; give one of their ids, the last changed first: %s", len(ids), c.Notebook, strings.Join(ids, ", "))
	}
	stored, err := work.Notebook(ctx, store.Owner, ids[0])
	if err != nil {
		return lessons.Notebook{}, nil, err
	}
	locate, err := stored.Document.Locate(func(table lessons.NotebookTable) (string, error) {
		upload, err := work.Upload(ctx, store.Owner, table.Digest)
		if err != nil {
			return "", fmt.Errorf("the table %s: %w", table.Name, err)
		}
		return upload.Path, nil
	})
	return stored.Document, locate, err
}

func idsOf(notebooks []store.Summary, name string) (ids []string) {
	if slices.ContainsFunc(notebooks, func(n store.Summary) bool { return n.ID == name }) {
		return []string{name}
	}
	for _, notebook := range notebooks {
		if strings.EqualFold(notebook.Title, name) {
			ids = append(ids, notebook.ID)
		}
	}
	return ids
}
