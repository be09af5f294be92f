package web_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/lessons"
	"github.com/windownotebook/window-notebook/web"
)

// echoTables answers with the contents of the files that a run was given.
func echoTables(ctx context.Context, request cells.Request) (cells.Response, error) {
	for _, table := range request.Tables {
		content, err := os.ReadFile(table.Path)
		if err != nil {
			return cells.Response{}, err
		}
		request.Source += string(content)
	}
	return echo(ctx, request)
}

func twoLearners(t *testing.T) (ann, bob *visitor) {
	site := web.New(web.Config{Course: &lessons.Course{}, Runner: runnerFunc(echoTables), Store: openStore(t), Shared: true})
	return &visitor{T: t, site: site}, &visitor{T: t, site: site}
}

// post gives one field of the answer.
func (v *visitor) post(path, body string, status int, field string) string {
	v.Helper()
	var answer map[string]any
	if err := json.Unmarshal(v.send(http.MethodPost, path, body, status).Body.Bytes(), &answer); err != nil {
		v.Fatal(err)
	}
	return fmt.Sprint(answer[field])
}

func (v *visitor) uploadTable(content string) string {
	v.Helper()
	return fmt.Sprintf(`{"name": "t", "file": "t.csv", "digest": %q}`, v.post("/api/uploads", content, http.StatusCreated, "digest"))
}

func notebookOf(title, table string) string {
	return fmt.Sprintf(`{"title": %q, "cells": [{"id": "a", "kind": "sql", "source": "FROM t"}], "tables": [%s]}`, title, table)
}

func (v *visitor) runIn(page string) string {
	v.Helper()
	return v.send(http.MethodPost, page+"/cells/a", `{"source": ""}`, http.StatusOK).Body.String()
}

// reachesNothing tries every route under a notebook's or a share's path.
func (v *visitor) reachesNothing(page, table string) {
	v.Helper()
	for _, path := range []string{page, "/api" + page, "/api" + page + "/export/md"} {
		v.send(http.MethodGet, path, "", http.StatusNotFound)
	}
	for path, body := range map[string]string{
		"/cells/a": `{"source": "", "download": "csv"}`, "/cells/a/inspect": "{}", "/cells/a/tables": "{}",
		"/reading": `{"table": ` + table + `}`, "/copy": "", "/delete": "", "/share": "", "/revoke": "",
	} {
		v.send(http.MethodPost, page+path, body, http.StatusNotFound)
	}
}

func TestANotebookIsItsOwnersAlone(t *testing.T) {
	ann, bob := twoLearners(t)
	table := ann.uploadTable("private")
	page := ann.post("/notebooks", notebookOf("Ann's", table), http.StatusCreated, "url")
	if !strings.Contains(ann.runIn(page), "ran private") {
		t.Error("a run did not get its notebook's file")
	}

	bobs := bob.post("/notebooks", notebookOf("Bob's", ""), http.StatusCreated, "url")
	bob.reachesNothing(page, table)
	bob.send(http.MethodPost, page, `{"revision": 1, "value": `+notebookOf("Taken", "")+`}`, http.StatusNotFound)
	bob.send(http.MethodPost, bobs+"/reading", `{"table": `+table+`}`, http.StatusNotFound)
	bob.send(http.MethodPost, bobs, `{"revision": 1, "value": `+notebookOf("Bob's", table)+`}`, http.StatusUnprocessableEntity)
	if strings.Contains(bob.read("/notebooks"), page) || !strings.Contains(ann.read("/notebooks"), page) {
		t.Error("the lists are not each learner's own")
	}
}

func TestAShareIsACopyUntilItIsRevoked(t *testing.T) {
	ann, bob := twoLearners(t)
	table, later := ann.uploadTable("first"), ann.uploadTable("later")
	page := ann.post("/notebooks", notebookOf("Shown", table), http.StatusCreated, "url")
	link := ann.post(page+"/share", "", http.StatusOK, "url")
	ann.send(http.MethodPost, page, `{"revision": 1, "value": `+notebookOf("Hidden", later)+`}`, http.StatusOK)

	if got := bob.read(link); !strings.Contains(got, "<h1>Shown") || strings.Contains(got, "Hidden") || strings.Contains(got, page) {
		t.Error("the share shows more than the copy")
	}
	if !strings.Contains(bob.runIn(link), "ran first") {
		t.Error("a run did not get the copy's file")
	}
	bob.send(http.MethodPost, link+"/reading", `{"table": `+later+`}`, http.StatusNotFound)
	bob.send(http.MethodPost, link, `{"revision": 1}`, http.StatusMethodNotAllowed)
	fork := bob.post(link+"/copy", "", http.StatusCreated, "url")

	ann.send(http.MethodPost, page+"/revoke", "", http.StatusOK)
	bob.reachesNothing(link, table)
	ann.send(http.MethodPost, page+"/delete", "", http.StatusOK)
	if !strings.Contains(bob.runIn(fork), "ran first") {
		t.Error("the fork lost its file")
	}
}

// The page's script counts on lists, whatever a client left out.
func TestANotebookHasLists(t *testing.T) {
	ann, _ := twoLearners(t)
	page := ann.post("/notebooks", `{"title": "Bare"}`, http.StatusCreated, "url")
	if got := ann.read("/api" + page); !strings.Contains(got, `"cells":[],"tables":[]`) {
		t.Errorf("it reads %s", got)
	}
}

func TestACopyOfALessonKeepsItsLinks(t *testing.T) {
	if got := serve(newSite(t, echo), newRequest(http.MethodGet, "/notebooks/two.md", "")).Header().Get("Location"); got != "/lessons/two" {
		t.Errorf("the link leads to %q", got)
	}
}
