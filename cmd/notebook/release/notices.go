package main

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// preface says what no module's own files do.
//
//go:embed preface.txt
var preface string

// component is other people's code in the program.
type component struct {
	name, version string
	files         fs.FS
	packages      []string // the folders that are linked in
}

var (
	licenceName = regexp.MustCompile(`(?i)^([a-z0-9]+[-_])?(licen[cs]e|unlicense|copying)([-_.].*)?$`)
	creditName  = regexp.MustCompile(`(?i)^(notice|patents|copyright|authors)([-_.].*)?$`)
)

func isNotice(file fs.DirEntry) bool {
	name := file.Name()
	return !file.IsDir() && path.Ext(name) != ".go" && (licenceName.MatchString(name) || creditName.MatchString(name))
}

// noticeFiles looks in each linked package and the folders above it, since borrowed code keeps its licence beside it.
func (c component) noticeFiles() (found []string, err error) {
	folders := map[string]bool{".": true}
	for _, folder := range c.packages {
		for folder = path.Clean(folder); !folders[folder]; folder = path.Dir(folder) {
			folders[folder] = true
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		entries, err := fs.ReadDir(c.files, folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if isNotice(entry) {
				found = append(found, path.Join(folder, entry.Name()))
			}
		}
	}
	if !slices.ContainsFunc(found, licenceName.MatchString) {
		return nil, errors.New("it has no licence file in its top folder")
	}
	return found, nil
}

// notices is the text of NOTICES.txt: a list of the components, and then each one's files in full.
func notices(components []component) ([]byte, error) {
	list, texts := []byte(preface), []byte(nil)
	rule := strings.Repeat("=", 80)
	for _, c := range components {
		files, err := c.noticeFiles()
		if err != nil {
			return nil, fmt.Errorf("cannot ship %s %s: %w", c.name, c.version, err)
		}
		list = fmt.Appendf(list, "  %s %s\n", c.name, c.version)
		for _, file := range files {
			text, err := fs.ReadFile(c.files, file)
			if err != nil {
				return nil, fmt.Errorf("cannot ship %s %s: %w", c.name, c.version, err)
			}
			texts = fmt.Appendf(texts, "\n%s\n%s %s: %s\n%[1]s\n\n%[5]s\n", rule, c.name, c.version, file, bytes.TrimRight(text, "\r\n"))
		}
	}
	return append(list, texts...), nil
}
