// Package static embeds the page's style sheets, scripts and icon.
package static

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"path"
)

// Files holds every asset.
//
//go:embed css js favicon.svg
var Files embed.FS

// TypeOf is an asset's media type. Package mime would ask the system, and on Windows any program can change its answer.
func TypeOf(name string) string {
	return map[string]string{".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml"}[path.Ext(name)]
}

// Version is a digest of all the assets. Served under a folder of that name, they can be cached for
// good, and the scripts' relative imports always find files of the same build.
func Version() string {
	digest := sha256.New()
	err := fs.WalkDir(Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := Files.ReadFile(name)
		digest.Write(fmt.Appendf(content, "\x00%s\x00", name))
		return err
	})
	if err != nil {
		panic(err) // embedded files can always be read
	}
	return fmt.Sprintf("%.6x", digest.Sum(nil))
}
