package web

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/windownotebook/window-notebook/web/store"
	"github.com/windownotebook/window-notebook/web/view"
)

// routeWork adds drafts and progress, the page "Your work" with its archive, and recovery links.
func (s *server) routeWork(router chi.Router) {
	router.Get("/api/items", s.handle(s.items))
	router.Post("/api/items", s.handle(s.saveItem))
	router.Get("/work", s.handle(s.work))
	router.Get("/work/archive.zip", s.handle(s.exportArchive))
	router.Post("/api/archive", s.handle(s.importArchive))
	router.Post("/api/unused-files/remove", s.handle(s.removeUnused))
	router.Get("/recover/{key}", s.handle(s.offerRecovery))
	router.Post("/recover/{key}", s.handle(s.recover))
}

// withItems is middleware that lets every page carry the learner's progress, and the drafts of its own cells.
func (s *server) withItems(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		read := func() []store.Item {
			items, err := s.Store.Items(context.WithoutCancel(r.Context()), learnerOf(r), r.URL.EscapedPath()+"/")
			if err != nil { // the page can still be read, and a save over what it lacks is a conflict
				s.Log.Error("reading drafts and progress failed", "error", err)
			}
			return items
		}
		next.ServeHTTP(w, r.WithContext(view.WithReader(r.Context(), view.Reader{Learner: learnerOf(r), Items: read})))
	})
}

func (s *server) items(w http.ResponseWriter, r *http.Request) error {
	items, err := s.Store.Items(r.Context(), learnerOf(r), r.URL.Query().Get("under"))
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, items)
}

// saveItem speaks as static/js/saving.js describes.
func (s *server) saveItem(w http.ResponseWriter, r *http.Request) error {
	var sent struct {
		Revision int64   `json:"revision"`
		Value    *string `json:"value"`
	}
	if err := readJSON(w, r, &sent); err != nil {
		return err
	}
	item, err := s.Store.SaveItem(r.Context(), learnerOf(r), store.Item{Key: r.URL.Query().Get("key"), Value: sent.Value, Revision: sent.Revision})
	if errors.Is(err, store.ErrConflict) {
		return writeJSON(w, http.StatusConflict, item)
	} else if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, map[string]int64{"revision": item.Revision})
}

// holding is what the sender of a request has stored, and where.
func (s *server) holding(r *http.Request) (work view.Holding, err error) {
	if key := identityOf(r).key; key != "" {
		work.RecoveryLink = s.origin(r) + "/recover/" + key
	} else {
		work.Folder = s.Store.Dir()
	}
	if work.Holdings, err = s.Store.Holdings(r.Context(), learnerOf(r)); errors.Is(err, store.ErrNotFound) {
		err = nil
	}
	return work, err
}

func (s *server) work(w http.ResponseWriter, r *http.Request) error {
	work, err := s.holding(r)
	if err != nil {
		return err
	}
	items, err := s.Store.Items(r.Context(), learnerOf(r), "")
	if err != nil {
		return err
	}
	return writeHTML(w, r, http.StatusOK, view.YourWork(s.site, work, items))
}

func (s *server) exportArchive(w http.ResponseWriter, r *http.Request) error {
	w.Header().Set("Content-Type", "application/zip")
	w.Header().Set("Content-Disposition", `attachment; filename="window-notebook-`+time.Now().Format(time.DateOnly)+`.zip"`)
	w.Header().Set("Cache-Control", "no-store")
	if err := s.Store.Export(r.Context(), learnerOf(r), w); err != nil {
		if r.Context().Err() == nil {
			s.Log.Error("writing an archive failed", "error", err)
		}
		panic(http.ErrAbortHandler) // so that the browser reports a failed download, and keeps no part of it
	}
	return nil
}

func (s *server) importArchive(w http.ResponseWriter, r *http.Request) error {
	done, err := s.Store.Import(r.Context(), learnerOf(r), r.Body, r.URL.Query().Get("drafts") == "replace")
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return refusef(http.StatusBadRequest, "The archive did not arrive whole, and nothing was imported.")
	} else if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, done)
}

func (s *server) removeUnused(w http.ResponseWriter, r *http.Request) error {
	if err := s.Store.RemoveUnused(r.Context(), learnerOf(r)); err != nil {
		return err
	}
	http.Redirect(w, r, "/work", http.StatusSeeOther)
	return nil
}

// recoverable is the work that a recovery link leads to.
func (s *server) recoverable(r *http.Request) (store.Holdings, error) {
	if isInstructor(r) && s.Door != nil {
		return store.Holdings{}, refusef(http.StatusConflict, "This browser is the instructor’s. Open a learner’s recovery link in another browser, or in a private window.")
	}
	if identityOf(r).key == "" {
		return store.Holdings{}, refusef(http.StatusNotFound, "This server is not shared, so it has no recovery links: its work is there in every browser.")
	}
	learner, _ := store.LearnerOf(chi.URLParam(r, "key"))
	holdings, err := s.Store.Holdings(r.Context(), learner)
	if errors.Is(err, store.ErrNotFound) {
		err = refusef(http.StatusNotFound, "No work is saved under this recovery link. Check that all of it was copied.")
	}
	return holdings, err
}

// offerRecovery asks first, or any link could make a browser drop its learner's key and save under a stranger's.
func (s *server) offerRecovery(w http.ResponseWriter, r *http.Request) error {
	if chi.URLParam(r, "key") == identityOf(r).key {
		http.Redirect(w, r, "/work", http.StatusSeeOther)
		return nil
	}
	offered, err := s.recoverable(r)
	if err != nil {
		return err
	}
	present, err := s.holding(r)
	if err != nil {
		return err
	}
	return writeHTML(w, r, http.StatusOK, view.Recovery(s.site, offered, present))
}

func (s *server) recover(w http.ResponseWriter, r *http.Request) error {
	if _, err := s.recoverable(r); err != nil {
		return err
	}
	s.setKey(w, r, chi.URLParam(r, "key"))
	http.Redirect(w, r, "/work", http.StatusSeeOther)
	return nil
}
