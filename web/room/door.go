// Package room is the live class: who may enter it, what the instructor shows, and what the learners answer.
package room

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"strings"
	"time"
	"unicode"

	"golang.org/x/time/rate"

	"github.com/windownotebook/window-notebook/web/store"
)

const (
	// codeAlphabet has no two characters that look alike from the back row.
	codeAlphabet = "ACDEFHJKMNPQRTVWXY34679"
	codeLength   = 9
	codeGroup    = 3

	doorSetting = "door"

	// Wrong codes. At the overall rate, 120 days of guessing find the code with a chance of 1 in 3,400.
	guessBurst, guessesASecond       = 20, 10 // from one address
	allGuessBurst, allGuessesASecond = 100, 50

	// New learners. A whole class may share one address.
	newcomerBurst, newcomersASecond = 1000, 1 // from one address
	newcomersADay                   = 5000

	// doorPatience is how long anyone stands in a line.
	doorPatience = 30 * time.Second
	// addressLines is how many lines the addresses are spread over, so that many addresses take no more memory than few.
	addressLines = 256
)

// Why a Door stays shut.
var (
	ErrWrongCode = errors.New("the code is wrong")
	ErrGuessing  = errors.New("the code is wrong, as were many before it")
	ErrLongLine  = errors.New("too many are waiting to be let in")
	ErrClassFull = errors.New("too many new learners have joined today")
)

// Door knows who may enter: learners by a short code, and the instructor by a long secret.
// Either is exchanged for a pass, which is signed with a key of its own and so tells nothing of them.
type Door struct {
	keys doorKeys
	url  string

	seed      maphash.Seed
	addresses [addressLines]struct{ guesses, newcomers *line }
	guesses   *line
	newcomers *rate.Limiter
}

// doorKeys is what a Door keeps in the store.
type doorKeys struct {
	Code    string `json:"code"`
	Secret  string `json:"secret"`
	Signing string `json:"signing"`
}

// OpenDoor opens the door that the data folder remembers, or a new one, which no earlier code, secret or pass opens.
// The url is where learners reach the server, as in "http://192.168.1.20:8080".
func OpenDoor(ctx context.Context, work *store.Store, url string, renew bool) (*Door, error) {
	d := &Door{
		url: url, seed: maphash.MakeSeed(), guesses: newLine(allGuessesASecond, allGuessBurst),
		newcomers: rate.NewLimiter(rate.Every(24*time.Hour/newcomersADay), newcomersADay),
	}
	for i := range d.addresses {
		d.addresses[i].guesses, d.addresses[i].newcomers = newLine(guessesASecond, guessBurst), newLine(newcomersASecond, newcomerBurst)
	}
	kept, err := work.Setting(ctx, doorSetting)
	if err != nil {
		return nil, err
	}
	if kept != nil && !renew {
		if json.Unmarshal(kept, &d.keys) != nil || d.keys.Code == "" || d.keys.Secret == "" || d.keys.Signing == "" {
			return nil, fmt.Errorf("the class code in %s is damaged; --new-class makes another", work.Dir())
		}
		return d, nil
	}
	d.keys = doorKeys{Code: newCode(), Secret: rand.Text(), Signing: rand.Text()}
	if kept, err = json.Marshal(d.keys); err != nil {
		return nil, err
	}
	return d, work.SaveSetting(ctx, doorSetting, kept)
}

func newCode() string {
	var code []byte
	for random := make([]byte, 1); len(code) < codeLength+codeLength/codeGroup-1; {
		_, _ = rand.Read(random) // it never fails
		if len(code)%(codeGroup+1) == codeGroup {
			code = append(code, '-')
		} else if int(random[0]) < len(codeAlphabet) {
			code = append(code, codeAlphabet[random[0]])
		}
	}
	return string(code)
}

// Code is what learners type, as in "K7M-Q4X-9TD".
func (d *Door) Code() string { return d.keys.Code }

// JoinURL is the link that lets a learner in.
func (d *Door) JoinURL() string { return d.url + "/join/" + d.keys.Code }

// InstructorPath is the path of the link that makes its holder the instructor.
func (d *Door) InstructorPath() string { return "/teach/" + d.keys.Secret }

// Try checks a code or a secret that came from an address.
//
// Every try waits its turn, right or wrong, or a quick answer would tell a guesser which it was. Only a wrong one holds up the line,
// so a guesser delays those who share the address by a tenth of a second for each guess that is waiting, and bars nobody.
func (d *Door) Try(ctx context.Context, address, text string) (instructor bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, doorPatience)
	defer cancel()
	own := d.addresses[d.lineOf(address)].guesses
	for _, l := range []*line{own, d.guesses} {
		if err := l.reachFront(ctx); err != nil {
			return false, err
		}
		defer l.leave()
	}
	instructor = sameCode(text, d.keys.Secret)
	if learner := sameCode(text, d.keys.Code); learner || instructor {
		return instructor, nil
	}
	d.guesses.pace.Allow()
	if own.pace.Allow(); own.pace.Tokens() < 1 {
		return false, ErrGuessing
	}
	return false, ErrWrongCode
}

func (d *Door) lineOf(address string) uint64 { return maphash.String(d.seed, address) % addressLines }

// sameCode ignores case, spaces and dashes, and takes the same time wherever the two differ.
func sameCode(typed, code string) bool {
	digest := func(text string) []byte {
		sum := sha256.Sum256([]byte(strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return unicode.ToUpper(r)
			}
			return -1
		}, text)))
		return sum[:]
	}
	return subtle.ConstantTimeCompare(digest(typed), digest(code)) == 1
}

// Enrol counts one more learner, who has given the code. Each has a quota and a share of the workers, so they cannot be free.
func (d *Door) Enrol(ctx context.Context, address string) error {
	ctx, cancel := context.WithTimeout(ctx, doorPatience)
	defer cancel()
	own := d.addresses[d.lineOf(address)].newcomers
	if err := own.reachFront(ctx); err != nil {
		return err
	}
	defer own.leave()
	if own.pace.Allow(); !d.newcomers.Allow() {
		return ErrClassFull
	}
	return nil
}

// Pass is the proof that a learner has been let in. The Owner's is the instructor's.
func (d *Door) Pass(learner store.Learner) string {
	mac := hmac.New(sha256.New, []byte(d.keys.Signing))
	mac.Write([]byte(learner))
	return hex.EncodeToString(mac.Sum(nil))
}

// Admits checks a pass.
func (d *Door) Admits(learner store.Learner, pass string) bool {
	return hmac.Equal([]byte(pass), []byte(d.Pass(learner)))
}

// line lets people through in the order of their coming, while its pace has a token to spare.
type line struct {
	front chan struct{}
	pace  *rate.Limiter
}

func newLine(perSecond rate.Limit, burst int) *line {
	return &line{make(chan struct{}, 1), rate.NewLimiter(perSecond, burst)}
}

// reachFront waits for those ahead, and then for a token, which it does not take. Unless it fails, leave must follow.
func (l *line) reachFront(ctx context.Context) error {
	select {
	case l.front <- struct{}{}:
	case <-ctx.Done():
		return ErrLongLine
	}
	for lack := 1 - l.pace.Tokens(); lack > 0; lack = 1 - l.pace.Tokens() {
		select {
		case <-time.After(time.Duration(lack/float64(l.pace.Limit())*float64(time.Second)) + time.Microsecond):
		case <-ctx.Done():
			l.leave()
			return ErrLongLine
		}
	}
	return nil
}

func (l *line) leave() { <-l.front }
