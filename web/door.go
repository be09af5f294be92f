package web

import (
	"cmp"
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/windownotebook/window-notebook/web/room"
	"github.com/windownotebook/window-notebook/web/store"
	"github.com/windownotebook/window-notebook/web/view"
)

const (
	passCookie       = "notebook-pass" // proves that the key in keyCookie has been let in
	instructorCookie = "notebook-instructor"

	maxJoinFormBytes = 8 << 10

	// scripts is who sends the code with no cookie, for what saves nothing. All of them share one turn at the workers.
	scripts store.Learner = "scripts"
)

// routeDoor adds the ways in. See docs/class.md.
func (s *server) routeDoor(router chi.Router) {
	router.Get("/healthz", s.handle(s.health))
	if s.Door == nil {
		return
	}
	router.Get("/join", s.handle(func(w http.ResponseWriter, r *http.Request) error {
		return s.askForCode(w, r, http.StatusOK, "", "", "")
	}))
	router.Post("/join", s.handle(s.joinByForm))
	router.Get("/join/{code}", s.handle(func(w http.ResponseWriter, r *http.Request) error {
		return s.join(w, r, chi.URLParam(r, "code"), "")
	}))
	router.Get("/teach/{secret}", s.handle(s.teach))
	router.With(s.onlyInstructor).Get("/class/qr.svg", s.handle(s.joinQR))
}

// isPublic says what a stranger may ask for. Whatever is not named here needs the code.
func isPublic(r *http.Request) bool {
	path := r.URL.Path
	return isAsset(r) || path == "/healthz" || path == "/join" || strings.HasPrefix(path, "/join/") || strings.HasPrefix(path, "/teach/")
}

func (s *server) health(w http.ResponseWriter, r *http.Request) error {
	if err := s.Store.Ping(r.Context()); err != nil {
		s.Log.Error("the database does not answer", "error", err)
		return writeJSON(w, http.StatusServiceUnavailable, map[string]string{"status": "failing"})
	}
	return writeJSON(w, http.StatusOK, map[string]string{"status": "ok"})
}

func isInstructor(r *http.Request) bool { return learnerOf(r) == store.Owner }

// onlyInstructor is middleware that refuses everyone else.
func (s *server) onlyInstructor(next http.Handler) http.Handler {
	return s.guard(func(r *http.Request) error {
		if !isInstructor(r) {
			return refusef(http.StatusForbidden, "Only the instructor may do this. The server printed the instructor’s link when it started.")
		}
		return nil
	})(next)
}

// admit finds who stands at the Door. It is nobody if the request is public and has no pass.
func (s *server) admit(w http.ResponseWriter, r *http.Request) (identity, error) {
	if s.Door.Admits(store.Owner, cookieValue(r, instructorCookie)) {
		return identity{learner: store.Owner}, nil
	}
	who, known := keyOf(r)
	admitted := known && s.Door.Admits(who.learner, cookieValue(r, passCookie))
	scheme, code, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	switch {
	case admitted:
		if isPage(r) && !isPublic(r) {
			s.setKey(w, r, who.key)
		}
		return who, nil
	case isPublic(r):
		return identity{}, nil
	case !strings.EqualFold(scheme, "Bearer"):
		return identity{}, refusef(http.StatusUnauthorized, "This server needs the class code. Open the join link, or send the code as “Authorization: Bearer CODE”.")
	}
	instructor, err := s.try(r, code)
	switch {
	case err != nil:
		return identity{}, err
	case instructor:
		return identity{learner: store.Owner}, nil
	case r.Method == http.MethodGet && !isPage(r), slices.Contains([]string{"/api/run", "/api/grade"}, r.URL.Path):
		return identity{learner: scripts}, nil
	}
	return s.enrol(w, r)
}

// enrol lets in someone who has given the code. One who has a key from an earlier class keeps it, and so their work.
func (s *server) enrol(w http.ResponseWriter, r *http.Request) (identity, error) {
	if err := s.Door.Enrol(r.Context(), addressOf(r)); err != nil {
		return identity{}, atDoor(err)
	}
	who, _ := keyOf(r)
	s.setKey(w, r, who.key)
	s.Log.Info("a learner joined", learnerAttr(who.learner), "address", addressOf(r))
	return who, nil
}

