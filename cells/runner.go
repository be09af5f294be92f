// Package cells runs one cell on the native engine and on a reference engine, and judges the results.
//
// A cell's result is a function of its text, the tables and the cells above it. What those
// leave behind is a state: an immutable value, rebuilt by replay and cached by content.
package cells

import (
	"context"
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	"github.com/windownotebook/window-notebook/cells/load"
	"github.com/windownotebook/window-notebook/engine/diag"
)

// Runner runs cells. It is safe for concurrent use, and runs one cell at a time.
type Runner struct {
	reference Reference
	spark     SparkReference // nil without a cluster
	native    nativeEngine
	seed      maphash.Seed

	mutex   sync.Mutex
	tables  cache[content, load.File]
	states  cache[stateKey, state]
	reports cache[reportKey, report]
	queries cache[Cell, bool]
	lastID  uint64
}

type reportKey struct {
	stateKey         // the tables, and the text of every cell down to this one
	engine           Engine
	allRanks, script bool
}

// NewRunner returns a runner that checks against reference.
func NewRunner(reference Reference) *Runner {
	return &Runner{
		reference: reference,
		native:    realEngine(),
		seed:      maphash.MakeSeed(),
		tables:    cache[content, load.File]{maxItems: 128, maxBytes: 256 << 20},
		states:    cache[stateKey, state]{maxItems: 4096, maxBytes: 256 << 20},
		queries:   cache[Cell, bool]{maxItems: 4096, maxBytes: 16 << 20},
		reports:   cache[reportKey, report]{maxItems: 16, maxBytes: 128 << 20},
	}
}

// WithSpark lets the runner serve requests that use Spark.
func (r *Runner) WithSpark(cluster SparkReference) *Runner {
	r.spark = cluster
	return r
}

// Run runs a cell. Whatever is wrong with the request, its code or its tables comes back as a Rejected result.
func (r *Runner) Run(ctx context.Context, request Request) Response {
	if err := request.Validate(); err != nil {
		return Failure(request.Engine, diag.Invalid, "The request is malformed: "+err.Error()+".")
	}
	if request.UsesSpark() && r.spark == nil {
		return Failure(request.Engine, diag.Invalid, "There is no Spark to run this on. Start notebook with --spark sc://HOST:PORT, or set NOTEBOOK_SPARK.")
	}
	if request.Engine == "" {
		request.Engine = Both
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	session := r.reference.Open()
	defer session.Close()

	run := &run{Runner: r, ctx: ctx, session: session, script: request.Script, cluster: newClusterRun(request)}
	defer run.close()
	response, err := run.respond(request)
	if err != nil {
		failure := explain(ctx, err)
		return Failure(request.Engine, failure.Kind, failure.Error())
	}
	return response
}

func (r *run) close() {
	if r.python != nil {
		r.python.Close()
	}
}

func (r *run) respond(request Request) (Response, error) {
	if request.Inspect == InspectFile {
		return r.inspectFile(request.Tables[0]), nil
	}
	if task := request.Cluster; task != nil && task.Do != TakeSample {
		return r.list(*task)
	}
	if err := r.loadTables(request); err != nil {
		return Response{}, err
	}
	if request.Inspect != "" {
		return r.inspect(request)
	}
	if request.Trials != nil {
		return r.tryAll(request)
	}
	switch request.Export {
	case ExportSparkSession:
		return r.sparkSession(request.Above)
	case ExportSparkCell:
		return r.sparkCell(request)
	}
	var text strings.Builder
	for _, cell := range append(slices.Clip(request.Above), request.Cell()) {
		text.WriteString(cell.key())
	}
	key := reportKey{stateKey{r.state.id, text.String()}, request.Engine, request.AllRanks, request.Script}
	start := r.state
	found, kept := r.reports.get(key)
	if !kept || !request.Page.Turn {
		r.reports.makeRoom(key)
		if err := r.replay(request); err != nil {
			return Response{}, err
		}
		r.engine, r.allRanks = request.Engine, request.AllRanks
		if found = r.cell(request.Cell()); !request.Page.All && !found.cutShort() {
			r.reports.put(key, found, text.Len(), append(found.tables(), r.state.tables()...)...)
		}
	}
	if request.Cluster != nil {
		return r.sample(found, request.Page.Result)
	}
	if err := r.turnOnCluster(found, request); err != nil {
		return Response{}, err
	}
	if request.Export != "" {
		return found.download(request)
	}
	response := found.response(r.ctx, request, r.reference.Name())
	if request.Language == PySpark {
		r.advise(request, start, found.outcomes, response.Results)
	}
	return r.withRemarks(response), nil
}
