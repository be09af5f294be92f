package web

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine/phrase"
	"github.com/windownotebook/window-notebook/lessons"
	"github.com/windownotebook/window-notebook/web/store"
	"github.com/windownotebook/window-notebook/web/view"
)

// clusterGate is the only Runner that the server holds, so every run passes it. Spark SQL reads
// whatever the cluster can, so the cluster is the Owner's alone; a context that names nobody is refused too.
type clusterGate struct {
	runner  Runner
	cluster string
}

// Run implements Runner.
func (g clusterGate) Run(ctx context.Context, request cells.Request) (cells.Response, error) {
	switch {
	case !request.UsesSpark():
	case g.cluster == "":
		return cells.Response{}, refusef(http.StatusBadRequest, "This server has no Spark cluster. Start it with --spark sc://HOST:PORT.")
	case identityIn(ctx).learner != store.Owner:
		return cells.Response{}, refusef(http.StatusForbidden, "Only the instructor may use the Spark cluster, since Spark SQL reads whatever the cluster can.")
	}
	return g.runner.Run(ctx, request)
}

// routeCluster adds the cluster's catalog, one level at a time. See docs/cluster.md.
func (s *server) routeCluster(router chi.Router) {
	router = router.With(s.onlyInstructor)
	for _, verb := range []cells.ClusterVerb{cells.ListTables, cells.ListColumns} {
		router.Post("/api/cluster/"+string(verb), s.handle(s.listCluster(verb, false)))
		router.Post(view.ClusterURL(verb), s.handle(s.listCluster(verb, true)))
	}
}

func (s *server) listCluster(verb cells.ClusterVerb, drawn bool) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		var body struct {
			Name     cells.ClusterName `json:"name"`
			Language cells.Language    `json:"language"` // in which a picked name is inserted
		}
		if err := readJSON(w, r, &body); err != nil {
			return err
		}
		request := cells.Request{Engine: cells.Spark, Cluster: &cells.ClusterTask{Do: verb, Name: body.Name}}
		if err := validate(request); err != nil {
			return err
		}
		response, err := s.Runner.Run(r.Context(), request)
		switch {
		case err != nil:
			return err
		case response.Listing == nil:
			return notDone("Not listed.", response)
		case drawn:
			return writeHTML(w, r, http.StatusOK, view.ClusterListing(body.Language, response.Listing))
		}
		return writeJSON(w, http.StatusOK, response.Listing)
	}
}

func notDone(lead string, failure cells.Response) error {
	cause := failure.Results[0].Error
	return refusef(http.StatusUnprocessableEntity, "%s", strings.TrimSpace(lead+" "+cause.Message+" "+cause.Hint))
}

// sample makes a notebook of some whole partitions of a cluster's table, and the query that read it.
func (s *server) sample(w http.ResponseWriter, r *http.Request, body runBody, tables []cells.Table) error {
	request, err := body.asRun(tables)
	if err != nil {
		return err
	}
	request.Cluster = &cells.ClusterTask{Do: cells.TakeSample}
	if err := validate(request); err != nil {
		return err
	}
	response, err := s.Runner.Run(r.Context(), request)
	if err != nil {
		return err
	}
	sample, files := response.Sample, lessons.Files{}
	if sample == nil {
		return notDone("No sample was taken.", response)
	}
	document := lessons.Notebook{
		Title:  phrase.Clip("Sample of "+sample.Of, lessons.MaxNameLength-1),
		Tables: []lessons.NotebookTable{{Name: sample.Table, File: sample.Table + ".parquet", Digest: files.Add(response.File)}},
		Cells: []lessons.NotebookCell{
			{ID: "about", Kind: lessons.MarkdownCell, Source: aboutSample(sample)},
			{ID: "query", Kind: lessons.SQLCell, Dialect: cells.SparkDialect, Source: sample.Query},
		},
	}
	return s.createWithFiles(w, r, document, files)
}

// aboutSample is Markdown that says what a sample holds.
func aboutSample(sample *cells.Sample) string {
	var text strings.Builder
	fmt.Fprintf(&text, "**This is a sample, not the whole table.** %s holds every row of %s of the cluster’s %s:\n\n",
		codeSpan(sample.Table), phrase.Count(len(sample.Partitions), "partition"), codeSpan(sample.Of))
	for _, partition := range sample.Partitions {
		keys := make([]string, len(sample.Keys))
		for i, value := range partition.Values {
			if keys[i] = codeSpan(sample.Keys[i] + " IS NULL"); value != nil {
				keys[i] = codeSpan(sample.Keys[i] + " = " + phrase.Clip(*value, 80))
			}
		}
		fmt.Fprintf(&text, "- %s: %s\n", strings.Join(keys, ", "), phrase.Count(partition.Rows, "row"))
	}
	return text.String() + "\nA window sees the same rows here as on the cluster. Whatever reaches across partitions, such as a grand total or a LIMIT, sees only these.\n"
}

// codeSpan keeps any text from being read as Markdown.
func codeSpan(text string) string {
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + " " + strings.Join(strings.Fields(text), " ") + " " + fence
}
