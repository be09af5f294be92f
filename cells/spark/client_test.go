package spark

import (
	"context"
	"crypto/tls"
	"encoding/pem"
	"errors"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/compare"
	"github.com/windownotebook/window-notebook/cells/spark/sparktest"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/spark"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func clientOf(t *testing.T, address string) *Client {
	client := must(Connect(address))
	t.Cleanup(client.Close)
	return client
}

func wantNoCluster(t *testing.T, err error, words string) {
	t.Helper()
	fault, ok := errors.AsType[*diag.Error](err)
	if !ok || fault.Code != cells.CodeNoCluster || !strings.Contains(fault.Message, words) || strings.Contains(fault.Message+fault.Hint, "SECRET") {
		t.Fatalf("got %#v, want that Spark %s", err, words)
	}
}

// TestTokenGoesOverTLSAndIsNeverEchoed must be the first to use TLS, since Go reads SSL_CERT_FILE once.
func TestTokenGoesOverTLSAndIsNeverEchoed(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems do not read SSL_CERT_FILE")
	}
	issuer := httptest.NewTLSServer(nil)
	issuer.Close()
	file := filepath.Join(t.TempDir(), "authority.pem")
	if err := os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: issuer.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("SSL_CERT_FILE", file)
	var heard atomic.Value
	server := grpc.NewServer(grpc.Creds(credentials.NewTLS(&tls.Config{Certificates: issuer.TLS.Certificates, MinVersion: tls.VersionTLS12})),
		grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error {
			headers, _ := metadata.FromIncomingContext(stream.Context())
			heard.Store(strings.Join(append(headers.Get("authorization"), headers.Get("x-cluster")...), " "))
			return status.Errorf(codes.Unauthenticated, "no entry with %s", heard.Load())
		}))
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	go func() { _ = server.Serve(listener) }()
	defer server.Stop()
	_, port, _ := net.SplitHostPort(listener.Addr().String())

	_, err := clientOf(t, "sc://localhost:"+port+"/;token=SECRET;use_ssl=true").Query(t.Context(), "SELECT 1")
	if wantNoCluster(t, err, "over TLS"); heard.Load() != nil {
		t.Error("the token went to a server whose certificate has another name")
	}
	_, err = clientOf(t, "sc://127.0.0.1:"+port+"/;token=SECRET==;x-cluster=one").Query(t.Context(), "SELECT 1")
	if wantNoCluster(t, err, "refused the credentials"); heard.Load() != "Bearer SECRET== one" {
		t.Errorf("the server heard %q", heard.Load())
	}
}

func TestStopEndsTheWaitForASilentServer(t *testing.T) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := clientOf(t, "sc://"+listener.Addr().String()).Query(ctx, "SELECT 1"); err == nil || !strings.Contains(err.Error(), "out of time") {
		t.Errorf("got %v", err)
	}
}

// endless takes every core of the server, so that no other query ends until it is interrupted.
const endless = "SELECT max(hash(id)) FROM range(0, 100000000000000, 1, 64)"

// runEndless calls then once the job has reported progress, and gives the query's error.
func runEndless(ctx context.Context, client *Client, then func()) error {
	_, err := client.Query(cells.WithProgress(ctx, func(p cells.Progress) {
		if p.OnSpark && p.Done < 1 {
			then()
		}
	}), endless)
	return err
}

func wantAnswer(t *testing.T, client *Client) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	if rows, err := client.Query(ctx, "SELECT sum(id) FROM range(5)"); err != nil || rows.Columns[0].String(0) != "10" {
		t.Fatalf("the next query gave %v", err)
	}
}

func TestStopInterruptsTheJob(t *testing.T) {
	client := clientOf(t, sparktest.Address(t))
	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	if err := runEndless(ctx, client, stop); err == nil || !strings.Contains(err.Error(), "was stopped") {
		t.Fatalf("got %v", err)
	}
	wantAnswer(t, client)
}

func TestAbsentThenLostThenBack(t *testing.T) {
	link := sparktest.NewLink(t)
	client := clientOf(t, link.Address)
	link.Cut()
	_, err := client.Query(t.Context(), "SELECT 1")
	wantNoCluster(t, err, "cannot be reached")

	link.Mend()
	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	defer stop()
	wantNoCluster(t, runEndless(ctx, client, link.Cut), "was lost")

	link.Mend()
	wantAnswer(t, client) // and so the job that was left behind has ended
}