// try is the only way to present a code or the secret, so that every guess counts.
func (s *server) try(r *http.Request, text string) (instructor bool, err error) {
	if instructor, err = s.Door.Try(r.Context(), addressOf(r), text); errors.Is(err, room.ErrWrongCode) {
		s.Log.Info("a wrong code was given", "address", addressOf(r))
	}
	return instructor, atDoor(err)
}

func atDoor(err error) error {
	switch {
	case errors.Is(err, room.ErrWrongCode):
		return refusef(http.StatusUnauthorized, "That is not this class’s code. Check it against the instructor’s screen.")
	case errors.Is(err, room.ErrGuessing):
		return refusef(http.StatusTooManyRequests, "That is not this class’s code. Many wrong codes have come from your network, so each try now waits its turn.")
	case errors.Is(err, room.ErrLongLine):
		return refusef(http.StatusTooManyRequests, "Too many are trying to join from your network, so your code was not checked. Try again.")
	case errors.Is(err, room.ErrClassFull):
		return refusef(http.StatusTooManyRequests, "Too many new learners have joined today. Try again in a minute, or ask the instructor to restart the server.")
	}
	return err
}

// addressOf believes no header: a guesser could write any. Behind a proxy, all share its address.
func addressOf(r *http.Request) string {
	host, _, _ := net.SplitHostPort(r.RemoteAddr)
	return host
}

func (s *server) joinByForm(w http.ResponseWriter, r *http.Request) error {
	r.Body = http.MaxBytesReader(w, r.Body, maxJoinFormBytes)
	if r.ParseForm() != nil {
		return s.askForCode(w, r, http.StatusBadRequest, "", "", "The form did not arrive whole. Type the code again.")
	}
	return s.join(w, r, r.PostForm.Get("code"), r.PostForm.Get("next"))
}

// join exchanges the code for cookies, and leads on to the next page, or else to the class.
func (s *server) join(w http.ResponseWriter, r *http.Request, code, next string) error {
	instructor, err := s.try(r, code)
	if instructor {
		return s.seatInstructor(w, r)
	}
	if err == nil && learnerOf(r) == "" {
		_, err = s.enrol(w, r)
	}
	if refused, ok := errors.AsType[*refusal](err); ok {
		return s.askForCode(w, r, refused.status, code, next, refused.message)
	} else if err != nil {
		return err
	}
	if next = localPath(next); s.Room != nil && (next == "" || next == "/") {
		next = "/class"
	}
	return leadTo(w, r, cmp.Or(next, "/"))
}

func (s *server) teach(w http.ResponseWriter, r *http.Request) error {
	instructor, err := s.try(r, chi.URLParam(r, "secret"))
	if instructor {
		return s.seatInstructor(w, r)
	}
	if refused, ok := errors.AsType[*refusal](err); ok && refused.status == http.StatusTooManyRequests {
		return s.askForCode(w, r, refused.status, "", "", refused.message)
	}
	return s.askForCode(w, r, http.StatusUnauthorized, "", "", "That is not this class’s link for the instructor. The server prints the right one when it starts.")
}

func (s *server) seatInstructor(w http.ResponseWriter, r *http.Request) error {
	s.setCookie(w, r, instructorCookie, s.Door.Pass(store.Owner))
	s.Log.Info("the instructor’s link was used", "address", addressOf(r))
	return leadTo(w, r, "/present")
}

// leadTo answers a request whose address may hold a secret, so no cache may keep it.
func leadTo(w http.ResponseWriter, r *http.Request, path string) error {
	w.Header().Set("Cache-Control", "no-store")
	http.Redirect(w, r, path, http.StatusSeeOther)
	return nil
}

// localPath is "" for anything that a browser might read as another site.
func localPath(link string) string {
	if _, err := url.Parse(link); err != nil || !strings.HasPrefix(link, "/") || strings.HasPrefix(link, "//") || strings.Contains(link, `\`) {
		return ""
	}
	return link
}

func (s *server) askForCode(w http.ResponseWriter, r *http.Request, status int, typed, next, problem string) error {
	adviseOn(w, status)
	return writeHTML(w, r, status, view.Join(s.site.Assets, typed, localPath(next), problem))
}

func (s *server) joinQR(w http.ResponseWriter, _ *http.Request) error {
	code, err := s.Door.QR()
	if err == nil {
		write(w, http.StatusOK, "image/svg+xml", code.SVG())
	}
	return err
}
