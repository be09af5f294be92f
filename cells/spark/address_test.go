package spark

import (
	"strings"
	"testing"
)

func TestConnectionStrings(t *testing.T) {
	for _, c := range []struct {
		text, hostPort, authorization string
		useTLS                        bool
	}{
		{"sc://host", "host:15002", "", false},
		{"sc://[::1]:9/", "[::1]:9", "", false},
		{"sc://host:443/;use_ssl=true", "host:443", "", true},
		{"sc://host:443/;token=YWJj+/==", "host:443", "Bearer YWJj+/==", true},
		{"sc://host;token=a%3Bb;", "host:15002", "Bearer a;b", true},
		{"sc://localhost/;token=abc", "localhost:15002", "Bearer abc", false},
		{"sc://localhost/;token=abc;use_ssl=TRUE", "localhost:15002", "Bearer abc", true},
		{"sc://127.0.0.1/;token=abc;use_ssl=false", "127.0.0.1:15002", "Bearer abc", false},
	} {
		a, err := parseAddress(c.text)
		if got := strings.Join(a.headers.Get("authorization"), ""); err != nil || a.hostPort != c.hostPort || got != c.authorization || a.useTLS != c.useTLS {
			t.Errorf("%s gave %+v, %v", c.text, a, err)
		}
	}
}

func TestBadConnectionStringsAreNotQuoted(t *testing.T) {
	for _, text := range []string{
		"SECRET", "http://host/;token=SECRET", "sc://;token=SECRET", "sc://host:SECRET", "sc://host:99999/;token=SECRET", "sc://me:SECRET@host", "sc://host?token=SECRET",
		"sc://host/token=SECRET", "sc://host/;SECRET", "sc://host/;token=SECRET%", "sc://host/;token=SECRET%0A", "sc://host/;token=SECRET;use_ssl=false",
		"sc://host/;use_ssl=SECRET", "sc://host/;session_id=SECRET",
	} {
		if _, err := Connect(text); err == nil || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%s gave %v", text, err)
		}
	}
}

func FuzzParameters(f *testing.F) {
	f.Add("use_ssl=false;x-id=1")
	f.Add("user_id=%41;;")
	f.Fuzz(func(t *testing.T, parameters string) {
		a, err := parseAddress("sc://host/;" + parameters + ";token=SECRET")
		if err == nil && (!a.useTLS || a.hostPort != "host:15002") || err != nil && strings.Contains(err.Error(), "SECRET") {
			t.Errorf("gave %+v, %v", a, err)
		}
	})
}
