package web

import (
	"errors"
	"mime"
	"net/http"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/web/export"
)

// download answers a run that asks for a whole result as a file.
func (s *server) download(w http.ResponseWriter, r *http.Request, body runBody, tables []cells.Table) error {
	request, err := body.asRun(tables)
	if err != nil {
		return err
	}
	leave, err := s.lanes.bulk.enter(r.Context(), learnerOf(r))
	if err != nil {
		return err
	}
	defer leave()
	file, err := export.Result(r.Context(), s.exportRunner(r), request, body.Download)
	if refused, ok := errors.AsType[export.Refusal](err); ok {
		return refusef(http.StatusUnprocessableEntity, "Not downloaded: %s.", refused)
	} else if err != nil {
		return err
	}
	writeDownload(w, file)
	return nil
}

// writeDownload sends a file that the browser saves and never shows.
func writeDownload(w http.ResponseWriter, file export.File) {
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": file.Name}))
	write(w, http.StatusOK, file.Type, file.Content)
}