// relationOfQuery is a table that the native engine makes.
func relationOfQuery(t *testing.T, name, sql string) cells.SparkRelation {
	relation := cells.SparkRelation{Name: name, Table: must(engine.Exec(t.Context(), engine.Catalog{}, sql)).Table}
	for i, column := range relation.Table.Columns {
		relation.Fields = append(relation.Fields, spark.Field{Name: relation.Table.Names[i], Type: spark.TypeOf(column.Type())})
	}
	return relation
}

func TestLargeTableGoesOnceInPiecesAndAgainAfterARestart(t *testing.T) {
	link := sparktest.NewLink(t)
	client := clientOf(t, link.Address)
	const size = 8 << 20
	sent := func(name string) int64 {
		t.Helper()
		before, relation := link.Sent(), relationOfQuery(t, name, "SELECT i, repeat('x', 1024) AS s FROM range(8192) t(i)")
		answer, err := client.Run(t.Context(), cells.SparkQuery{SQL: "SELECT sum(i + length(s)) FROM " + quoted(name), Relations: []cells.SparkRelation{relation}})
		if err != nil || answer.Table.Columns[0].String(0) != "41938944" {
			t.Fatalf("got %v, %v", answer.Table, err)
		}
		return link.Sent() - before
	}
	if bytes := sent("one"); bytes < size || client.withTables.Load().uploads[0].pieces != 3 {
		t.Errorf("sent %d bytes as %+v", bytes, client.withTables.Load().uploads[0])
	}
	if bytes := sent("the `same` rows.again"); bytes > size/100 {
		t.Errorf("the same content took %d bytes", bytes)
	}
	if _, err := client.Run(t.Context(), cells.SparkQuery{SQL: "SELECT * FROM one"}); err == nil || !strings.Contains(err.Error(), "TABLE_OR_VIEW_NOT_FOUND") {
		t.Errorf("a table of an earlier query gave %v", err)
	}
	client.withTables.Load().id = "00000000-0000-4000-8000-" + client.withTables.Load().id[24:] // a session that the server has never seen
	if bytes := sent("one"); bytes < size {
		t.Errorf("a new session was sent %d bytes", bytes)
	}
}

func TestEveryTypeComesBackAsItWent(t *testing.T) {
	relation := relationOfQuery(t, "t", `SELECT * FROM (VALUES
		(true, (-128)::TINYINT, 32767::SMALLINT, -2147483647, 9223372036854775807, 12.50::DECIMAL(9,2), '-1234567890123456789012345678.0123456789'::DECIMAL(38,10),
			0.1::FLOAT, 'nan'::DOUBLE, '日本 ''é''' || chr(0), DATE '0001-01-01', TIMESTAMP '1969-12-31 23:59:59.999999', INTERVAL '3 days 00:00:00.000001', [1, NULL], {'a': [{'b': 1.5}], 'c d': 'x'}, NULL),
		(false, 0, 0, 0, 0, 0, 0, 'inf', -0.5, '', DATE '9999-12-31', TIMESTAMP '2024-03-31 02:30:00', INTERVAL '-90 minutes', [], {'a': NULL, 'c d': NULL}, NULL),
		(NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)) v("a b", "x.y")`)
	client := clientOf(t, sparktest.Address(t))
	for _, rows := range [][]int32{{0, 1, 2}, {}} {
		relation.Table = relation.Table.Take(rows)
		answer, err := client.Run(t.Context(), cells.SparkQuery{SQL: "SELECT * FROM t", Relations: []cells.SparkRelation{relation}})
		if err != nil {
			t.Fatal(err)
		}
		if diff := compare.Tables(relation.Table, answer.Table, compare.Options{}); !diff.Same() || answer.Table.Names[1] != "x.y" {
			t.Errorf("sent %v, got %v, which differ in %v", cells.TypeNames(relation.Table), answer.Types, diff.ColumnDiffers)
		}
	}
}

func TestValuesThatSparkLacksAreNamed(t *testing.T) {
	for value, want := range map[string]string{
		"DATE 'infinity'": "infinite", "[TIMESTAMP '-infinity']": "infinite", "INTERVAL 1 MONTH": "months", "170141183460469231731687303715884105727": "DECIMAL(38,0)",
	} {
		relation := relationOfQuery(t, "t", "SELECT "+value+" AS odd")
		if _, err := encode(relation.Table, relation.Fields); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "`odd`") {
			t.Errorf("%s gave %v", value, err)
		}
	}
}
