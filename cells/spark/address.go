package spark

import (
	"cmp"
	"crypto/tls"
	"errors"
	"math"
	"net"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
)

const (
	defaultPort = "15002"
	connectTime = 10 * time.Second
)

// address is a connection string, read. spark-connect-go's own reader ignores use_ssl, silently
// drops a token that ends in =, and quotes the whole string in its errors.
type address struct {
	hostPort    string
	user, agent string
	useTLS      bool
	headers     metadata.MD
	secrets     []string // the token, and the value of any other header, since it may be one
}

var (
	headerName  = regexp.MustCompile(`^[\w.-]+$`)
	headerValue = regexp.MustCompile(`^[ -~]+$`)
)

// parseAddress never quotes the string in an error: a slip can put the token anywhere in it.
func parseAddress(text string) (a address, err error) {
	place, parameters, _ := strings.Cut(strings.TrimSpace(text), ";")
	u, err := url.Parse(place)
	if err != nil || u.Scheme != "sc" || u.Hostname() == "" || u.User != nil || strings.ContainsAny(place, "?#=") || len(u.Path) > 1 {
		return a, errors.New("it must look like sc://HOST:PORT or sc://HOST:PORT/;token=TOKEN;use_ssl=true")
	}
	port := cmp.Or(u.Port(), defaultPort)
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return a, errors.New("its port must be from 1 to 65535")
	}
	given, err := parseParameters(parameters)
	if err != nil {
		return a, err
	}
	a = address{hostPort: net.JoinHostPort(u.Hostname(), port), user: "notebook", agent: "window-notebook", headers: metadata.MD{}}
	for name, value := range given {
		switch name {
		case "use_ssl":
		case "user_id":
			a.user = value
		case "user_agent":
			a.agent = value
		case "session_id":
			return a, errors.New("it cannot have a session_id, since the notebook keeps its tables in sessions of its own")
		case "token":
			a.headers.Set("authorization", "Bearer "+value)
			a.secrets = append(a.secrets, value)
		default:
			a.headers.Set(name, value)
			a.secrets = append(a.secrets, value)
		}
	}
	a.useTLS, err = wantsTLS(u.Hostname(), strings.ToLower(given["use_ssl"]), given["token"] != "")
	return a, err
}

func parseParameters(text string) (map[string]string, error) {
	given := map[string]string{}
	for parameter := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ';' }) {
		name, escaped, _ := strings.Cut(parameter, "=")
		value, err := url.PathUnescape(escaped)
		if err != nil || !headerName.MatchString(name) || !headerValue.MatchString(value) {
			return nil, errors.New("each of its parameters must be NAME=VALUE in ASCII, with %3B for ; and %25 for %")
		}
		given[strings.ToLower(name)] = value
	}
	return given, nil
}

// wantsTLS follows PySpark: a token implies TLS, except to localhost. It never lets one leave the machine in the clear.
func wantsTLS(host, useSSL string, hasToken bool) (bool, error) {
	switch {
	case useSSL == "":
		return hasToken && host != "localhost", nil
	case useSSL == "true":
		return true, nil
	case useSSL != "false":
		return false, errors.New("its use_ssl must be true or false")
	case hasToken && host != "localhost" && !net.ParseIP(host).IsLoopback():
		return false, errors.New("with use_ssl=false its token would cross the network in the clear")
	}
	return false, nil
}

// dial makes a connection, which reaches for the server only when it is first used.
func (a address) dial() (*grpc.ClientConn, error) {
	transport := insecure.NewCredentials()
	if a.useTLS {
		transport = credentials.NewTLS(&tls.Config{MinVersion: tls.VersionTLS12})
	}
	return grpc.NewClient("passthrough:///"+a.hostPort, grpc.WithTransportCredentials(transport),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: backoff.DefaultConfig, MinConnectTimeout: connectTime}),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
}

// hide takes the secrets out of what a server or a proxy said, which may echo them.
func (a address) hide(text string) string {
	const shortest = 4 // a shorter value would match ordinary words
	for _, secret := range a.secrets {
		if len(secret) >= shortest {
			text = strings.ReplaceAll(text, secret, "[hidden]")
		}
	}
	return text
}
