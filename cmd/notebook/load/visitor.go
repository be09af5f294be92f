package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
)

// visitor is one browser: its own cookies and connections.
type visitor struct {
	client http.Client
	origin string
}

// arrive follows a link to the page that it leads to.
func arrive(ctx context.Context, link string) (*visitor, error) {
	address, err := url.Parse(link)
	if err != nil {
		return nil, err
	}
	jar, _ := cookiejar.New(nil) // it never fails
	v := &visitor{http.Client{Jar: jar, Transport: &http.Transport{}}, "http://" + address.Host}
	_, err = v.exchange(ctx, address.Path, nil)
	return v, err
}

// open posts a body as JSON or, with none, gets the path.
func (v *visitor) open(ctx context.Context, path string, body any) (io.ReadCloser, error) {
	method, sent := http.MethodGet, &bytes.Buffer{}
	if body != nil {
		if method = http.MethodPost; json.NewEncoder(sent).Encode(body) != nil {
			return nil, fmt.Errorf("%T is not JSON", body)
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, v.origin+path, sent)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := v.client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		defer response.Body.Close()
		said, _ := io.ReadAll(io.LimitReader(response.Body, 200))
		return nil, fmt.Errorf("%s: %s", response.Status, bytes.TrimSpace(said))
	}
	return response.Body, nil
}

func (v *visitor) exchange(ctx context.Context, path string, body any) ([]byte, error) {
	answer, err := v.open(ctx, path, body)
	if err != nil {
		return nil, err
	}
	defer answer.Close()
	return io.ReadAll(answer)
}
