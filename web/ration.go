package web

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/web/export"
)

// The server makes and reads these files in its own memory, at several times their size, so anyone's but the Owner's are bounded. In bytes:
const (
	learnerDownload = 100_000_000
	learnerResults  = 20_000_000 // of all the cells of one export
	learnerEmbedded = 15_000_000 // of the tables' files in one export
	learnerImport   = 4 * learnerEmbedded
)

// exportRunner runs the cells of one export or download.
func (s *server) exportRunner(r *http.Request) export.Runner {
	if isInstructor(r) {
		return s.Runner
	}
	return &rationedRunner{s.Runner, learnerResults}
}

type rationedRunner struct {
	Runner
	left int
}

// Run implements Runner.
func (r *rationedRunner) Run(ctx context.Context, request cells.Request) (cells.Response, error) {
	request.MaxFileBytes = learnerDownload
	response, err := r.Runner.Run(ctx, request)
	if err != nil {
		return response, err
	}
	results, err := json.Marshal(response)
	if r.left -= len(results); r.left < 0 {
		err = export.Refusal(fmt.Sprintf("on a shared server the cells’ results may hold %d MB", learnerResults/1_000_000))
	}
	return response, err
}

// checkEmbedded refuses an export that would embed too much of a book's files.
func checkEmbedded(r *http.Request, b book, format export.Format) error {
	if isInstructor(r) || format == export.HTML {
		return nil
	}
	var total int64
	for _, table := range b.Document.Tables {
		upload, err := b.upload(table.Digest)
		if err != nil {
			return err
		}
		total += upload.Size
	}
	if total > learnerEmbedded {
		return refusef(http.StatusUnprocessableEntity, "Not exported: on a shared server the tables’ files may hold %d MB. The archive on “Your work” takes any size.", learnerEmbedded/1_000_000)
	}
	return nil
}
