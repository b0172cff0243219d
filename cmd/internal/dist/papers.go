package main

import (
	"io/fs"
	"path"
	"strings"
)

// readPapers returns the licence, the README, the changelog and the docs, without tests in Go or what building an example leaves.
func readPapers(repository fs.FS) (papers []file, err error) {
	visit := func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		base := entry.Name()
		unwanted := strings.HasPrefix(base, ".") || base == "artifacts" || base == "__pycache__" ||
			path.Ext(base) == ".go"
		if unwanted && entry.IsDir() {
			return fs.SkipDir
		}
		if unwanted || entry.IsDir() {
			return nil
		}
		data, err := fs.ReadFile(repository, name)
		papers = append(papers, file{name: name, data: data})
		return err
	}
	for _, top := range []string{"CHANGELOG.md", "LICENSE", "README.md", "docs"} {
		if err := fs.WalkDir(repository, top, visit); err != nil {
			return nil, err
		}
	}
	return papers, nil
}
