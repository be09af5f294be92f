package e2e

import (
	"bufio"
	"net/http"
	"net/http/cookiejar"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"
)

// greeting is what a server printed when it started.
type greeting struct {
	text, url string
	stop      func() (log string)
}

func (g greeting) link(lead string) string {
	line := regexp.MustCompile(`(?m)^` + lead + `.*`).FindString(g.text)
	return line[strings.LastIndexByte(line, ' ')+1:]
}

func greetingOf(t *testing.T, dataDir string, flags ...string) greeting {
	t.Helper()
	watchSources()
	command := exec.CommandContext(t.Context(), program, append([]string{"--addr", "127.0.0.1:0", "--data-dir", dataDir}, flags...)...)
	var log strings.Builder
	command.Stderr = &log
	stdout, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	g := greeting{stop: func() string {
		_ = command.Process.Kill()
		_ = command.Wait()
		return log.String()
	}}
	t.Cleanup(func() { g.stop() })
	defer time.AfterFunc(time.Minute, func() { _ = command.Process.Kill() }).Stop()
	for lines := bufio.NewScanner(stdout); lines.Scan() && !strings.HasPrefix(lines.Text(), "Press Ctrl+C"); {
		g.text += lines.Text() + "\n"
	}
	if g.url = g.link("Window Notebook is ready"); g.url == "" {
		t.Fatalf("the server printed %q and %q", g.text, g.stop())
	}
	return g
}

// checkLeads follows a link in a browser that keeps its cookies.
func checkLeads(t *testing.T, browser *http.Client, link string, status int, path string) {
	t.Helper()
	response, err := browser.Get(link)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != status || response.Request.URL.Path != path {
		t.Errorf("%s led to %s with %d", link, response.Request.URL, response.StatusCode)
	}
}

func withCookies() *http.Client {
	jar, _ := cookiejar.New(nil)
	return &http.Client{Jar: jar}
}

func TestAClassPrintsItsWaysIn(t *testing.T) {
	const learners, instructor = "Learners join at ", "Instructor's link"
	dir, ann := t.TempDir(), withCookies()
	first := greetingOf(t, dir, "--class", "--verbose")
	code, secret := strings.TrimPrefix(first.link(learners), first.url+"/join/"), strings.TrimPrefix(first.link(instructor), first.url+"/teach/")
	if len(code) != 11 || len(secret) != 26 || !strings.Contains(first.text, "█▀▀▀▀▀█") || !strings.Contains(first.text, "Only this machine") {
		t.Fatalf("the server printed:\n%s", first.text)
	}
	checkLeads(t, ann, first.url+"/work", http.StatusUnauthorized, "/work")
	checkLeads(t, ann, first.url+"/healthz", http.StatusOK, "/healthz")
	checkLeads(t, ann, strings.ToLower(first.link(learners)), http.StatusOK, "/class")
	checkLeads(t, ann, first.url+"/present", http.StatusForbidden, "/present")
	checkLeads(t, withCookies(), first.link(instructor), http.StatusOK, "/present")
	if log := first.stop(); !strings.Contains(log, `route="GET /join/{code}"`) || strings.Contains(strings.ToUpper(log), code) || strings.Contains(log, secret) {
		t.Errorf("the log is:\n%s", log)
	}

	proxied := greetingOf(t, dir, "--class", "--url", "https://class.example.org")
	if proxied.link(learners) != "https://class.example.org/join/"+code || proxied.link(instructor) != "https://class.example.org/teach/"+secret {
		t.Errorf("after a restart behind a proxy, the server printed:\n%s", proxied.text)
	}
	checkLeads(t, ann, proxied.url+"/work", http.StatusOK, "/work")
	proxied.stop()

	next := greetingOf(t, dir, "--new-class")
	if strings.Contains(next.text, code) || strings.Contains(next.text, secret) {
		t.Errorf("a new class printed:\n%s", next.text)
	}
	checkLeads(t, ann, next.url+"/work", http.StatusUnauthorized, "/work")
}

func TestOnePersonIsAskedNoCodeAndGetsNoLog(t *testing.T) {
	alone := greetingOf(t, t.TempDir())
	checkLeads(t, http.DefaultClient, alone.url+"/work", http.StatusOK, "/work")
	checkLeads(t, http.DefaultClient, alone.url+"/join", http.StatusNotFound, "/join")
	if log := alone.stop(); log != "" || strings.Contains(alone.text, "join") {
		t.Errorf("the server printed %q and logged %q", alone.text, log)
	}
}
