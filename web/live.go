package web

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"sync"

	"github.com/windownotebook/window-notebook/lessons"
)

// Live serves the course in a folder, in place of config.Course, and loads it again when a file of it changes.
// While the files are at fault, it serves the last sound course under a list of the faults.
//
// Nothing watches the folder. Each request looks at the files that the last load opened, or failed to,
// which works on any file system and however an editor saves. Open pages ask for /api/version every second.
func Live(config Config, folder fs.FS) http.Handler {
	config.Course = &lessons.Course{Title: "Your course"}
	return &live{config: config, folder: folder, lanes: newLanes()}
}

type live struct {
	lanes  *lanes
	folder fs.FS

	mu     sync.Mutex
	config Config
	read   *stampingFS // nil before the first load
	site   http.Handler
}

// ServeHTTP implements http.Handler.
func (l *live) ServeHTTP(w http.ResponseWriter, r *http.Request) { l.current().ServeHTTP(w, r) }

func (l *live) current() http.Handler {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.read != nil && !l.read.changed() {
		return l.site
	}
	l.read = &stampingFS{folder: l.folder, stamps: map[string]string{}}
	course, err := lessons.Load(l.read)
	if err == nil {
		l.config.Course = course
	}
	faults, _ := errors.AsType[lessons.Faults](err) // Load has no other kind of error
	l.site = newSite(l.config, l.lanes, fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, l.read.stamps))), faults)
	return l.site
}

// stampingFS notes the state of each file just before it is first opened, so a save during a load is noticed too.
type stampingFS struct {
	folder fs.FS
	stamps map[string]string
}

// Open implements fs.FS.
func (s *stampingFS) Open(name string) (fs.File, error) {
	if _, known := s.stamps[name]; !known {
		s.stamps[name] = s.stamp(name)
	}
	return s.folder.Open(name)
}

func (s *stampingFS) stamp(name string) string {
	info, err := fs.Stat(s.folder, name)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano(), info.Mode())
}

func (s *stampingFS) changed() bool {
	for name, stamp := range s.stamps {
		if s.stamp(name) != stamp {
			return true
		}
	}
	return false
}

func (s *server) version(w http.ResponseWriter, _ *http.Request) error {
	return writeJSON(w, http.StatusOK, map[string]string{"version": s.site.Version})
}
