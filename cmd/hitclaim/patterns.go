package main

import (
	"os"
	"path/filepath"
)

// expandPatterns does for arguments such as *.toml what the shells of Windows leave to the program. One that names a
// file, or matches none, is kept as it is.
func expandPatterns(args []string) (files []string) {
	for _, arg := range args {
		matches, _ := filepath.Glob(arg) // a bad pattern matches nothing
		if _, err := os.Lstat(arg); err == nil || len(matches) == 0 {
			matches = []string{arg}
		}
		files = append(files, matches...)
	}
	return files
}
