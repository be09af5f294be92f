package room

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// serveFeed serves a feed to the learner whom the path names.
func serveFeed(t *testing.T, feed *Feed) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := feed.Serve(r.Context(), w, r.URL.Path); err != nil {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	t.Cleanup(server.Close)
	t.Cleanup(feed.close)
	return server.URL + "/"
}

type listener struct{ *bufio.Reader }

func listenTo(t *testing.T, url string) listener {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = response.Body.Close() })
	return listener{bufio.NewReader(response.Body)}
}

// next gives the next event's name and fields, or "" at the end of the stream.
func (l listener) next() (name string, fields map[string]string) {
	for {
		line, err := l.ReadString('\n')
		if err != nil {
			return "", nil
		}
		if event, ok := strings.CutPrefix(line, "event: "); ok {
			name = strings.TrimSpace(event)
		} else if data, ok := strings.CutPrefix(line, "data: "); ok && json.Unmarshal([]byte(data), &fields) == nil {
			return name, fields
		}
	}
}

func quietFeed() *Feed {
	feed := newFeed()
	feed.beat = time.Hour
	feed.Publish(map[string]string{"source": "a", "result": "<table>"})
	return feed
}

func TestFeedSendsAllAndThenOnlyChanges(t *testing.T) {
	feed := quietFeed()
	url := serveFeed(t, feed)
	early := listenTo(t, url+"a")
	const awkward = "b\n\ndata: \"x\"\r\u2028"
	for _, step := range []struct{ publish, want map[string]string }{
		{nil, map[string]string{"source": "a", "result": "<table>"}},
		{map[string]string{"source": awkward, "result": "<table>"}, map[string]string{"source": awkward}},
		{map[string]string{"result": ""}, map[string]string{"source": awkward, "result": ""}},
	} {
		feed.Publish(step.publish)
		if name, got := early.next(); name != "stage" || !maps.Equal(got, step.want) {
			t.Fatalf("got %s %q, want %q", name, got, step.want)
		}
	}
	if _, got := listenTo(t, url+"b").next(); len(got) != 2 {
		t.Errorf("a late listener got %q", got)
	}
	feed.close()
	if _, err := io.ReadAll(early); err != nil {
		t.Errorf("the stream did not end with the feed: %v", err)
	}
	if err := feed.Serve(t.Context(), httptest.NewRecorder(), "c"); !errors.Is(err, ErrClosed) {
		t.Errorf("a closed feed gave %v", err)
	}
}

func TestFeedBeats(t *testing.T) {
	feed := newFeed()
	feed.beat = time.Millisecond
	if name, _ := listenTo(t, serveFeed(t, feed)+"a").next(); name != "beat" {
		t.Errorf("an idle feed sent %q", name)
	}
}

func TestListenersEndWithTheNewestStateWhateverTheySkip(t *testing.T) {
	feed := quietFeed()
	url := serveFeed(t, feed)
	states := make([]map[string]string, 20)
	var listeners sync.WaitGroup
	for i := range states {
		l := listenTo(t, url+strconv.Itoa(i))
		states[i] = map[string]string{}
		listeners.Go(func() {
			for name, fields := l.next(); name != ""; name, fields = l.next() {
				if maps.Copy(states[i], fields); fields["source"] == "last" {
					return
				}
			}
		})
	}
	want, random := map[string]string{"source": "last", "result": "<table>"}, rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		change := map[string]string{fmt.Sprint("field", random.IntN(30)): fmt.Sprint(random.IntN(3))}
		maps.Copy(want, change)
		feed.Publish(change)
	}
	feed.Publish(map[string]string{"source": "last"})
	listeners.Wait()
	for i, state := range states {
		if !maps.Equal(state, want) {
			t.Fatalf("listener %d has %v, want %v", i, state, want)
		}
	}
}

func TestStalledListenerIsDroppedAndHoldsUpNobody(t *testing.T) {
	feed := quietFeed()
	feed.patience = time.Second
	url := serveFeed(t, feed)
	listenTo(t, url+"stalled") // and never read
	keen := listenTo(t, url+"keen")
	keen.next()
	bulk, whileStalled := strings.Repeat("x", 128<<10), 0
	for deadline := time.Now().Add(time.Minute); feed.Followers("") == 2; whileStalled++ {
		source := strconv.Itoa(whileStalled) + bulk
		feed.Publish(map[string]string{"source": source})
		if _, got := keen.next(); got["source"] != source || time.Now().After(deadline) {
			t.Fatalf("after %d events the keen listener lacks one, or the stalled one is still there", whileStalled)
		}
	}
	feed.Publish(map[string]string{"source": "after"})
	if _, got := keen.next(); got["source"] != "after" {
		t.Error("the keen listener was dropped")
	}
}

func TestStreamsAreBounded(t *testing.T) {
	feed := quietFeed()
	url := serveFeed(t, feed)
	oldest := listenTo(t, url+"a")
	oldest.next()
	for range MaxLearnerStreams {
		listenTo(t, url+"a").next()
	}
	if name, _ := oldest.next(); name != "replaced" {
		t.Errorf("the oldest stream got %q", name)
	}
	if all, others := feed.Followers(""), feed.Followers("/a"); all != 1 || others != 0 {
		t.Errorf("one learner counts as %d, and as %d when left out", all, others)
	}
	last := &stream{func(error) {}}
	for i := MaxLearnerStreams; i < MaxStreams; i++ {
		if err := feed.join(strconv.Itoa(i), last); err != nil {
			t.Fatal(i, err)
		}
	}
	if err := feed.join("late", last); !errors.Is(err, ErrFull) {
		t.Errorf("a full feed gave %v", err)
	}
	feed.leave(strconv.Itoa(MaxStreams-1), last)
	if err := feed.join("late", last); err != nil {
		t.Errorf("a freed place gave %v", err)
	}
}
