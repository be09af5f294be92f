package web

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/cells/worker"
	"github.com/windownotebook/window-notebook/web/store"
	"github.com/windownotebook/window-notebook/web/view"
)

const (
	keyCookie  = "notebook-key"
	cookieDays = 400 // the most that browsers allow; every page renews a learner's
)

type identityKey struct{}

// identity is who sent a request. The Owner has no key, and a stranger at the Door is no learner.
type identity struct {
	learner store.Learner
	key     string
}

func identityIn(ctx context.Context) identity {
	who, _ := ctx.Value(identityKey{}).(identity)
	return who
}

func identityOf(r *http.Request) identity { return identityIn(r.Context()) }

// actingAs makes a context whose runs have somebody's rights, and take their turn at the workers.
func actingAs(ctx context.Context, who identity) context.Context {
	return worker.ForLearner(context.WithValue(ctx, identityKey{}, who), string(who.learner))
}

// learnerOf is whose work a request may read and change.
func learnerOf(r *http.Request) store.Learner { return identityOf(r).learner }

// identify is middleware for learnerOf. It lets no stranger past a Door.
func (s *server) identify(next http.Handler) http.Handler {
	return s.handle(func(w http.ResponseWriter, r *http.Request) (err error) {
		who := identity{learner: store.Owner}
		if s.Door != nil {
			if who, err = s.admit(w, r); err != nil {
				return err
			}
		} else if s.Shared || cameByProxy(r) {
			who = s.recognise(w, r)
		}
		noteLearner(w, who.learner)
		role := view.Role{InClass: s.Room != nil, Instructor: who.learner == store.Owner}
		if role.Instructor {
			role.Cluster = s.Cluster
		}
		next.ServeHTTP(w, r.WithContext(view.WithRole(actingAs(r.Context(), who), role)))
		return nil
	})
}

// cameByProxy keeps a tunnel or a proxy in front of a loopback server from making every visitor the Owner.
func cameByProxy(r *http.Request) bool {
	return slices.ContainsFunc([]string{"Forwarded", "X-Forwarded-For", "X-Real-Ip"}, func(name string) bool { return r.Header.Get(name) != "" })
}

// recognise reads the learner's cookie, or gives a newcomer one.
func (s *server) recognise(w http.ResponseWriter, r *http.Request) identity {
	who, known := keyOf(r)
	// A cache may keep an asset's headers, and a late answer to a script must not undo a recovery.
	if !isAsset(r) && (isPage(r) || !known) {
		s.setKey(w, r, who.key)
	}
	return who
}

// keyOf is the learner whom the cookie names, or else a new one.
func keyOf(r *http.Request) (who identity, known bool) {
	who.key = cookieValue(r, keyCookie)
	if who.learner, known = store.LearnerOf(who.key); !known {
		who.key = store.NewKey()
		who.learner, _ = store.LearnerOf(who.key)
	}
	return who, known
}

func isAsset(r *http.Request) bool {
	return strings.HasPrefix(r.URL.Path, "/static/") || r.URL.Path == "/favicon.ico"
}

func isPage(r *http.Request) bool {
	return r.Method == http.MethodGet && !strings.HasPrefix(r.URL.Path, "/api/")
}

// setKey makes the browser a learner's, whom the Door then lets in.
func (s *server) setKey(w http.ResponseWriter, r *http.Request, key string) {
	s.setCookie(w, r, keyCookie, key)
	if learner, ok := store.LearnerOf(key); ok && s.Door != nil {
		s.setCookie(w, r, passCookie, s.Door.Pass(learner))
	}
}

func (s *server) setCookie(w http.ResponseWriter, r *http.Request, name, value string) {
	http.SetCookie(w, &http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: cookieDays * 24 * 60 * 60,
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: s.isSecure(r),
	})
}

func cookieValue(r *http.Request, name string) string {
	if cookie, err := r.Cookie(name); err == nil {
		return cookie.Value
	}
	return ""
}

func (s *server) isSecure(r *http.Request) bool {
	return r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https" || strings.HasPrefix(s.PublicURL, "https:")
}

// origin is how the sender of a request reaches the server.
func (s *server) origin(r *http.Request) string {
	switch {
	case s.PublicURL != "":
		return s.PublicURL
	case s.isSecure(r):
		return "https://" + r.Host
	}
	return "http://" + r.Host
}
