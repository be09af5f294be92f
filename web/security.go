package web

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// contentPolicy allows the server's own files and nothing else: no inline script or style, and no eval.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
	"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

func securityHeaders(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Permissions-Policy", "camera=(), geolocation=(), microphone=()")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("X-Frame-Options", "DENY")
		next.ServeHTTP(w, r)
	})
}

// guard makes middleware that stops every request for which check gives an error.
func (s *server) guard(check func(*http.Request) error) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return s.handle(func(w http.ResponseWriter, r *http.Request) error {
			err := check(r)
			if err == nil {
				next.ServeHTTP(w, r)
			}
			return err
		})
	}
}

func (s *server) checkOrigin(r *http.Request) error {
	var protection http.CrossOriginProtection
	isPublicURL := s.PublicURL != "" && r.Header.Get("Origin") == s.PublicURL // a proxy may have changed the Host
	if !isPublicURL && protection.Check(r) != nil {
		return refusef(http.StatusForbidden, "A page of another site may not run cells here.")
	}
	return nil
}

// checkHost defeats DNS rebinding, by which a foreign site points its own name at this server.
// A numeric address cannot be rebound, so a server that listens on a network answers to any.
func (s *server) checkHost(r *http.Request) error {
	host := (&url.URL{Host: r.Host}).Hostname()
	isHost := func(name string) bool { return strings.EqualFold(name, host) }
	if isHost("localhost") || host != "" && slices.ContainsFunc(s.Hosts, isHost) {
		return nil
	}
	if address, err := netip.ParseAddr(host); err == nil && (address.IsLoopback() || cameByNetwork(r)) {
		return nil
	}
	return refusef(http.StatusForbidden, "This server does not answer to the name %q. Use the address that it printed.", host)
}

func cameByNetwork(r *http.Request) bool {
	local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return ok && !local.IP.IsLoopback()
}
