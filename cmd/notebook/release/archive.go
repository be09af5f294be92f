package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// writeArchive packs files into a folder called name, in the format that the system opens by itself.
func writeArchive(folder, name, system string, files fs.FS) (string, error) {
	pack, suffix := packTar, ".tar.gz"
	if system == "windows" {
		pack, suffix = packZip, ".zip"
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", err
	}
	archive, err := os.Create(filepath.Join(folder, name+suffix))
	if err != nil {
		return "", err
	}
	if err := errors.Join(pack(archive, name, files), archive.Close()); err != nil {
		return "", errors.Join(err, os.Remove(archive.Name()))
	}
	return archive.Name(), nil
}

func packTar(to io.Writer, top string, files fs.FS) error {
	compressed := gzip.NewWriter(to)
	archive := tar.NewWriter(compressed)
	err := copyEach(files, func(name string, info fs.FileInfo) (io.Writer, error) {
		return archive, archive.WriteHeader(&tar.Header{Name: path.Join(top, name), Size: info.Size(), Mode: int64(modeOf(info)), ModTime: info.ModTime()})
	})
	return errors.Join(err, archive.Close(), compressed.Close())
}

func packZip(to io.Writer, top string, files fs.FS) error {
	archive := zip.NewWriter(to)
	err := copyEach(files, func(name string, info fs.FileInfo) (io.Writer, error) {
		return archive.CreateHeader(&zip.FileHeader{Name: path.Join(top, name), Method: zip.Deflate, Modified: info.ModTime()})
	})
	return errors.Join(err, archive.Close())
}

// copyEach leaves the headers to its caller. Those of AddFS would tell the builder's user name.
func copyEach(files fs.FS, create func(name string, info fs.FileInfo) (io.Writer, error)) error {
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		from, err := files.Open(name)
		if err != nil {
			return err
		}
		defer from.Close()
		to, err := create(name, info)
		if err == nil {
			_, err = io.Copy(to, from)
		}
		return err
	})
}

// modeOf does not depend on the builder's umask.
func modeOf(info fs.FileInfo) fs.FileMode {
	if info.Mode()&0o100 != 0 {
		return 0o755
	}
	return 0o644
}
