package spark

import (
	"context"
	"errors"
	"io"
	"strconv"
	"time"

	"github.com/google/uuid"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine/table"
)

const (
	answerTime   = 60 * time.Second // for a call that starts no job; a cold server takes a good part of it
	checkEvery   = 10 * time.Second // that the server still answers, while a job runs
	farewellTime = time.Second      // for an Interrupt or a ReleaseSession
)

// session is one Spark session, on a connection of its own.
type session struct {
	address    address
	connection *grpc.ClientConn
	id         string
	serverID   string // by which a restarted server knows that it has lost the session
	version    string
	legacy     bool // ANSI mode is off

	holdings
}

func (s *session) start(ctx context.Context) (err error) {
	if s.version, err = s.askVersion(ctx); err != nil {
		return err
	}
	return s.configure(ctx, false)
}

func (s *session) askVersion(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	response, err := s.call(ctx, "AnalyzePlan", object{"spark_version": object{}})
	if err != nil {
		return "", err
	}
	return field(response, "spark_version", "version").String(), nil
}

// configure sets what the native engine assumes, whatever the cluster's defaults are.
func (s *session) configure(ctx context.Context, legacy bool) error {
	ctx, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	response, err := s.call(ctx, "Config", s.observed(object{"operation": object{"set": object{"pairs": []object{
		{"key": "spark.sql.session.timeZone", "value": "UTC"},
		{"key": "spark.sql.ansi.enabled", "value": strconv.FormatBool(!legacy)},
	}}}}))
	if err == nil {
		s.legacy, s.serverID = legacy, field(response, "server_side_session_id").String()
	}
	return err
}

func (s *session) observed(fields object) object {
	if s.serverID != "" {
		fields["client_observed_server_side_session_id"] = s.serverID
	}
	return fields
}

// execute runs a plan, and hands each batch of Arrow to onBatch. However it ends, no job is left running.
func (s *session) execute(ctx context.Context, plan object, onBatch func([]byte) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go s.watch(ctx, cancel)
	operation, reported := uuid.NewString(), false
	err := s.stream(ctx, "ExecutePlan", s.observed(object{"operation_id": operation, "plan": plan}), func(response protoreflect.Message) error {
		if done, known := progressOf(response); known && done < 1 {
			reported = true
			cells.ReportProgress(ctx, cells.Progress{OnSpark: true, Done: done})
		}
		if batch := field(response, "arrow_batch", "data").Bytes(); len(batch) > 0 {
			return onBatch(batch)
		}
		return nil
	})
	if reported {
		cells.ReportProgress(ctx, cells.Progress{OnSpark: true, Done: 1})
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	s.interrupt(context.WithoutCancel(ctx), operation) // hanging up does not end a job
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// watch gives up on a server that falls silent. A job may say nothing for long, and servers punish gRPC's own pings.
func (s *session) watch(ctx context.Context, giveUp context.CancelCauseFunc) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(checkEvery):
		}
		if _, err := s.askVersion(ctx); status.Code(err) == codes.DeadlineExceeded {
			giveUp(err)
		}
	}
}

func (s *session) interrupt(ctx context.Context, operation string) {
	ctx, cancel := context.WithTimeout(ctx, farewellTime)
	defer cancel()
	_, _ = s.call(ctx, "Interrupt", object{"interrupt_type": "INTERRUPT_TYPE_OPERATION_ID", "operation_id": operation}) // the caller has an error already
}

// release ends the session's jobs and frees its tables. A server that cannot be told drops the session once it is idle.
func (s *session) release() {
	ctx, cancel := context.WithTimeout(context.Background(), farewellTime)
	defer cancel()
	_, _ = s.call(ctx, "ReleaseSession", object{})
}

func (s *session) close() {
	s.release()
	_ = s.connection.Close()
}

// progressOf is the share of the known tasks that have finished.
func progressOf(response protoreflect.Message) (done float64, known bool) {
	var finished, all int64
	for stages, i := field(response, "execution_progress", "stages").List(), 0; i < stages.Len(); i++ {
		finished += field(stages.Get(i).Message(), "num_completed_tasks").Int()
		all += field(stages.Get(i).Message(), "num_tasks").Int()
	}
	return float64(finished) / float64(max(all, 1)), all > 0
}

func relationOf(sql string) object { return object{"sql": object{"query": sql}} }

// query runs SQL. If maxRows is not 0, a longer result is refused.
func (s *session) query(ctx context.Context, sql string, maxRows int) (*table.Table, error) {
	var rows batches
	relation := relationOf(sql)
	if maxRows > 0 {
		relation = object{"limit": object{"input": relation, "limit": maxRows + 1}}
	}
	if err := s.execute(ctx, object{"root": relation}, rows.add); err != nil {
		return nil, err
	}
	result := rows.table()
	if maxRows > 0 && result.Len() > maxRows {
		return nil, tooManyRows(maxRows)
	}
	return result, nil
}
