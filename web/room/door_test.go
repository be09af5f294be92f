package room_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/windownotebook/window-notebook/web/room"
	"github.com/windownotebook/window-notebook/web/store"
)

const classroom = "192.0.2.1"

func doorIn(t *testing.T, dir string, renew bool) *room.Door {
	t.Helper()
	work, err := store.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer work.Close()
	door, err := room.OpenDoor(t.Context(), work, "http://192.0.2.9:8080", renew)
	if err != nil {
		t.Fatal(err)
	}
	return door
}

func TestTheCodeIsForgivingAndLasts(t *testing.T) {
	dir := t.TempDir()
	first := doorIn(t, dir, false)
	code, secret := first.Code(), strings.TrimPrefix(first.InstructorPath(), "/teach/")
	if !regexp.MustCompile(`^\w{3}-\w{3}-\w{3}$`).MatchString(code) || strings.ContainsAny(code, "0O1IL2Z5S8B") {
		t.Errorf("the code is %q", code)
	}
	restarted, renewed := doorIn(t, dir, false), doorIn(t, dir, true)
	for text, want := range map[string]string{
		code: "learner", strings.ToLower(code): "learner", " " + strings.ReplaceAll(code, "-", " "): "learner", strings.ReplaceAll(code, "-", "–"): "learner",
		secret: "instructor", "": "nobody", code[1:]: "nobody", code + "A": "nobody", secret[1:]: "nobody", first.Pass(store.Owner): "nobody",
	} {
		got := "learner"
		if instructor, err := restarted.Try(t.Context(), classroom, text); err != nil {
			got = "nobody"
		} else if instructor {
			got = "instructor"
		}
		if got != want {
			t.Errorf("%q lets in %s, not %s", text, got, want)
		}
		if _, err := renewed.Try(t.Context(), classroom, text); err == nil {
			t.Errorf("%q opens a new class", text)
		}
	}
	pass := first.Pass("ann")
	if !restarted.Admits("ann", pass) || restarted.Admits("bob", pass) || restarted.Admits(store.Owner, pass) || renewed.Admits("ann", pass) {
		t.Error("a pass must be good for its own learner, in its own class")
	}
}

// guess keeps wrong codes coming from each address on so many connections, until the function that it returns counts them.
func guess(t *testing.T, door *room.Door, connections int, addresses ...string) (stop func() int64) {
	ctx, cancel := context.WithCancel(t.Context())
	var guessers sync.WaitGroup
	var answered atomic.Int64
	for i := range connections * len(addresses) {
		guessers.Go(func() {
			for ctx.Err() == nil {
				if _, err := door.Try(ctx, addresses[i%len(addresses)], "wrong"); !errors.Is(err, room.ErrLongLine) {
					answered.Add(1)
				}
			}
		})
	}
	return func() int64 {
		cancel()
		guessers.Wait()
		return answered.Load()
	}
}

func TestAClassGetsInPastAGuesserAtItsAddress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		door, began := doorIn(t, t.TempDir(), false), time.Now()
		stop := guess(t, door, 100, classroom)
		var class sync.WaitGroup
		for range 40 {
			class.Go(func() {
				for range 3 {
					_, _ = door.Try(t.Context(), classroom, "a typo")
					time.Sleep(5 * time.Second)
				}
				if _, err := door.Try(t.Context(), classroom, door.Code()); err != nil || time.Since(began) > 2*time.Minute {
					t.Errorf("a learner got %v after %v", err, time.Since(began))
				}
			})
		}
		class.Wait()
		if guesses := stop(); guesses < 100 || guesses > 21+int64(10*time.Since(began).Seconds()) {
			t.Errorf("%d guesses were answered in %v", guesses, time.Since(began))
		}
	})
}

func TestManyAddressesGuessNoFasterThanAFew(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		door := doorIn(t, t.TempDir(), false)
		var addresses []string
		for i := range 200 {
			addresses = append(addresses, fmt.Sprint("198.51.100.", i))
		}
		stop := guess(t, door, 2, addresses...)
		time.Sleep(time.Minute)
		if guesses := stop(); guesses < 1000 || guesses > 101+50*60 {
			t.Errorf("%d guesses were answered in a minute", guesses)
		}
	})
}

func TestTheRightCodeDoesNotJumpTheLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		door := doorIn(t, t.TempDir(), false)
		defer guess(t, door, 20, classroom)()
		synctest.Wait()
		impatient, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := door.Try(impatient, classroom, door.Code()); !errors.Is(err, room.ErrLongLine) {
			t.Errorf("a guesser who waits for no answer could tell the right code: %v", err)
		}
	})
}

func TestNewLearnersAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		door, began := doorIn(t, t.TempDir(), false), time.Now()
		joined := 0
		for ; joined < 10_000 && door.Enrol(t.Context(), classroom) == nil; joined++ {
			if waited := time.Since(began); joined < 1000 && waited > 0 || joined == 1100 && waited < 100*time.Second {
				t.Fatalf("learner %d joined after %v", joined, waited)
			}
		}
		if joined < 5000 || joined > 5300 {
			t.Errorf("%d joined in %v", joined, time.Since(began))
		}
	})
}
