package spark

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/phrase"
)

const longestMessage = 1000 // characters

var (
	condition = regexp.MustCompile(`^\[([A-Z_][A-Z0-9_.]*)\]`)
	// afterCause matches what follows the cause in Spark's messages: a state, a place in the text, a plan or a stack.
	afterCause = regexp.MustCompile(`(?s)\s*(SQLSTATE: |; line \d+ pos |;\n|\n== SQL|\n\tat |\n\nJVM stacktrace).*`)
)

// isForgotten reports whether the server no longer has the session, as after a restart or an idle hour.
func isForgotten(err error) bool {
	return strings.HasPrefix(status.Convert(err).Message(), "[INVALID_HANDLE.SESSION_")
}

func isLost(err error) bool {
	code := status.Code(err)
	return code == codes.Unavailable || code == codes.DeadlineExceeded || code == codes.Canceled
}

func tooManyRows(limit int) error {
	return diag.Limitf(diag.Span{}, "Spark's result has more than %s rows, which is too many to bring here.", phrase.Number(limit)).Hintf("Add a LIMIT.")
}

// explain words an error for a person. started says whether the session had been opened.
func (a address) explain(err error, started bool) *diag.Error {
	if own, ok := errors.AsType[*diag.Error](err); ok {
		return own
	}
	state := status.Convert(err)
	cause := phrase.Clip(afterCause.ReplaceAllString(strings.TrimSpace(a.hide(state.Message())), ""), longestMessage)
	absent := func(what, hint string) *diag.Error {
		return &diag.Error{Kind: diag.Limit, Code: cells.CodeNoCluster, Message: fmt.Sprintf("Spark at %s %s.", a.hostPort, what), Hint: hint + " The cause: " + cause}
	}
	switch code := state.Code(); {
	case code == codes.Unauthenticated || code == codes.PermissionDenied:
		return absent("refused the credentials", "Check the token in the connection string.")
	case code == codes.DeadlineExceeded:
		return absent("does not answer", "It may be overloaded or cut off. Run the cell again once it is back.")
	case !started && (strings.Contains(cause, "tls:") || strings.Contains(cause, "x509:")):
		return absent("cannot be reached over TLS", "Check use_ssl, which a token implies. SSL_CERT_FILE names a private authority's certificate.")
	case !started:
		return absent("cannot be reached", "Check that its Spark Connect server is running, and whether it needs use_ssl=true.")
	case isLost(err) || isForgotten(err):
		return absent("was lost", "Run the cell again once it is back.")
	}
	// Only a fault with one of Spark's conditions is the query's. Any other, such as a lost executor, is the cluster's.
	fault := &diag.Error{Kind: diag.Limit, Message: cause, Class: classOf(state)}
	if found := condition.FindStringSubmatch(cause); found != nil {
		fault.Code = found[1]
	}
	if fault.Code != "" && fault.Code != "OPERATION_CANCELED" || fault.Class == "AnalysisException" || fault.Class == "ParseException" {
		fault.Kind = diag.Invalid
	}
	return fault
}

// classOf names the exception as PySpark does.
func classOf(state *status.Status) string {
	for _, detail := range state.Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok {
			return strings.TrimPrefix(info.GetReason()[strings.LastIndexByte(info.GetReason(), '.')+1:], "Extended")
		}
	}
	return ""
}
