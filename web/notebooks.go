package web

import (
	"errors"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/lessons"
	"github.com/windownotebook/window-notebook/web/store"
	"github.com/windownotebook/window-notebook/web/view"
)

// maxNotebookJSON leaves room for the escapes in a notebook's text.
const maxNotebookJSON = 4 * lessons.MaxNotebookBytes

// routeNotebooks adds a learner's own notebooks, and the copies that are shared. See docs/notebooks.md.
func (s *server) routeNotebooks(router chi.Router) {
	const own, shared = view.NotebooksURL + "/{notebook}", "/shared/{token}"
	router.Get(view.NotebooksURL, s.handle(s.listNotebooks))
	router.Post(view.NotebooksURL, s.handle(s.newNotebook))
	router.Post("/api/uploads", s.handle(s.upload))
	router.Post("/api/import", s.handle(s.importNotebook))
	router.Post("/api/markdown", s.handle(drawMarkdown))
	router.Post("/lessons/{lesson}/copy", s.handle(s.copyLesson))
	for _, page := range []string{own, shared} {
		router.Get(page, s.handle(s.notebookPage))
		router.Post(page+"/reading", s.handle(s.readFile))
		router.Get("/api"+page+"/export/{format}", s.handle(s.exportNotebook))
		s.routeCells(router, page)
	}
	router.Get("/api"+own, s.handle(s.notebookJSON))
	router.Post(own, s.handle(s.saveNotebook))
	router.Post(own+"/copy", s.handle(s.duplicate))
	router.Post(own+"/delete", s.handle(s.deleteNotebook))
	router.Post(own+"/share", s.handle(s.share))
	router.Post(own+"/revoke", s.handle(s.revoke))
	router.Post(shared+"/copy", s.handle(s.fork))
}

// book is a notebook that a request may read, with the right to its files.
type book struct {
	view.Book
	upload func(digest string) (store.Upload, error)
}

func isAboutBook(r *http.Request) bool {
	return chi.URLParam(r, "notebook") != "" || chi.URLParam(r, "token") != ""
}

// bookOf finds the learner's notebook, or the shared copy, that a request's path names.
func (s *server) bookOf(r *http.Request) (book, error) {
	ctx := r.Context()
	if token := chi.URLParam(r, "token"); token != "" {
		shared, err := s.Store.Shared(ctx, token)
		if errors.Is(err, store.ErrNotFound) {
			err = refusef(http.StatusNotFound, "Nothing is shared at this link. It may have been revoked.")
		}
		return book{
			view.Book{URL: view.ShareURL(token), Document: withLists(shared.Document), ReadOnly: true},
			func(digest string) (store.Upload, error) { return s.Store.SharedUpload(ctx, token, digest) },
		}, err
	}
	n, err := s.Store.Notebook(ctx, learnerOf(r), chi.URLParam(r, "notebook"))
	return book{
		view.Book{URL: view.NotebookURL(n.ID), Revision: n.Revision, Document: withLists(n.Document), ShareURL: view.ShareURL(n.ShareToken)},
		func(digest string) (store.Upload, error) { return s.Store.Upload(ctx, learnerOf(r), digest) },
	}, err
}

// withLists spares the page's script a null in the place of an empty list.
func withLists(n lessons.Notebook) lessons.Notebook {
	n.Cells, n.Tables = append([]lessons.NotebookCell{}, n.Cells...), append([]lessons.NotebookTable{}, n.Tables...)
	return n
}

// locate finds the files of all the book's tables.
func (b book) locate() (lessons.Locate, error) {
	return b.Document.Locate(func(table lessons.NotebookTable) (string, error) {
		upload, err := b.upload(table.Digest)
		return upload.Path, err
	})
}

// tablesOf gives the tables of the page whose cell a request is about. They come from what is stored, never from the request.
func (s *server) tablesOf(r *http.Request) ([]cells.Table, error) {
	if !isAboutBook(r) {
		lesson, err := s.cellsOf(r)
		if err != nil {
			return nil, err
		}
		return lessons.Inputs(lesson.Tables()), nil
	}
	b, err := s.bookOf(r)
	if err != nil {
		return nil, err
	}
	locate, err := b.locate()
	if err != nil {
		return nil, err
	}
	return b.Document.Inputs(locate), nil
}

func (s *server) listNotebooks(w http.ResponseWriter, r *http.Request) error {
	notebooks, err := s.Store.Notebooks(r.Context(), learnerOf(r))
	if err != nil {
		return err
	}
	return writeHTML(w, r, http.StatusOK, view.Notebooks(s.site, notebooks, time.Now()))
}

