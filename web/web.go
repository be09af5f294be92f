// Package web serves the lessons and runs their cells. It holds HTTP and nothing else; web/view draws the pages.
package web

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"sync"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/lessons"
	"github.com/windownotebook/window-notebook/lessons/grade"
	"github.com/windownotebook/window-notebook/web/room"
	"github.com/windownotebook/window-notebook/web/static"
	"github.com/windownotebook/window-notebook/web/store"
	"github.com/windownotebook/window-notebook/web/view"
)

// Runner runs cells. A fault in a cell is part of the response; an error means that there is no answer.
type Runner interface {
	Run(ctx context.Context, request cells.Request) (cells.Response, error)
}

// Config is what a server needs.
type Config struct {
	Course *lessons.Course
	Runner Runner
	Store  *store.Store
	Door   *room.Door   // nil: no code is asked
	Shared bool         // learners are told apart by a cookie; otherwise every request is the owner's
	Room   *room.Room   // nil: there is no class
	Hosts  []string     // host names to answer to besides localhost, without ports
	Log    *slog.Logger // nil means slog.Default

	// PublicURL is the address of a proxy in front of the server, as in "https://class.example.org", or "".
	PublicURL string
	// Cluster is the host and port of Spark, for display, or "" if there is none.
	Cluster string
}

type server struct {
	Config
	site   view.Site
	grader *grade.Grader
	lanes  *lanes // which outlast a load of the course

	// opening maps a *lessons.Cell to the cells.Response of its own text, so that
	// a lesson opens at once even while every worker is busy.
	opening sync.Map
	// previews maps a *lessons.Exercise to its view.Preview.
	previews sync.Map
	// examples maps a *fn.Func to its view.Example.
	examples sync.Map
	// inspections holds a place for each inspection under way.
	inspections chan struct{}
}

// New returns the handler of the whole site.
func New(config Config) http.Handler { return newSite(config, newLanes(), "", nil) }

// newSite serves one load of a course. All that it keeps goes with it when the course is loaded again.
func newSite(config Config, lanes *lanes, version string, faults lessons.Faults) http.Handler {
	config.Log = cmp.Or(config.Log, slog.Default())
	config.Runner = clusterGate{config.Runner, config.Cluster}
	s := &server{Config: config, lanes: lanes, grader: grade.NewGrader(config.Runner), inspections: make(chan struct{}, inspectionsAtOnce)}
	s.site = view.Site{Course: config.Course, Assets: "/static/" + static.Version(), Version: version, Faults: faults}

	router := chi.NewRouter()
	router.Use(s.watch, securityHeaders, s.guard(s.checkHost), s.guard(s.checkOrigin), s.identify, s.keepInLane, s.withItems, middleware.GetHead)
	router.NotFound(s.handle(notFound))
	router.MethodNotAllowed(s.handle(wrongMethod(router)))

	router.Get("/", s.handle(s.page(view.Home)))
	router.Get("/lessons/{lesson}", s.handle(s.lesson))
	s.routeCells(router, "/lessons/{lesson}")
	s.routeExercises(router)
	s.routeDoor(router)
	s.routeWork(router)
	s.routeReference(router)
	s.routeNotebooks(router)
	s.routePresenter(router)
	s.routeRoom(router)
	s.routeCluster(router)
	router.Get("/api/functions", s.handle(functions(sync.OnceValues(functionsJSON))))
	router.Get("/api/version", s.handle(s.version))
	router.With(streamProgress).Post("/api/run", s.handle(s.runAPI))
	router.Get(s.site.Assets+"/*", s.handle(asset))
	router.Handle("/favicon.ico", http.RedirectHandler(s.site.Assets+"/favicon.svg", http.StatusFound))
	return router
}
