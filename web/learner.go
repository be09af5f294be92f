package web

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/web/store"
)

const (
	keyCookie     = "notebook-key"
	keyCookieDays = 400 // the most that browsers allow; every page renews it
)

type identityKey struct{}

// identity is who sent a request. The Owner has no key.
type identity struct {
	learner store.Learner
	key     string
}

func identityOf(r *http.Request) identity {
	who, _ := r.Context().Value(identityKey{}).(identity)
	return who
}

// learnerOf is whose work a request may read and change.
func learnerOf(r *http.Request) store.Learner { return identityOf(r).learner }

// identify is middleware for learnerOf.
func (s *server) identify(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		who := identity{learner: store.Owner}
		if s.Shared || cameByProxy(r) {
			who = recognise(w, r)
		}
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), identityKey{}, who)))
	})
}

// cameByProxy keeps a tunnel or a proxy in front of a loopback server from making every visitor the Owner.
func cameByProxy(r *http.Request) bool {
	return slices.ContainsFunc([]string{"Forwarded", "X-Forwarded-For", "X-Real-Ip"}, func(name string) bool { return r.Header.Get(name) != "" })
}

// recognise reads the learner's cookie, or gives a newcomer one.
func recognise(w http.ResponseWriter, r *http.Request) identity {
	var who identity
	known := false
	if cookie, err := r.Cookie(keyCookie); err == nil {
		who.key = cookie.Value
		who.learner, known = store.LearnerOf(who.key)
	}
	if !known {
		who.key = store.NewKey()
		who.learner, _ = store.LearnerOf(who.key)
	}
	// A cache may keep an asset's headers, and a late answer to a script must not undo a recovery.
	isAsset := strings.HasPrefix(r.URL.Path, "/static/") || r.URL.Path == "/favicon.ico"
	isPage := r.Method == http.MethodGet && !strings.HasPrefix(r.URL.Path, "/api/")
	if !isAsset && (isPage || !known) {
		setKey(w, r, who.key)
	}
	return who
}

func setKey(w http.ResponseWriter, r *http.Request, key string) {
	http.SetCookie(w, &http.Cookie{
		Name: keyCookie, Value: key, Path: "/", MaxAge: keyCookieDays * 24 * 60 * 60,
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: isSecure(r),
	})
}

func isSecure(r *http.Request) bool {
	return r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https"
}