func (s *server) notebookPage(w http.ResponseWriter, r *http.Request) error {
	// A lesson's copy keeps its links to other lessons' files.
	if id, isFile := strings.CutSuffix(path.Base(r.URL.Path), ".md"); isFile && s.Course.Lesson(id) != nil {
		http.Redirect(w, r, view.LessonURL(s.Course.Lesson(id)), http.StatusFound)
		return nil
	}
	b, err := s.bookOf(r)
	if err != nil {
		return err
	}
	return writeHTML(w, r, http.StatusOK, view.Notebook(s.site, b.Book))
}

func (s *server) notebookJSON(w http.ResponseWriter, r *http.Request) error {
	b, err := s.bookOf(r)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, b.Book)
}

// storedNotebook is what static/js/saving.js sends, and what it is told after a conflict.
type storedNotebook struct {
	Revision int64            `json:"revision"`
	Value    lessons.Notebook `json:"value,omitzero"`
}

func (s *server) saveNotebook(w http.ResponseWriter, r *http.Request) error {
	var body storedNotebook
	if err := readJSONUpTo(w, r, &body, maxNotebookJSON, "a notebook"); err != nil {
		return err
	}
	n, err := s.Store.SaveNotebook(r.Context(), learnerOf(r), chi.URLParam(r, "notebook"), body.Revision, body.Value)
	if errors.Is(err, store.ErrConflict) {
		return writeJSON(w, http.StatusConflict, storedNotebook{n.Revision, withLists(n.Document)})
	} else if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, storedNotebook{Revision: n.Revision})
}

// address is the answer to an action that makes a page.
type address struct {
	URL string `json:"url"`
}

func (s *server) create(w http.ResponseWriter, r *http.Request, document lessons.Notebook) error {
	n, err := s.Store.CreateNotebook(r.Context(), learnerOf(r), document)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusCreated, address{view.NotebookURL(n.ID)})
}

func (s *server) newNotebook(w http.ResponseWriter, r *http.Request) error {
	var document lessons.Notebook
	if err := readJSONUpTo(w, r, &document, maxNotebookJSON, "a notebook"); err != nil {
		return err
	}
	document.NameCells()
	return s.create(w, r, document)
}

func (s *server) duplicate(w http.ResponseWriter, r *http.Request) error {
	b, err := s.bookOf(r)
	if err != nil {
		return err
	}
	title := []rune("Copy of " + b.Document.Title)
	b.Document.Title = string(title[:min(len(title), lessons.MaxNameLength)])
	return s.create(w, r, b.Document)
}

// copyLesson makes a notebook of a lesson as the learner has it: in their language, with their edits and answers.
func (s *server) copyLesson(w http.ResponseWriter, r *http.Request) error {
	lesson, err := s.findLesson(chi.URLParam(r, "lesson"))
	if err != nil {
		return err
	}
	var body struct {
		Edited []lessons.NotebookCell `json:"edited"`
	}
	if err := readJSON(w, r, &body); err != nil {
		return err
	}
	document, files := lesson.Notebook(chosenLanguage(r))
	for i, cell := range document.Cells {
		at := slices.IndexFunc(body.Edited, func(edited lessons.NotebookCell) bool { return edited.ID == cell.ID && edited.Kind == cell.Kind })
		if at < 0 {
			continue
		}
		document.Cells[i] = body.Edited[at]
		if lesson.Exercise(cell.ID) != nil {
			document.Cells[i].Source = lessons.Standalone(document.Cells[i].Code())
		}
	}
	return s.createWithFiles(w, r, document, files)
}

func (s *server) deleteNotebook(w http.ResponseWriter, r *http.Request) error {
	if err := s.Store.DeleteNotebook(r.Context(), learnerOf(r), chi.URLParam(r, "notebook")); err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, address{view.NotebooksURL})
}

func (s *server) share(w http.ResponseWriter, r *http.Request) error {
	token, err := s.Store.Share(r.Context(), learnerOf(r), chi.URLParam(r, "notebook"))
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, address{view.ShareURL(token)})
}

func (s *server) revoke(w http.ResponseWriter, r *http.Request) error {
	if err := s.Store.Revoke(r.Context(), learnerOf(r), chi.URLParam(r, "notebook")); err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, address{})
}

func (s *server) fork(w http.ResponseWriter, r *http.Request) error {
	n, err := s.Store.Fork(r.Context(), learnerOf(r), chi.URLParam(r, "token"))
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusCreated, address{view.NotebookURL(n.ID)})
}

func drawMarkdown(w http.ResponseWriter, r *http.Request) error {
	var body struct {
		Source string `json:"source"`
	}
	if err := readJSON(w, r, &body); err != nil {
		return err
	}
	if len(body.Source) > lessons.MaxCellBytes {
		return refusef(http.StatusRequestEntityTooLarge, "A cell may hold %d MB of text.", lessons.MaxCellBytes/1_000_000)
	}
	return writeHTML(w, r, http.StatusOK, templ.Raw(lessons.RenderMarkdown(body.Source)))
}
